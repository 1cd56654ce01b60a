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
  const opening = outliner.parse(source, {}).filter((token) => token.level === 0 && token.nesting >= 0);
  return [0, ...opening.slice(1).map((token) => lines[token.map?.[0] ?? 0] ?? 0)];
}
