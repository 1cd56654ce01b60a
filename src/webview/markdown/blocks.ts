import type { Citation } from '../../protocol';
import { outliner } from './parser';

/** A top-level Markdown block. The object stays the same for as long as its content does. */
export interface Block {
  start: number;
  source: string;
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

/** Splits `text` into blocks. Where it extends the earlier text, only the unfinished tail is parsed. */
export function outline(before: Outline, text: string, citations: readonly Citation[]): Outline {
  // Comparing a slice is many times quicker than `startsWith` on a long string.
  const extended = text.slice(0, before.text.length) === before.text;
  const kept = extended ? Math.max(0, before.blocks.length - OPEN_BLOCKS) : 0;

  const block = (index: number, start: number, end: number): Block => {
    const own = citations.filter(
      ({ offset }) => (offset > start || start === 0) && (offset <= end || end === text.length),
    );
    const next = { start, source: text.slice(start, end), citations: own };
    const old = before.blocks[index];
    const same =
      old?.start === start && old.source === next.source && JSON.stringify(old.citations) === JSON.stringify(own);
    return same ? old : next;
  };

  let blocks = before.blocks.slice(0, kept);
  if (citations !== before.citations) {
    blocks = blocks.map(({ start, source }, index) => block(index, start, start + source.length));
  }
  const from = before.blocks[kept]?.start ?? 0;
  const starts = blockStarts(text.slice(from)).map((start) => from + start);
  starts.forEach((start, index) => blocks.push(block(kept + index, start, starts[index + 1] ?? text.length)));
  return { text, citations, blocks };
}

function blockStarts(source: string): number[] {
  const lines = [0, ...Array.from(source.matchAll(/\r\n?|\n/g), (match) => match.index + match[0].length)];
  const starts: number[] = [];
  let items = 0;
  let firstNumber = 0;
  for (const token of outliner.parse(source, {})) {
    const start = lines[token.map?.[0] ?? 0] ?? 0;
    if (token.level === 0 && token.nesting >= 0) {
      starts.push(start);
      items = 0;
    } else if (token.level === 1 && token.type === 'list_item_open') {
      if (items === 0) firstNumber = Number(token.info);
      // A run counts on from its first number, so a list that is written as 1, 1, 1 has to stay whole.
      const keepsCount = token.info === '' || Number(token.info) === firstNumber + items;
      if (items > 0 && items % LIST_RUN === 0 && keepsCount) starts.push(start);
      items++;
    }
  }
  return [0, ...starts.slice(1)];
}
