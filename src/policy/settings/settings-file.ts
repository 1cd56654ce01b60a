import { parseTree, printParseErrorCode, visit, getNodeValue, type Node, type ParseError } from 'jsonc-parser';
import * as z from 'zod';
import { settingNames, settings } from './descriptors';
import { looksLikeOutrider, meantSetting } from './near-miss';
import { isObject, type Notice, type Scope } from './scopes';

const lineOf = (text: string, offset: number) => text.slice(0, offset).split('\n').length;

function parse(text: string, allowEmptyContent = false): { root?: Node; problem?: string } {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent });
  const [first] = errors;
  const words =
    first &&
    printParseErrorCode(first.error)
      .replace(/\B[A-Z]/g, ' $&')
      .toLowerCase();
  return { root, problem: first && `${words ?? ''} on line ${lineOf(text, first.offset)}.` };
}

/** With a key given twice, only one value would count, and it could be the looser one. */
function repeatedKey(text: string): string | undefined {
  const seen = new Set<string>();
  let problem: string | undefined;
  visit(text, {
    onObjectProperty(name, offset, _length, _line, _column, path) {
      const key = [...path(), name].join('.');
      if (seen.has(key)) problem ??= `"${name}" is given twice, on line ${lineOf(text, offset)}.`;
      seen.add(key);
    },
  });
  return problem;
}

export function adminScope(file: string, text: string): Scope {
  const { root, problem } = parse(text);
  const unreadable = problem ?? (root?.type === 'object' ? repeatedKey(text) : 'it does not hold a JSON object.');
  const values = root && unreadable === undefined ? (getNodeValue(root) as Record<string, unknown>) : {};
  return { kind: 'admin', label: "Administrator's policy", file, values, unreadable };
}

/** The editor takes more characters for spaces than this parser does. */
const parseSettings = (text: string) => parse(text.replace(/[^\S\r\n]|\u200b/g, ' '), true);

/** VS Code reads what it can of a broken settings file and skips the rest, which could be the part that tightens. */
export function settingsProblem(text: string): string | undefined {
  if (!/outrider(\.|["']?\s*:\s*\{)/i.test(text.replaceAll('\0', ''))) return undefined;
  if (text.includes('\0')) return 'the editor reads settings only as UTF-8. Save the file with that encoding.';
  const { root, problem } = parseSettings(text);
  return problem ?? (root && root.type !== 'object' ? 'it does not hold a JSON object.' : undefined);
}

/** What a settings file holds, unless it is broken or empty. A workspace file keeps its settings under a key. */
export function settingsIn(text: string, isWorkspaceFile = false): Record<string, unknown> | undefined {
  const { root, problem } = parseSettings(text);
  const whole: unknown = root && !problem && getNodeValue(root);
  const values = isWorkspaceFile && isObject(whole) ? whole.settings : whole;
  return isObject(values) ? values : undefined;
}

/** Names that are plainly Outrider's even where the prefix was forgotten. */
const UNPREFIXED = /^(zeroDataRetention|allowedModels|web|permissions)(\.|$)/;

/** Whether a key at the top of the settings could be meant for Outrider. */
export const mayBeOurs = (key: string) =>
  /^outrider/i.test(key) || UNPREFIXED.test(key) || looksLikeOutrider(key.split('.')[0] ?? '');

const byKey = new Map(settingNames.map((name) => [`outrider.${name}`, name]));

/** The keys within a misspelt `headers` are the user's own, and no names of settings. */
function meansRecord(key: string): boolean {
  const meant = meantSetting(key.slice(key.indexOf('.') + 1));
  return meant !== undefined && settings[meant].schema instanceof z.ZodRecord;
}

/** Picks Outrider's values out of all the settings of a scope, flat or nested, and the keys that only look like its own. */
export function ownSettings(all: Record<string, unknown>): { values: Scope['values']; strayKeys: string[] } {
  const values: Scope['values'] = {};
  const strayKeys: string[] = [];
  const sort = (key: string, value: unknown) => {
    const name = byKey.get(key);
    if (name) values[name] = value;
    else if (isObject(value) && !meansRecord(key))
      for (const [part, inner] of Object.entries(value)) sort(`${key}.${part}`, inner);
    else if (!UNPREFIXED.test(key) || byKey.has(`outrider.${key}`)) strayKeys.push(key);
  };
  for (const [key, value] of Object.entries(all)) if (value !== undefined && mayBeOurs(key.trim())) sort(key, value);
  return { values, strayKeys };
}

/** The stretch of a settings file that a notice is about: its list entry, or else its setting. */
export function locateNotice(text: string, { setting, entry }: Notice): { offset: number; length: number } | undefined {
  const find = (node: Node | undefined): Node | undefined => {
    const isIt =
      node?.type === 'property' && [`outrider.${setting}`, setting].includes(String(node.children?.[0]?.value));
    return isIt ? node : node?.children?.map(find).findLast(Boolean);
  };
  const [key, value] = find(parse(text).root)?.children ?? [];
  if (entry === undefined) return key;
  const candidates = value?.children ?? (value ? [value] : []);
  const typed = (node: Node) => String(node.value).trim();
  return (
    candidates.find((node) => typed(node) === entry.trim()) ??
    candidates.find((node) => typed(node).includes(entry)) ??
    key
  );
}
