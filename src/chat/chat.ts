import { compactOnRequest } from '../agent/compact-on-request';
import { runTurn } from '../agent/loop';
import type { Answer, Ending } from '../agent/run';
import { oneLine } from '../base/text';
import type { Entry } from '../log/entry';
import { settle } from '../log/history/open-calls';
import type { Log } from '../log/log';
import { priceOf } from '../models/prices';
import { isStricter, type Policy } from '../policy/policy';
import type { ChatStatus } from '../protocol';
import type { ChatFolder } from '../store/chat-folder';
import type { ChatMeta } from '../store/chat-meta';
import type { EditPreview } from '../tools/tool';
import type { Notice } from '../transcript/view-item';
import { describeEnvironment } from '../workspace/environment';
import { Composer, type Attachment, type ComposerEvent, type Draft } from './composer/composer';
import { userEntry } from './composer/user-message';
import { loadLog, reopen } from './reopen';
import { rewind } from './rewind';
import type { ChatServices } from './services';
import { addPolicyNotices } from './turn/policy-notices';
import { playTurn } from './turn/prepare-run';
import { Turn } from './turn/turn';
import { chatStatus } from './view/status';

/** An open chat: a log, a queue of typed messages, and at most one running turn. */
export class Chat {
  readonly log: Log;
  readonly composer: Composer;
  onPolicy?: () => void;
  onEvent?: (event: ComposerEvent) => void;
  /** Resolves when no turn is running. */
  idle: Promise<void> = Promise.resolve();
  readonly #rejectedTools = new Set<string>();
  #policy: Policy;
  #turn?: Turn;
  #leave = new AbortController();

  constructor(
    readonly folder: ChatFolder,
    private readonly services: ChatServices,
  ) {
    this.log = loadLog(folder, services.secrets);
    reopen(this.log, folder);
    this.composer = new Composer(
      folder,
      (text) => this.log.clean(text),
      (event) => this.onEvent?.(event),
    );
    this.#policy = this.#resolvePolicy();
    this.#reprice();
  }

  get id(): string {
    return this.folder.id;
  }

  get policy(): Policy {
    return this.#policy;
  }

  /** For what sends outside a turn: it aborts when the policy tightens or the chat closes. */
  get untilStricter(): AbortSignal {
    return this.#leave.signal;
  }

