import { diffArrays } from 'diff';

/** A diff's cost grows with the square of the number of edits. A stretch that needs more than this is split. */
const MOST_EDITS = 200;

/** `at` is the index of the first removed piece. */
export interface Replacement {
  at: number;
  removed: string[];
  added: string[];
}

interface Piece {
  text: string;
  at: number;
}

/** Where two lists of lines, or of words, differ. */
export function replacements(before: string[], after: string[]): Replacement[] {
  const shorter = Math.min(before.length, after.length);
  let [start, tail] = [0, 0];
  while (start < shorter && before[start] === after[start]) start++;
  while (start + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const middle = (texts: string[]) =>
    texts.slice(start, texts.length - tail).map((text, at) => ({ text, at: start + at }));

  const found: Replacement[] = [];
  let [at, next] = [start, start];
  const keep = (old: number, kept: number) => {
    if (old > at || kept > next) found.push({ at, removed: before.slice(at, old), added: after.slice(next, kept) });
    [at, next] = [old + 1, kept + 1];
  };
  align(middle(before), middle(after), keep);
  keep(before.length - tail, after.length - tail);
  return found;
}

/** Calls `keep`, in order, with the two places of each piece that stays. */
function align(allBefore: Piece[], allAfter: Piece[], keep: (before: number, after: number) => void): void {
  const [inBefore, inAfter] = [tally(allBefore), tally(allAfter)];
  // What only one side has cannot stay. Without it, a renaming in thousands of lines needs no edit at all.
  const before = allBefore.filter(({ text }) => inAfter.has(text));
  const after = allAfter.filter(({ text }) => inBefore.has(text));
  const texts = (pieces: Piece[]) => pieces.map(({ text }) => text);
  const parts = diffArrays(texts(before), texts(after), { maxEditLength: MOST_EDITS });
  if (!parts) {
    const [old, kept] = meetingPoint(before, after, (text) => inBefore.get(text) === 1 && inAfter.get(text) === 1);
    align(before.slice(0, old), after.slice(0, kept), keep);
    return align(before.slice(old), after.slice(kept), keep);
  }
  const [olds, news] = [before.values(), after.values()];
  for (const { added, removed, count } of parts) {
    for (let left = count; left > 0; left--) {
      const [old, kept] = [added ? undefined : olds.next().value, removed ? undefined : news.next().value];
      if (old && kept) keep(old.at, kept.at);
    }
  }
}

/** A piece near the middle that each side has once, or else the middle of both. */
function meetingPoint(before: Piece[], after: Piece[], isUnique: (text: string) => boolean): [number, number] {
  const half = before.length >> 1;
  const unique = before.findIndex(({ text }, at) => at >= half && at < 1.5 * half && isUnique(text));
  if (unique === -1) return [half, after.length >> 1];
  return [unique, after.findIndex(({ text }) => text === before[unique]?.text)];
}

function tally(pieces: Piece[]): Map<string, number> {
  const times = new Map<string, number>();
  for (const { text } of pieces) times.set(text, (times.get(text) ?? 0) + 1);
  return times;
}
