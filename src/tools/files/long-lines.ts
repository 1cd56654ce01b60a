import { count, head, tail } from '../../base/text';
import { replacements } from '../../workspace/files/replacements';

const LONG_LINE = 500;
/** What stays on either side of a change: little, so that the change is in view in a narrow panel. */
const AROUND = 16;
/** Of a line that is still long after that, so that it cannot push the rest off the card. */
const CHANGED_CHARS = 20_000;

/** A run of changed lines, or one line that stays. */
const RUN = /(?<=^|\n)(?:(?:[-+\\][^\n]*\n)+| [^\n]*\n)/g;

/** A patch for reading. Its very long lines keep what changes, and a line under them says what is left out. */
export function withoutLongLines(patch: string): string {
  return `${patch}\n`.replace(RUN, (run) => (run.length > LONG_LINE ? shortened(run) : run)).slice(0, -1);
}

function shortened(run: string): string {
  if (run.startsWith(' ')) return `${head(run, 5 * AROUND)}…\n`;
  const lines = run.slice(0, -1).split('\n');
  if (lines.every((line) => line.length <= LONG_LINE)) return run;
  const side = (sign: string) => lines.flatMap((line) => (line.startsWith(sign) ? `${line.slice(1)}\n` : [])).join('');
  const [before, after] = [side('-'), side('+')];

  const leftOut = { unchanged: 0, changed: 0 };
  const cut = (kind: keyof typeof leftOut, line: string, first: number, last: number) => {
    if (line.length <= first + last + AROUND) return line;
    const ends = [head(line, first), tail(line, last)];
    leftOut[kind] += line.length - ends.join('').length;
    return ends.join('…');
  };
  const unchanged = (text: string, first: number, last: number) =>
    text.replace(/[^\n]+/g, (line, at: number) =>
      cut('unchanged', line, at === 0 ? first : AROUND, at + line.length === text.length ? last : 0),
    );
  const changed = (text: string) =>
    text.replace(/[^\n]+/g, (line) => cut('changed', line, CHANGED_CHARS / 2, CHANGED_CHARS / 2));

  let [removed, added, at] = ['', '', 0];
  for (const change of changesIn(before, after)) {
    const between = unchanged(before.slice(at, change.at), at === 0 ? 0 : AROUND, AROUND);
    removed += between + change.removed;
    added += between + change.added;
    at = change.at + change.removed.length;
  }
  const rest = unchanged(before.slice(at), AROUND, 0);
  [removed, added] = [changed(removed + rest), changed(added + rest)];
  const notes = [
    ...new Set(lines.filter((line) => line.startsWith('\\')).map((line) => `${line}\n`)),
    leftOut.unchanged > 0 ? `\\ ${count(leftOut.unchanged, 'unchanged character')} not shown\n` : '',
    leftOut.changed > 0 ? `\\ Too much to show: see the diff editor\n` : '',
  ];
  const signed = (sign: string, text: string) => text.replace(/[^\n]*\n/g, (line) => sign + line);
  return signed('-', removed) + signed('+', added) + notes.join('');
}

/** Word by word. Base64 and the like have endless words, so only the part of a word that differs counts. */
function changesIn(before: string, after: string): { at: number; removed: string; added: string }[] {
  if (!before || !after) return [{ at: 0, removed: before, added: after }];
  const toWords = (text: string) => text.match(/\w+|[^]/gu) ?? [];
  const words = toWords(before);
  let [word, offset] = [0, 0];
  return replacements(words, toWords(after)).map((change) => {
    for (; word < change.at; word++) offset += words[word]?.length ?? 0;
    const [removed, added] = [change.removed.join(''), change.added.join('')];
    const shorter = Math.min(removed.length, added.length);
    let [same, sameEnd] = [0, 0];
    while (same < shorter && removed[same] === added[same]) same++;
    while (same + sameEnd < shorter && removed.at(-1 - sameEnd) === added.at(-1 - sameEnd)) sameEnd++;
    // An ordinary word stays whole.
    [same, sameEnd] = [Math.max(0, same - AROUND), Math.max(0, sameEnd - AROUND)];
    const differing = (text: string) => text.slice(same, text.length - sameEnd);
    return { at: offset + same, removed: differing(removed), added: differing(added) };
  });
}