  get status(): ChatStatus {
    return chatStatus(this.log, this.#policy, this.composer, this.#turn);
  }

  /** Sends a message, or queues it while a turn runs. */
  send(typed: string, attachments: Attachment[] = []): void {
    if (!typed.trim()) return;
    const draft = { text: this.log.clean(typed), attachments };
    if (this.#turn) return this.composer.enqueue(draft);
    settle(this.log);
    this.#addMessage(draft);
    this.#start();
  }

  /** Replaces one of the user's messages and runs again from there. False if that cannot be done now. */
  rerun(entry: number, text: string): boolean {
    const attachments = this.#turn || !text.trim() ? undefined : rewind(this.log, entry);
    if (!attachments) return false;
    this.#addMessage({ text, attachments });
    this.#start();
    return true;
  }

  compact(): void {
    if (this.#turn) throw new Error('A turn is running. It compacts the chat by itself if it needs to.');
    if (!this.log.history.slots.some(({ role }) => role === 'assistant'))
      throw new Error('There is nothing to compact yet.');
    this.#start(compactOnRequest, { resume: this.status.resume });
  }

  setDraft(text: string): void {
    this.folder.updateMeta({ draft: this.log.clean(text) });
  }

  /** Sets something for this chat alone. */
  choose(choice: Partial<Pick<ChatMeta, 'mode' | 'model' | 'effort'>>): void {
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

  preview(callId: string): EditPreview | undefined {
    return this.#turn?.preview(callId);
  }

  /** Adds an entry that the model does not see, at any time. */
  note(entry: Entry): void {
    this.log.append(entry);
    if (!this.#turn) this.folder.close();
    this.onEvent?.({ type: 'status' });
  }

  /** Does work that no turn may overlap, such as undo, and logs its entry. A message sent meanwhile is queued. */
  async betweenTurns<Done extends { entry?: Entry }>(work: () => Promise<Done>): Promise<Done> {
    if (this.#turn) throw new Error('Stop the turn, or let it finish, first.');
    this.#turn = new Turn(this.log.transcript.items);
    const done = work().then((result) => {
      if (result.entry) settle(this.log);
      if (result.entry) this.log.append(result.entry);
      return result;
    });
    this.idle = done.then(
      () => this.#next(true),
      () => this.#next(false),
    );
    return done;
  }

  /** To be called whenever a setting may have changed. */
  refreshPolicy(): void {
    const previous = this.#policy;
    this.#adoptPolicy();
    if (isStricter(this.#policy, previous)) {
      const text = 'The policy became stricter, so this turn was stopped. Your next message runs under the new policy.';
      this.stop({ level: 'warning', text });
      this.#leave.abort();
      this.#leave = new AbortController();
    }
  }

  async close(): Promise<void> {
    this.stop();
    this.#leave.abort();
    await this.idle;
    this.folder.close();
  }

  #resolvePolicy(): Policy {
    const { mode, model, effort, barredDomains } = this.folder.meta;
    return this.services.policy({
      zeroDataRetention: this.log.history.zeroDataRetention,
      mode,
      model,
      effort,
      barredDomains,
    });
  }

  #adoptPolicy(): void {
    const policy = this.#resolvePolicy();
    if (JSON.stringify(policy) === JSON.stringify(this.#policy)) return;
    const pricing = ({ prices, modelAliases }: Policy) => JSON.stringify([prices, modelAliases]);
    const repriced = pricing(policy) !== pricing(this.#policy);
    this.#policy = policy;
    if (repriced) this.#reprice();
    this.onPolicy?.();
    this.onEvent?.({ type: 'status' });
  }

  #reprice(): void {
    this.log.spending.setPrices((model) => priceOf(this.#policy, model));
  }

  #dropFromSearch(domains: string[]): boolean {
    const { barredDomains } = this.folder.meta;
    if (domains.every((domain) => barredDomains.includes(domain))) return false;
    this.folder.updateMeta({ barredDomains: [...new Set([...barredDomains, ...domains])] });
    this.#adoptPolicy();
    addPolicyNotices(this.log, this.#policy);
    return true;
  }

  #addMessage(draft: Draft): void {
    const entry = userEntry(draft, this.#policy, describeEnvironment(this.services.workspace));
    this.log.append(entry);
    if (entry.chips?.length !== draft.attachments.length) {
      this.log.append({
        type: 'notice',
        level: 'warning',
        text: 'An attachment was left out: outrider.permissions.denyPaths now protects it.',
      });
    }
    if (!this.folder.meta.title) this.folder.updateMeta({ title: oneLine(draft.text, 80) });
  }

  #admitQueued(): void {
    this.composer.drain((draft) => this.#addMessage(draft));
  }

  /** `kept` is how the chat could be resumed before a job that is no turn of the model's, and still can after it. */
  #start(job = runTurn, kept?: Ending): void {
    this.idle = this.#run(job, kept);
  }

  async #run(job: typeof runTurn, kept?: Ending): Promise<void> {
    const turn = (this.#turn = new Turn(this.log.transcript.items));
    this.onEvent?.({ type: 'status' });
    const ending = await playTurn(
      this.services,
      this,
      {
        log: this.log,
        signal: turn.signal,
        rejectedTools: this.#rejectedTools,
        policy: () => this.#policy,
        ask: (...question) => turn.ask(...question),
        admitQueued: () => this.#admitQueued(),
        dropFromSearch: (domains) => this.#dropFromSearch(domains),
        onRetry: (wait) => {
          turn.retry = wait;
          this.onEvent?.({ type: 'status' });
        },
        onCompacting: (compacting) => {
          turn.compacting = compacting;
          this.onEvent?.({ type: 'status' });
        },
      },
      job,
    );
    const { notice, resume }: Ending = { ...(turn.stopNotice ? { notice: turn.stopNotice } : ending), ...kept };
    if (!resume) settle(this.log);
    if (notice) this.log.append({ type: 'notice', ...notice });
    this.log.append({ type: 'end', resume });
    await this.#next(!notice);
  }

  async #next(wentWell: boolean): Promise<void> {
    this.#turn = undefined;
    this.folder.close();
    if (this.composer.hasQueued && wentWell) {
      settle(this.log);
      this.#admitQueued();
      return this.#run(runTurn);
    }
    // After a stop or a fault, what was typed meanwhile may no longer apply.
    this.composer.takeBack();
    this.onEvent?.({ type: 'status' });
  }
}
