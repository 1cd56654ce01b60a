import { randomUUID } from 'node:crypto';
import { overLimit } from '../../base/text';
import type { RequestBlock } from '../../log/blocks';
import type { Chip } from '../../log/details';
import type { SharedFile } from '../../log/entry';
import type { PathUse } from '../../policy/permissions/effect';

/** A request may hold 32 MB. Files grow by a third on their way, and the chat so far needs some room too. */
const ATTACHED_BYTES = 15_000_000;

/** Something that goes with a message, ready to be sent. */
export interface Attachment extends Chip {
  blocks: RequestBlock[];
  files?: SharedFile[];
  /** Where it came from, to be held against the policy again when it is sent. */
  source?: PathUse;
  /** Of a PDF. */
  pages?: number;
  /** A whole file or folder, which is read again at Send. */
  reread?: boolean;
  /** The word after `@` that brought it. */
  mention?: string;
}

/** A file that is attached again replaces its earlier text. */
export const idOf = ({ source, label }: Attachment): string => (source ? `${source.real} ${label}` : randomUUID());

export const chipOf = ({ kind, label, note }: Chip): Chip => ({ kind, label, ...(note && { note }) });

/** Returns them, or throws at the first that one message has no room for. */
export function checkSize(attachments: Attachment[]): Attachment[] {
  let bytes = 0;
  for (const { label, blocks } of attachments) {
    for (const block of blocks) bytes += fileBytes(block);
    if (bytes <= ATTACHED_BYTES) continue;
    const figures = overLimit(bytes, ATTACHED_BYTES, 'one message');
    throw new Error(`${label} does not fit. With it, the attachments come to ${figures}.`);
  }
  return attachments;
}

/** The size that the user knows the file by. */
function fileBytes(block: RequestBlock): number {
  if ((block.type === 'image' || block.type === 'document') && block.source.type === 'base64')
    return Buffer.byteLength(block.source.data, 'base64');
  return Buffer.byteLength(block.type === 'text' ? block.text : JSON.stringify(block));
}
