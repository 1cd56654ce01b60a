import { randomUUID } from 'node:crypto';
import { overLimit } from '../../base/text';
import type { RequestBlock } from '../../log/blocks';
import type { Chip } from '../../log/details';
import type { SharedFile } from '../../log/entry';
import { redactProse } from '../../log/redact';
import type { PathUse } from '../../policy/permissions/effect';
import type { ChatStatus } from '../../protocol';
import type { ChatFolder } from '../../store/chat-folder';
import type { Expansion } from '../slash/expansion';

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
}

/** A file that is attached again replaces its earlier text. */
const idOf = ({ source, label }: Attachment) => (source ? `${source.real} ${label}` : randomUUID());

/** The size that the user knows the file by. */
function fileBytes(block: RequestBlock): number {
  if ((block.type === 'image' || block.type === 'document') && block.source.type === 'base64')
    return Buffer.byteLength(block.source.data, 'base64');
  return Buffer.byteLength(block.type === 'text' ? block.text : JSON.stringify(block));
}

export interface Draft {
  text: string;
  attachments: Attachment[];
  /** It is dropped if the text returns to the composer, and made anew when that is sent. */
  expansion?: Expansion;
}

export type ComposerEvent = { type: 'status' } | { type: 'compose'; text: string };

/** What the user has prepared and not sent yet: the draft, its attachments, and messages that wait for a turn. */
export class Composer {
  readonly #attachments = new Map<string, Attachment>();
  readonly #queue = new Map<string, Draft>();

  constructor(
    private readonly folder: ChatFolder,
    private readonly redact: (text: string) => string,
    private readonly emit: (event: ComposerEvent) => void,
  ) {
    for (const attachment of folder.unsent as Attachment[]) this.#attachments.set(idOf(attachment), attachment);
  }

  get status(): Pick<ChatStatus, 'queued' | 'attached'> {
    return {
      queued: [...this.#queue].map(([id, { text }]) => ({ id, text })),
      attached: [...this.#attachments].map(([id, { kind, label }]) => ({ id, kind, label })),
    };
  }

  get hasQueued(): boolean {
    return this.#queue.size > 0;
  }

  attach(attachment: Attachment): void {
    const id = idOf(attachment);
    const all = new Map(this.#attachments).set(id, attachment);
    const bytes = [...all.values()].flatMap(({ blocks }) => blocks).reduce((sum, block) => sum + fileBytes(block), 0);
    if (bytes > ATTACHED_BYTES) {
      const figures = overLimit(bytes, ATTACHED_BYTES, 'one message');
      throw new Error(`${attachment.label} does not fit. With it, the attachments come to ${figures}.`);
    }
    this.#attachments.set(id, attachment);
    this.#keepUnsent();
    this.emit({ type: 'status' });
  }

  detach(id: string): void {
    this.#attachments.delete(id);
    this.#keepUnsent();
    this.emit({ type: 'status' });
  }

  takeAttachments(): Attachment[] {
    const taken = [...this.#attachments.values()];
    this.#attachments.clear();
    this.#keepUnsent();
    return taken;
  }

  enqueue(draft: Draft): void {
    this.#queue.set(randomUUID(), draft);
    this.#queueChanged();
  }

  /** The queue is emptied only after `admit` has logged it, so a crash in between loses nothing. */
  drain(admit: (draft: Draft) => void): void {
    if (!this.hasQueued) return;
    for (const draft of this.#queue.values()) admit(draft);
    this.#queue.clear();
    this.#queueChanged();
  }

  /** Moves one queued message, or all of them, back into the composer. */
  takeBack(only?: string): void {
    for (const [id, draft] of this.#queue) {
      if (id !== (only ?? id)) continue;
      this.restore(draft);
      this.#queue.delete(id);
      this.#queueChanged();
    }
  }

  restore({ text, attachments }: Draft): void {
    this.folder.updateMeta({ draft: [this.folder.meta.draft, text].filter(Boolean).join('\n') });
    for (const attachment of attachments) this.#attachments.set(idOf(attachment), attachment);
    this.#keepUnsent();
    this.emit({ type: 'compose', text });
  }

  #queueChanged(): void {
    this.folder.updateMeta({ queued: [...this.#queue.values()].map(({ text }) => text) });
    this.#keepUnsent();
    this.emit({ type: 'status' });
  }

  /** After a reload, queued messages return to the composer, so their attachments are kept with its own. */
  #keepUnsent(): void {
    const queued = [...this.#queue.values()].flatMap(({ attachments }) => attachments);
    this.folder.keepUnsent(redactProse([...new Set([...queued, ...this.#attachments.values()])], this.redact));
  }
}
