import { FAILSAFE_SCHEMA, load } from 'js-yaml';

interface Field {
  name: string;
  /** All that follows the colon. */
  raw: string;
  /** Undefined if it is not valid YAML. */
  value: unknown;
}

const keyOf = (name: string) => name.toLowerCase().replace(/[-_]/g, '');
const unquoted = (text: string) => text.replace(/^(["'])([^]*)\1$/, '$2');
/** People write these as plain text, and the tools that they write for take them so. */
const RARELY_YAML = new Set(['globs', 'applyto', 'paths', 'argumenthint', 'allowedtools']);

/**
 * The fields between two `---` lines at the top of a file. Much real front matter is not valid YAML, such as
 * `globs: *.ts` or a colon in a description. So each field is parsed alone, and one that fails is taken as text.
 */
export class FrontMatter {
  readonly body: string;
  readonly problems: string[] = [];
  readonly #fields = new Map<string, Field>();

  constructor(text: string) {
    this.body = text;
    const lines = text.trimStart().split('\n');
    if (lines[0]?.trim() !== '---') return;
    const end = lines.findIndex((line, index) => index > 0 && line.trimEnd() === '---');
    if (end === -1) {
      this.problems.push('Its front matter has no closing --- line, so it was read as text.');
      return;
    }
    this.body = lines.slice(end + 1).join('\n');
    const indent = Math.max(0, lines[1]?.search(/\S/) ?? 0);
    const block = lines.slice(1, end).map((line) => line.replace(/^\s*/, (space) => space.slice(indent)));
    for (const part of block.join('\n').split(/^(?=[\w-]+ *:)/m)) {
      const [, name, raw = ''] = /^([\w-]+) *:([^]*)/.exec(part) ?? [];
      if (name) this.#add(name, raw);
      else if (/^\s*[^\s#]/m.test(part)) this.problems.push('Its front matter begins with a line that is no field.');
    }
  }

  /** Those of these fields that are set, as the file spells them. */
  present(names: readonly string[]): string[] {
    return names.flatMap((name) => (this.text(name) && this.#fields.get(keyOf(name))?.name) || []);
  }

  /** On one line, and empty if the field is not set. */
  text(name: string): string {
    const { raw = '', value } = this.#fields.get(keyOf(name)) ?? {};
    const text = (typeof value === 'string' ? value : unquoted(raw.trim())).replace(/\s+/g, ' ').trim();
    return ['null', '~', '[]'].includes(text) ? '' : text;
  }

  flag(name: string): boolean | undefined {
    const text = this.text(name);
    if (/^(true|yes|on)$/i.test(text)) return true;
    if (/^(false|no|off)$/i.test(text)) return false;
    if (text) this.problems.push(`${name} should be true or false, and is "${text}".`);
    return undefined;
  }

  /** A YAML list, or text with commas. */
  list(name: string): string[] {
    const { raw = '', value } = this.#fields.get(keyOf(name)) ?? {};
    if (!this.text(name)) return [];
    const items = [value].flat().filter((item) => typeof item === 'string');
    const written = raw
      .replace(/(^|\s)#.*/g, '')
      .trim()
      .replace(/^\[([^]*)\]$/, '$1');
    return (items.length > 0 ? items : written.split('\n').map((line) => line.replace(/^\s*- /, '')))
      .flatMap(splitAtCommas)
      .map((item) => unquoted(item.trim()))
      .filter(Boolean);
  }

  #add(name: string, raw: string): void {
    let value: unknown;
    try {
      value = (load(`field: ${raw}`, { schema: FAILSAFE_SCHEMA }) as { field: unknown }).field;
    } catch {
      if (!RARELY_YAML.has(keyOf(name))) this.problems.push(`${name} is not valid YAML, so it was read as plain text.`);
    }
    this.#fields.set(keyOf(name), { name, raw, value });
  }
}

/** A comma within braces, as in `*.{ts,tsx}`, separates nothing. */
function splitAtCommas(text: string): string[] {
  const parts: string[] = [];
  let start = 0;
  let depth = 0;
  for (const { 0: mark, index } of text.matchAll(/[{},]/g)) {
    if (mark !== ',') depth += mark === '{' ? 1 : -1;
    if (mark !== ',' || depth > 0) continue;
    parts.push(text.slice(start, index));
    start = index + 1;
  }
  return [...parts, text.slice(start)];
}
