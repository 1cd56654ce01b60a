import { lineStarts } from '../../base/text';
import type { Citation } from '../../protocol';
import { beginsWithFence, openFence } from './fence';
import { outliner } from './parser';

/** A top-level Markdown block. The object stays the same for as long as its content does. */
export interface Block {
  start: number;
  source: string;
  /** The head of the table that this block carries on, or else empty. */
  head: string;
  /** Their offsets count from the start of the whole text. */
  citations: readonly Citation[];
}

export interface Outline {
  text: string;
  citations: readonly Citation[];
  blocks: readonly Block[];
}

export const EMPTY_OUTLINE: Outline = { text: '', citations: [], blocks: [] };

/** The last block can still join the one before it, as when "2" turns out to begin "2. " in a list. */
const OPEN_BLOCKS = 2;
/** A long list is cut into runs of this many items, or all of it would be the unfinished tail. */
const LIST_RUN = 20;
/** So is a long table. As on printed pages, each run repeats the head. */
const TABLE_RUN = 50;

type Cut = Pick<Block, 'start' | 'head'>;

/** Splits `text` into blocks. Where it extends the earlier text, only the unfinished tail is parsed. */
export function outline(before: Outline, text: string, citations: readonly Citation[]): Outline {
  // Comparing a slice is many times quicker than `startsWith` on a long string.
  const extended = text.slice(0, before.text.length) === before.text;
  const kept = extended ? finished(before.blocks) : 0;

  const block = (index: number, { start, head }: Cut, end: number): Block => {
    const own = citations.filter(
      ({ offset }) => (offset > start || start === 0) && (offset <= end || end === text.length),
    );
    const next = { start, head, source: text.slice(start, end), citations: own };
    const old = before.blocks[index];
    const same =
      old?.start === start &&
      old.head === head &&
      old.source === next.source &&
      JSON.stringify(old.citations) === JSON.stringify(own);
    return same ? old : next;
  };

  let blocks = before.blocks.slice(0, kept);
  if (citations !== before.citations) {
    blocks = blocks.map((old, index) => block(index, old, old.start + old.source.length));
  }
  const { start: from = 0, head = '' } = (extended && before.blocks[kept]) || {};
  const later = laterCuts(head + text.slice(from)).map((cut) => ({ ...cut, start: from + cut.start - head.length }));
  [{ start: from, head }, ...later].forEach((cut, index) => {
    blocks.push(block(kept + index, cut, later[index]?.start ?? text.length));
  });
  return { text, citations, blocks };
}

/** How much of the text the next delta has parsed and laid out again. */
export function unfinishedChars({ text, blocks }: Outline): number {
  const first = blocks[finished(blocks)];
  return !first || beginsWithFence(first.source) ? 0 : text.length - first.start;
}

/** How many blocks no further text can change. A fence neither joins what is before it nor takes in what is after. */
function finished(blocks: readonly Block[]): number {
  const fenced = blocks.slice(-OPEN_BLOCKS).some(({ source }) => beginsWithFence(source));
  return Math.max(0, blocks.length - (fenced ? 1 : OPEN_BLOCKS));
}

/** Where each block but the first begins. */
function laterCuts(source: string): Cut[] {
  if (openFence(source)) return [];
  const lines = lineStarts(source);
  const cuts: Cut[] = [];
  let items = 0;
  let firstNumber = 0;
  let firstLine = 0;
  for (const token of outliner.parse(source, {})) {
    const line = token.map?.[0] ?? 0;
    const start = lines[line] ?? 0;
    if (token.level === 0 && token.nesting >= 0) {
      cuts.push({ start, head: '' });
      items = 0;
      firstLine = line;
    } else if (token.level === 1 && token.type === 'list_item_open') {
      if (items === 0) firstNumber = Number(token.info);
      // A run counts on from its first number, so a list that is written as 1, 1, 1 has to stay whole.
      const keepsCount = token.info === '' || Number(token.info) === firstNumber + items;
      if (items > 0 && items % LIST_RUN === 0 && keepsCount) cuts.push({ start, head: '' });
      items++;
    } else if (token.level === 2 && token.type === 'tr_open') {
      const body = firstLine + 2;
      if (line > body && (line - body) % TABLE_RUN === 0)
        cuts.push({ start, head: source.slice(lines[firstLine], lines[body]) });
    }
  }
  return cuts.slice(1);
}
