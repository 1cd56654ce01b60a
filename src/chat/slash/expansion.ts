import type { RequestBlock } from '../../log/blocks';
import type { SharedFile } from '../../log/entry';

/** What a command adds to the message that names it. The chat shows the message as it was typed. */
export interface Expansion {
  blocks: RequestBlock[];
  /** The files that the blocks quote. */
  files?: SharedFile[];
  /** Tells the user what was left out. */
  notice?: string;
}

/** A command's text as a block of the user's turn. Any URL in it becomes fetchable. */
export function commandBlock(name: string, text: string): RequestBlock {
  return { type: 'text', text: `[Outrider] The user's /${name} stands for this request of theirs:\n\n${text}` };
}
