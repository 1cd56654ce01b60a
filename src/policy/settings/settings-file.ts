import { parseTree, printParseErrorCode, visit, getNodeValue, type Node, type ParseError } from 'jsonc-parser';
import type { Notice, Scope } from './scopes';

const LENIENT = { allowTrailingComma: true };
const lineOf = (text: string, offset: number) => text.slice(0, offset).split('\n').length;

function parse(text: string): { root?: Node; problem?: string } {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, LENIENT);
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

/** VS Code reads what it can of a broken settings file and skips the rest, which could be the part that tightens. */
export function settingsProblem(text: string): string | undefined {
  return /outrider\./i.test(text) ? parse(text).problem : undefined;
}

/** The stretch of a settings file that a notice is about: its list entry, or else its setting. */
export function locateNotice(text: string, { setting, entry }: Notice): { offset: number; length: number } | undefined {
  const find = (node: Node | undefined): Node | undefined => {
    const isIt = node?.type === 'property' && node.children?.[0]?.value === `outrider.${setting}`;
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
