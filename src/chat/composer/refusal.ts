import { byteSize, count, head, overLimit, tail } from '../../base/text';
import type { Entry } from '../../log/entry';
import { estimateTokens } from '../../log/history/tokens';
import { standingEntries } from '../../log/history/standing';
import type { Log } from '../../log/log';
import { modelProfile } from '../../models/profile';
import { hostOf } from '../../policy/hosts/hosts';
import type { Policy } from '../../policy/policy';
import type { ChatFolder } from '../../store/chat-folder';
import { rewind } from '../rewind';
import type { Composer, ComposerEvent, Draft } from './composer';

/** Of each end of a message that is saved as a file. A question tends to stand before a log, or after it. */
const END_CHARS = 600;

/** A message that is too large is never cut. It goes back to the composer, with the reason. */
export class Refusal {
  reason?: string;
  readonly #sent = new WeakMap<Entry, Draft>();

  constructor(
    private readonly chat: { log: Log; folder: ChatFolder; composer: Composer; policy: Policy },
    private readonly emit: (event: ComposerEvent) => void,
  ) {}

  /** True if it was refused. */
  check(draft: Draft): boolean {
    const { composer, policy, log } = this.chat;
    const reason = whyTooLarge(draft, policy, log);
    if (reason !== undefined) composer.restore(draft);
    this.#show(reason);
    return reason !== undefined;
  }

  /** To be called once a message is in the log, which does not keep its attachments apart. */
  remember(draft: Draft): void {
    const entry = this.chat.log.entries.findLast(({ type }) => type === 'user');
    if (entry) this.#sent.set(entry, draft);
  }

  /** Takes a message that the API has refused out of the chat, with those that followed it. */
  withdraw(from: number): void {
    const { log, composer } = this.chat;
    const messages = [...standingEntries(log.entries)].flatMap(([at, entry]) =>
      at >= from && entry.type === 'user' ? { at, text: entry.text, draft: this.#sent.get(entry) } : [],
    );
    // The composer has them first, so a crash in between loses nothing.
    for (const { text, draft } of messages) composer.restore(draft ?? { text, attachments: [] });
    for (const { at, text, draft } of messages.reverse()) {
      const attachments = rewind(log, at, text);
      if (attachments && !draft) composer.restore({ text: '', attachments });
    }
    this.#show('This message is too large for the model.');
  }

  /** The draft's text is now in this file. */
  savedAs(file: string): void {
    const { folder } = this.chat;
    const text = pointingToFile(folder.meta.draft, file);
    folder.updateMeta({ draft: text });
    this.emit({ type: 'compose', text, replace: true });
    this.dismiss();
  }

  dismiss(): void {
    this.#show(undefined);
  }

  #show(reason: string | undefined): void {
    if (reason === this.reason) return;
    this.reason = reason;
    this.emit({ type: 'status' });
  }
}

/** Why no request could carry this message. One that comes close is left to the API, which alone counts exactly. */
function whyTooLarge(draft: Draft, policy: Policy, { history }: Log): string | undefined {
  const blocks = [...(draft.expansion?.blocks ?? []), ...draft.attachments.flatMap(({ blocks }) => blocks)];
  const texts = [draft.text, ...blocks.flatMap((block) => (block.type === 'text' ? block.text : []))];
  const model = modelProfile(policy.model, undefined, policy.modelAliases);
  const window = (history.setup?.model === policy.model && history.setup.contextWindow) || model.contextWindow;
  const tokens = estimateTokens(texts);
  if (tokens > window) {
    const size = byteSize(texts.reduce((sum, text) => sum + Buffer.byteLength(text), 0));
    return `This message was not sent. Its text is ${size}, or about ${count(Math.ceil(tokens / 1000) * 1000, 'token')}, and ${model.name} takes ${window.toLocaleString('en-US')}.`;
  }
  const bytes = Buffer.byteLength(JSON.stringify([draft.text, blocks]));
  const { requestBytes, title } = hostOf(policy.cloud);
  if (bytes <= requestBytes) return undefined;
  return `This message was not sent. Encoded, with its attachments, it is ${overLimit(bytes, requestBytes, title)}.`;
}

/** What is left of a message once its text is in a file. */
function pointingToFile(text: string, file: string): string {
  const start = head(text, END_CHARS).replace(/\n[^\n]*$/, '');
  const end = tail(text.trimEnd(), END_CHARS).replace(/^[^\n]*\n/, '');
  const size = byteSize(Buffer.byteLength(text));
  return `${start}\n\n[Shortened. The whole text (${size}) is in the file ${file}. Search it, or read it in parts.]\n\n${end}`;
}
