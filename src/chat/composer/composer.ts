import { randomUUID } from 'node:crypto';
import { redactProse } from '../../log/redact';
import type { ChatStatus } from '../../protocol';
import type { ChatFolder } from '../../store/chat-folder';
import type { Expansion } from '../slash/expansion';
import { checkSize, chipOf, idOf, type Attachment } from './attachment';
import { DraftMentions } from './draft-mentions';

/** A message's text brings its mentions along by itself. */
const apartFromText = (attachments: Attachment[]) => attachments.filter(({ mention }) => mention === undefined);

export interface Draft {
  text: string;
  attachments: Attachment[];
  /** It is dropped if the text returns to the composer, and made anew when that is sent. */
  expansion?: Expansion;
}

/** Its text, or for a message without any, what it carries. */
export const gist = ({ text, attachments }: Draft): string =>
  text.trim() ? text : attachments.map(({ label }) => label).join(', ');

export type ComposerEvent = { type: 'status' } | { type: 'compose'; text: string; replace?: true };

/** What the user has prepared and not sent yet: the draft, its attachments, and messages that wait for a turn. */
export class Composer {
  readonly mentions: DraftMentions;
  readonly #attachments = new Map<string, Attachment>();
  readonly #queue = new Map<string, Draft>();
  /** Messages whose files are being read. */
  readonly #sending = new Set<{ text: string }>();
  #lastSent: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly folder: ChatFolder,
    private readonly redact: (text: string) => string,
    private readonly emit: (event: ComposerEvent) => void,
  ) {
    this.mentions = new DraftMentions(folder, () => this.changed());
    for (const attachment of folder.unsent as Attachment[]) this.#attachments.set(idOf(attachment), attachment);
  }

  get status(): Pick<ChatStatus, 'queued' | 'attached'> {
    return {
      queued: [...this.#queue].map(([id, draft]) => ({ id, text: gist(draft) })),
      attached: [
        ...this.mentions.shown.map(({ word, chip }) => ({ id: `@${word}`, ...chipOf(chip) })),
        ...[...this.#attachments].map(([id, attachment]) => ({ id, ...chipOf(attachment) })),
      ],
    };
  }

  get attachments(): Attachment[] {
    return [...this.#attachments.values()];
  }

  get queuedAttachments(): Attachment[] {
    return [...this.#queue.values()].flatMap(({ attachments }) => attachments);
  }

  get hasQueued(): boolean {
    return this.#queue.size > 0;
  }

  attach(attachment: Attachment): void {
    const id = idOf(attachment);
    checkSize([...this.attachments.filter((other) => idOf(other) !== id), attachment]);
    this.#attachments.set(id, attachment);
    this.#keepUnsent();
    this.changed();
  }

  detach(id: string): void {
    if (id.startsWith('@')) return this.mentions.decline([id.slice(1)]);
    this.#attachments.delete(id);
    this.#keepUnsent();
    this.changed();
  }

  takeAttachments(taken = this.attachments): Attachment[] {
    for (const [id, attachment] of this.#attachments) if (taken.includes(attachment)) this.#attachments.delete(id);
    this.#keepUnsent();
    return taken;
  }

  /** Reading a message's files takes time. Meanwhile its text stays on disk, and no later message overtakes it. */
  inOrder(text: string, send: () => Promise<void>): Promise<void> {
    const held = { text: this.redact(text) };
    this.#sending.add(held);
    this.#keepTexts();
    const sent = this.#lastSent.then(send).finally(() => {
      this.#sending.delete(held);
      this.#keepTexts();
    });
    this.#lastSent = sent.catch(() => undefined);
    return sent;
  }

  /** Keeps what is typed into the box of an item of the transcript, or without `text` forgets it. */
  keepTyped(item: string, text?: string): void {
    const others = Object.fromEntries(Object.entries(this.folder.meta.typed ?? {}).filter(([id]) => id !== item));
    this.folder.updateMeta({ typed: text === undefined ? others : { ...others, [item]: this.redact(text) } });
  }

  changed(): void {
    this.emit({ type: 'status' });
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
    for (const attachment of apartFromText(attachments)) this.#attachments.set(idOf(attachment), attachment);
    this.#keepUnsent();
    this.emit({ type: 'compose', text });
  }

  #queueChanged(): void {
    this.#keepTexts();
    this.#keepUnsent();
    this.changed();
  }

  #keepTexts(): void {
    this.folder.updateMeta({ queued: [...this.#queue.values(), ...this.#sending].map(({ text }) => text) });
  }

  /** After a reload, queued messages return to the composer, so their attachments are kept with its own. */
  #keepUnsent(): void {
    const queued = apartFromText(this.queuedAttachments);
    this.folder.keepUnsent(redactProse([...new Set([...queued, ...this.#attachments.values()])], this.redact));
  }
}
