import type { BetaImageBlockParam } from '@anthropic-ai/sdk/resources/beta/messages/messages';
import { shorten } from '../../base/text';
import type { Block } from '../blocks';
import type { Entry, Position, SharedFile } from '../entry';
import type { Slot } from './slot';
import { standingEntries } from './standing';

export interface PlacedImage {
  /** Made of its place in the log, so it can be found there after it has left the requests. */
  id: string;
  image: BetaImageBlockParam;
  entry: number;
}

const idOf = ({ entry, block }: Position, part = 0) => `image-${entry}-${block + part}`;

/** A message's image is a block of its own, and a result's images are parts of its one block. */
export function imagesIn({ block, position }: Slot): PlacedImage[] {
  const { entry } = position;
  if (block.type === 'image') return [{ id: idOf(position), image: block, entry }];
  if (block.type !== 'tool_result' || !Array.isArray(block.content)) return [];
  return block.content.flatMap((part, at) =>
    part.type === 'image' ? [{ id: idOf(position, at), image: part, entry }] : [],
  );
}

/** Puts a sentence in the place of each of these images. */
export function withoutImages(slots: readonly Slot[], ids: readonly string[]): Slot[] {
  const leftOut = new Set(ids);
  const replaced = <Part extends { type: string }>(part: Part, id: string) =>
    part.type === 'image' && leftOut.has(id)
      ? ({
          type: 'text',
          text: `[Outrider] An image was left out here, to keep requests small. read_more with id ${id} shows it.`,
        } as const)
      : part;
  return slots.map((slot) => {
    const { block, position } = slot;
    if (block.type !== 'tool_result' || !Array.isArray(block.content))
      return { ...slot, block: replaced<Block>(block, idOf(position)) };
    return {
      ...slot,
      block: { ...block, content: block.content.map((part, at) => replaced(part, idOf(position, at))) },
    };
  });
}

/** An image that the chat has held, with the files that it may have come from. */
export function findImage(entries: readonly Entry[], id: string): { image: BetaImageBlockParam; files: SharedFile[] } {
  const [, index, part] = /^image-(\d+)-(\d+)$/.exec(id) ?? [];
  const entry = standingEntries(entries).get(Number(index));
  if (entry?.type === 'user' || entry?.type === 'result') {
    const image = (entry.type === 'user' ? [...(entry.expansion ?? []), ...entry.context] : entry.content)[
      Number(part)
    ];
    if (typeof image === 'object' && image.type === 'image')
      return { image, files: (entry.files ?? []).map(({ path }) => ({ path })) };
  }
  throw new Error(`This chat has no image with the id ${shorten(id, 40)}.`);
}
