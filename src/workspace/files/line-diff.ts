import type { FileDiff } from '../../log/details';
import type { Position, RangeEdit } from '../workspace';
import { replacements, type Replacement } from './replacements';

const CONTEXT = 3;

/** Lines keep their line break. */
const toLines = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

/** Edits that touch only the lines that differ, so that cursors, folds and breakpoints elsewhere stay. */
export function rangeEdits(before: string, after: string): RangeEdit[] {
  return replacements(toLines(before), toLines(after)).map(({ at: line, removed, added }) => {
    const last = removed.at(-1);
    const end: Position =
      last === undefined || last.endsWith('\n')
        ? { line: line + removed.length, character: 0 }
        : { line: line + removed.length - 1, character: last.length };
    return { start: { line, character: 0 }, end, text: added.join('') };
  });
}

export function fileDiff(path: string, before: string, after: string): FileDiff {
  const old = toLines(before);
  const changes = replacements(old, toLines(after));
  const patch: string[] = [];
  let [added, removed] = [0, 0];
  for (const hunk of inHunks(changes)) {
    const [start, shift] = [Math.max(0, hunk[0].at - CONTEXT), added - removed];
    const parts: string[] = [];
    let at = start;
    for (const change of hunk) {
      parts.push(marked(' ', old.slice(at, change.at)), marked('-', change.removed), marked('+', change.added));
      at = endOf(change);
      added += change.added.length;
      removed += change.removed.length;
    }
    const end = Math.min(old.length, at + CONTEXT);
    const header = `@@ -${span(start, end)} +${span(start + shift, end + added - removed)} @@\n`;
    patch.push(header, parts.join(''), marked(' ', old.slice(at, end)));
  }
  return { path, patch: patch.join('').slice(0, -1), added, removed };
}

const endOf = ({ at, removed }: Replacement) => at + removed.length;

/** An empty side is named by the line before it. */
const span = (start: number, end: number) => `${end > start ? start + 1 : start},${end - start}`;

const marked = (sign: string, lines: string[]) =>
  lines.map((line) => sign + (line.endsWith('\n') ? line : `${line}\n\\ No newline at end of file\n`)).join('');

/** Changes whose context would touch share a hunk. */
function inHunks(changes: Replacement[]): [Replacement, ...Replacement[]][] {
  const hunks: [Replacement, ...Replacement[]][] = [];
  let reach = -1;
  for (const change of changes) {
    if (change.at <= reach) hunks.at(-1)?.push(change);
    else hunks.push([change]);
    reach = endOf(change) + 2 * CONTEXT;
  }
  return hunks;
}
