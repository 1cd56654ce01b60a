/** The first of these string fields in JSON that may be cut off anywhere, as far as it has come. */
export function partialField(json: string, names: readonly string[]): string {
  const character = String.raw`[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4}`;
  const field = new RegExp(String.raw`[{,]\s*"(?:${names.join('|')})"\s*:\s*"((?:${character})*)`);
  const text = JSON.parse(`"${field.exec(json)?.[1] ?? ''}"`) as string;
  return text.replace(/[\ud800-\udbff]$/, '');
}

/** Indents JSON that is whole, and leaves any other as it is. */
export function indented(json: string): string {
  try {
    return JSON.stringify(JSON.parse(json), null, 2);
  } catch {
    return json;
  }
}
