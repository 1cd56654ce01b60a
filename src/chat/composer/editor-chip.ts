import { sha256 } from '../../base/hash';
import type { RequestBlock } from '../../log/blocks';
import { withoutUrls } from '../../log/redact';
import { isDeniedPath } from '../../policy/permissions/decide';
import type { PathUse } from '../../policy/permissions/effect';
import type { Chat } from '../chat';
import type { Attachment } from './attachment';

const REMEMBERED = 100;

/** The workspace file that the user is in, and what they have selected there. */
export interface InEditor {
  file: PathUse;
  name: string;
  selection?: Attachment;
}

const textOf = ({ blocks }: { blocks: RequestBlock[] }) =>
  blocks.flatMap((block) => (block.type === 'text' ? block.text : [])).join();

/** What goes with this chat's next message by itself: a new selection with its text, or else the file by its name. */
export function editorAttachment(chat: Chat, active: InEditor | undefined): Attachment | undefined {
  const { policy, folder } = chat;
  if (!active || !policy.composer.attachActiveFile || isDeniedPath(active.file, policy)) return undefined;
  const { file, name, selection } = active;
  const declined = folder.meta.declinedFromEditor ?? [];
  if (selection && !declined.includes(sha256(textOf(selection))) && !wasSent(chat, selection)) return selection;
  if (declined.includes(sha256(file.real))) return undefined;
  const text = withoutUrls(`<context>\nActive file: ./${file.shown}\n</context>`);
  return { kind: 'file', label: name, source: file, blocks: [{ type: 'text', text }] };
}

/** The file and this selection stay out of the chat from now on. Another selection in it is offered again. */
export function removeEditorChip({ folder, composer }: Chat, { file, selection }: InEditor): void {
  const removed = [file.real, ...(selection ? [textOf(selection)] : [])].map((text) => sha256(text));
  const all = new Set([...(folder.meta.declinedFromEditor ?? []), ...removed]);
  folder.updateMeta({ declinedFromEditor: [...all].slice(-REMEMBERED) });
  composer.changed();
}

/** Whether it is the latest selection that the model has, or is about to get. After a compaction it has none. */
function wasSent({ log, composer }: Chat, selection: Attachment): boolean {
  const text = log.redact(textOf(selection));
  const isSame = (block: RequestBlock) => block.type === 'text' && log.redact(block.text) === text;
  const isSelection = ({ kind }: Pick<Attachment, 'kind'>) => kind === 'selection';
  const queued = composer.queuedAttachments.findLast(isSelection);
  if (queued) return queued.blocks.some(isSame);
  const messages = log.history.slots.map(({ position }) => log.entries[position.entry]);
  const latest = messages.findLast((entry) => entry?.type === 'user' && entry.chips?.some(isSelection));
  return latest?.type === 'user' && latest.context.some(isSame);
}
