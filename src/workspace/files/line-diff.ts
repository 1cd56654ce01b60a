import { diffArrays, structuredPatch, type StructuredPatchHunk } from 'diff';
import type { FileDiff } from '../../log/details';
import type { Position, RangeEdit } from '../workspace';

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
  const options = { context: CONTEXT, maxEditLength: MAX_EDIT_LENGTH };
  const hunks = structuredPatch(path, path, before, after, '', '', options)?.hunks ?? asOneReplacement(before, after);
  const lines = hunks.flatMap((hunk) => hunk.lines);
  const starting = (sign: string) => lines.filter((line) => line.startsWith(sign)).length;
  const patch = hunks.map((hunk) => [header(hunk), ...hunk.lines].join('\n')).join('\n');
  return { path, patch, added: starting('+'), removed: starting('-') };
}

function asOneReplacement(before: string, after: string): StructuredPatchHunk[] {
  const marked = (sign: string, lines: string[]) => lines.map((line) => sign + line.replace(/\n$/, ''));
  return replacements(toLines(before), toLines(after)).map(({ line, removed, added }) => ({
    oldStart: line + 1,
    oldLines: removed.length,
    newStart: line + 1,
    newLines: added.length,
    lines: [...marked('-', removed), ...marked('+', added)],
  }));
}

/** An empty side is named by the line before it. */
function header({ oldStart, oldLines, newStart, newLines }: StructuredPatchHunk): string {
  const span = (start: number, lines: number) => `${lines > 0 ? start : start - 1},${lines}`;
  return `@@ -${span(oldStart, oldLines)} +${span(newStart, newLines)} @@`;
}
