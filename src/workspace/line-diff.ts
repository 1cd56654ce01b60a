import { diffArrays } from 'diff';
import type { FileDiff } from '../conversation/view-item';
import type { Position, RangeEdit } from './workspace';

/** A diff's cost grows with the square of this. Beyond it, the changed stretch counts as one replacement. */
const MAX_EDIT_LENGTH = 1000;
const CONTEXT = 3;

/** Lines keep their line break. `line` is the index of the first removed line. */
interface Replacement {
  line: number;
  removed: string[];
  added: string[];
}

const toLines = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

function replacements(before: string[], after: string[]): Replacement[] {
  const shorter = Math.min(before.length, after.length);
  let [line, tail] = [0, 0];
  while (line < shorter && before[line] === after[line]) line++;
  while (line + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const removed = before.slice(line, before.length - tail);
  const added = after.slice(line, after.length - tail);
  const parts = diffArrays(removed, added, { maxEditLength: MAX_EDIT_LENGTH });
  if (!parts) return [{ line, removed, added }];

  const found: Replacement[] = [];
  let open: Replacement | undefined;
  for (const part of parts) {
    if (part.added || part.removed) {
      if (!open) found.push((open = { line, removed: [], added: [] }));
      const side = part.added ? 'added' : 'removed';
      open[side] = open[side].concat(part.value);
    } else {
      open = undefined;
    }
    if (!part.added) line += part.value.length;
  }
  return found;
}

/** Edits that touch only the lines that differ, so that cursors, folds and breakpoints elsewhere stay. */
export function rangeEdits(before: string, after: string): RangeEdit[] {
  return replacements(toLines(before), toLines(after)).map(({ line, removed, added }) => {
    const last = removed.at(-1);
    const end: Position =
      last === undefined || last.endsWith('\n')
        ? { line: line + removed.length, character: 0 }
        : { line: line + removed.length - 1, character: last.length };
    return { start: { line, character: 0 }, end, text: added.join('') };
  });
}

export function fileDiff(path: string, before: string, after: string): FileDiff {
  const lines = toLines(before);
  const changes = replacements(lines, toLines(after));
  const mark = (sign: string, some: string[]) =>
    some.map((line) => sign + (line.endsWith('\n') ? line : `${line}\n\\ No newline at end of file\n`)).join('');

  let [patch, added, removed] = ['', 0, 0];
  let hunk: { start: number; shift: number; body: string } | undefined;
  changes.forEach((change, index) => {
    const start = Math.max(0, change.line - CONTEXT);
    hunk ??= { start, shift: added - removed, body: mark(' ', lines.slice(start, change.line)) };
    added += change.added.length;
    removed += change.removed.length;
    const past = change.line + change.removed.length;
    const next = changes[index + 1]?.line ?? Infinity;
    const joins = next - past <= 2 * CONTEXT;
    const end = joins ? next : Math.min(lines.length, past + CONTEXT);
    hunk.body += mark('-', change.removed) + mark('+', change.added) + mark(' ', lines.slice(past, end));
    if (joins) return;
    patch += `@@ -${span(hunk.start, end)} +${span(hunk.start + hunk.shift, end + added - removed)} @@\n${hunk.body}`;
    hunk = undefined;
  });
  return { path, patch: patch.slice(0, -1), added, removed };
}

function span(start: number, end: number): string {
  return `${end > start ? start + 1 : start},${end - start}`;
}
