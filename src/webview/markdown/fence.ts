// With a bar in it, the line could be the head of a table.
const OPENING = /^(`{3,}|~{3,})([^`|\n\r]*)\n/;

export const languageOf = (info: string) => info.trim().split(/[\s:]/)[0] ?? '';

export const beginsWithFence = (source: string) => OPENING.test(source);

/** A fence that is still being written needs no parser: all of it is code. In any doubt, the answer is nothing. */
export function openFence(source: string): { language: string; code: string } | undefined {
  const [opening, marker = '', info = ''] = OPENING.exec(source) ?? [];
  if (!opening) return undefined;
  const code = source.slice(opening.length);
  const closes = code.includes(marker) && new RegExp(`^ {0,3}${marker}`, 'm').test(code);
  if (closes || code.includes('\r')) return undefined;
  return { language: languageOf(info), code: code.endsWith('\n') ? code.slice(0, -1) : code };
}
