import { sha256 } from '../base/hash';

const TOOL_NAME_CHARS = 128;
const SERVER_NAME_CHARS = 40;

export const hashOf = (value: unknown): string => sha256(JSON.stringify(value));

const marked = (name: string, original: string, length: number) =>
  `${name.slice(0, length - 9)}_${hashOf(original).slice(0, 8)}`;

/** It never holds `__` or ends in `_`, so a rule for `mcp__a__*` cannot cover another server's tools. */
export function serverSlug(name: string): string {
  const slug = name.replace(/[^a-zA-Z0-9-]+/g, '_').replace(/^_|_$/g, '');
  if (slug !== '' && slug.length <= SERVER_NAME_CHARS) return slug;
  return marked(slug, name, SERVER_NAME_CHARS).replace(/(^|_)_/, '$1');
}

/** Maps each name to a distinct one that the API takes, whatever their order. A name that is fine stays. */
export function acceptedNames(names: readonly string[], rejected: RegExp, length: number): Map<string, string> {
  const plain = (name: string) => name.replace(rejected, '_');
  const uses = new Map<string, number>();
  for (const name of new Set(names)) uses.set(plain(name), (uses.get(plain(name)) ?? 0) + 1);
  const accepted = new Map<string, string>();
  for (const name of names) {
    let own = plain(name);
    const fits = own !== '' && own.length <= length && (own === name || uses.get(own) === 1);
    for (let salt = name; !fits && uses.has(own); salt += '+') own = marked(plain(name), salt, length);
    accepted.set(name, own);
  }
  return accepted;
}

/** The names that the model calls, by the server's own. */
export function toolNames(server: string, tools: readonly string[]): Map<string, string> {
  const prefix = `mcp__${serverSlug(server)}__`;
  const accepted = acceptedNames(tools, /[^\w-]/g, TOOL_NAME_CHARS - prefix.length);
  return new Map([...accepted].map(([own, name]) => [own, prefix + name]));
}
