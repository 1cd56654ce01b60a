import { randomUUID } from 'node:crypto';
import type { Answer, Ending } from '../agent/turn-context';
import { Log } from '../conversation/log';
import { settle } from '../conversation/settle';
import { oneLine } from '../conversation/text';
import type { Notice } from '../conversation/view-item';
import { isStricter, type Policy } from '../policy/policy';
import type { ChatStatus } from '../protocol';
import type { ChatFolder, ChatMeta } from '../store/chat-folder';
import { playTurn } from './play-turn';
import { addPolicyNotices } from './policy-notices';
import { reopen } from './reopen';
import type { ChatServices } from './services';
import { Turn } from './turn';
import { userEntry } from './user-message';

export type ChatEvent = { type: 'status' } | { type: 'compose'; text: string };

/** An open chat: a log, a queue of typed messages, and at most one running turn. */
export class Chat {
  readonly log: Log;
  onPolicy?: () => void;
  onEvent?: (event: ChatEvent) => void;
  /** Resolves when no turn is running. */
  idle: Promise<void> = Promise.resolve();
  #policy: Policy;
  #turn?: Turn;
  #queue: ChatStatus['queued'] = [];

  constructor(
    readonly folder: ChatFolder,
    private readonly services: ChatServices,
  ) {
    this.log = new Log(folder, folder.entries, services.secrets);
    reopen(this.log, folder);
    this.#policy = this.#resolvePolicy();
  }

  get id(): string {
    return this.folder.id;
  }

  get policy(): Policy {
    return this.#policy;
  }

  get status(): ChatStatus {
    const end = this.log.entries.findLast(({ type }) => type === 'end' || type === 'user');
    const resume = !this.#turn && end?.type === 'end' ? end.resume : undefined;
    return { running: this.#turn !== undefined, resume, retry: this.#turn?.retry, queued: this.#queue };
  }

  send(typed: string): void {
    const text = this.log.clean(typed);
    if (!text.trim()) return;
    if (this.#turn) return this.#setQueue([...this.#queue, { id: randomUUID(), text }]);
    settle(this.log);
    this.#addMessage(text);
    this.#start();
  }

  setDraft(text: string): void {
    this.folder.updateMeta({ draft: this.log.clean(text) });
  }

  /** Sets something for this chat alone. */
  choose(choice: Partial<Pick<ChatMeta, 'mode'>>): void {
    this.folder.updateMeta(choice);
    this.refreshPolicy();
  }

  /** Continue, after a limit, and Retry, after a fault. */
  resume(): void {
    if (this.status.resume) this.#start();
  }

  stop(notice: Notice = { level: 'info', text: 'Stopped.' }): void {
    this.#turn?.stop(notice);
  }

  answer(callId: string, answer: Answer): void {
    this.#turn?.answer(callId, answer);
  }

  /** To be called whenever a setting may have changed. */
  refreshPolicy(): void {
    const previous = this.#policy;
    this.#adoptPolicy();
    if (isStricter(this.#policy, previous)) {
      const text = 'The policy became stricter, so this turn was stopped. Your next message runs under the new policy.';
      this.stop({ level: 'warning', text });
    }
  }

  async close(): Promise<void> {
    this.stop();
    await this.idle;
    this.folder.close();
  }

  #resolvePolicy(): Policy {
    const { mode, barredDomains } = this.folder.meta;
    return this.services.policy({ zeroDataRetention: this.log.history.zeroDataRetention, mode, barredDomains });
  }

  #adoptPolicy(): void {
    const policy = this.#resolvePolicy();
    if (JSON.stringify(policy) === JSON.stringify(this.#policy)) return;
    this.#policy = policy;
    this.onPolicy?.();
  }

  #dropFromSearch(domains: string[]): boolean {
    const { barredDomains } = this.folder.meta;
    if (domains.every((domain) => barredDomains.includes(domain))) return false;
    this.folder.updateMeta({ barredDomains: [...new Set([...barredDomains, ...domains])] });
    this.#adoptPolicy();
    addPolicyNotices(this.log, this.#policy);
    return true;
  }

  #addMessage(text: string): void {
    this.log.append(userEntry(text, this.#policy, this.services.environment()));
    if (!this.folder.meta.title) this.folder.updateMeta({ title: oneLine(text, 80) });
  }

  #setQueue(queue: ChatStatus['queued']): void {
    this.#queue = queue;
    this.folder.updateMeta({ queued: queue.map(({ text }) => text) });
    this.onEvent?.({ type: 'status' });
  }

  #admitQueued(): void {
    if (this.#queue.length === 0) return;
    for (const { text } of this.#queue) this.#addMessage(text);
    this.#setQueue([]);
  }

  #start(): void {
    this.idle = this.#run();
  }

  async #run(): Promise<void> {
    const turn = (this.#turn = new Turn(this.log.transcript.items));
    this.onEvent?.({ type: 'status' });
    const ending = await playTurn(this.services, this, {
      log: this.log,
      signal: turn.signal,
      policy: () => this.#policy,
      ask: (callId, approval) => turn.ask(callId, approval),
      admitQueued: () => this.#admitQueued(),
      dropFromSearch: (domains) => this.#dropFromSearch(domains),
      onRetry: (wait) => {
        turn.retry = wait;
        this.onEvent?.({ type: 'status' });
      },
    });
    const { notice, resume }: Ending = turn.stopNotice ? { notice: turn.stopNotice } : ending;
    if (!resume) settle(this.log);
    if (notice) this.log.append({ type: 'notice', ...notice });
    this.log.append({ type: 'end', resume });
    this.#turn = undefined;

    if (this.#queue.length > 0 && !notice) {
      this.#admitQueued();
      return this.#run();
    }
    if (this.#queue.length > 0) this.#returnQueued();
    this.onEvent?.({ type: 'status' });
  }

  /** After a stop or a fault, what was typed meanwhile may no longer apply, so it goes back to the composer. */
  #returnQueued(): void {
    const text = this.#queue.map((message) => message.text).join('\n\n');
    this.folder.updateMeta({ draft: [this.folder.meta.draft, text].filter(Boolean).join('\n\n') });
    this.#setQueue([]);
    this.onEvent?.({ type: 'compose', text });
  }
}
