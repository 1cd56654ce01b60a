import { endTurn, type Answer, type Ending, type Question } from '../agent/run';
import { Emitter } from '../base/emitter';
import { errorText } from '../base/errors';
import type { Entry } from '../log/entry';
import type { Log } from '../log/log';
import type { Notice } from '../log/notice';
import type { TurnEvent } from '../log/turn-event';
import { priceOf } from '../models/prices';
import { confinesMore } from '../policy/commands/confinement';
import type { Policy } from '../policy/policy';
import type { ChatStatus } from '../protocol';
import { BackgroundCommands } from '../shell/background';
import type { Confinement } from '../shell/confine/confinement';
import type { ChatFolder } from '../store/chat-folder';
import type { ChatMeta } from '../store/chat-meta';
import type { Transcript } from '../transcript/transcript';
import { confinementFor } from './chat-confinement';
import { ChatPolicy } from './chat-policy';
import { ChatStorage } from './chat-storage';
import type { Attachment } from './composer/attachment';
import { Composer, type ComposerEvent, type Draft } from './composer/composer';
import { Refusal } from './composer/refusal';
import { addMessage } from './composer/user-message';
import { HostQuestions } from './host-questions';
import { otherWorkspace, recordWorkspace } from './own-workspace';
import { loadLog } from './reopen';
import { rewind } from './rewind';
import type { ChatServices } from './services';
import type { Expansion } from './slash/expansion';
import { turnOf, type ChatState } from './state';
import { loadTurnCode } from './turn/load';
import { addPolicyNotices } from './turn/policy-notices';
import { Turn } from './turn/turn';
import { chatStatus } from './view/status';

export type ChatEvent = ComposerEvent | { type: 'policy' } | { type: 'copied' };

type Job = 'runTurn' | 'compactOnRequest';

const STRICTER = 'The policy became stricter, so this turn was stopped. Your next message runs under the new policy.';

/** An open chat: a log, a queue of typed messages, and at most one running turn. It runs whether or not it is shown. */
export class Chat {
  readonly log: Log;
  readonly transcript: Transcript;
  readonly composer: Composer;
  readonly refusal = new Refusal(this, (event) => this.#events.fire(event));
  readonly background = new BackgroundCommands();
  readonly confinement: Confinement;
  /** Resolves when no turn or other work is under way. */
  idle: Promise<void> = Promise.resolve();
  /** A folder of the other workspace that this chat belongs to. Here it can only be read. */
  readonly elsewhere: string | undefined;
  readonly #events = new Emitter<ChatEvent>();
  readonly onEvent = this.#events.event;
  readonly #policy: ChatPolicy;
  readonly #storage: ChatStorage;
  readonly #hosts = new HostQuestions((card) => {
    this.transcript.items.put(card);
    this.#events.fire({ type: 'status' });
  });
  #state: ChatState = { kind: 'idle' };
  #pricing = '';

  /** `id` stays the same while the chat is open. The folder's own changes if the chat goes on as a copy. */
  constructor(
    readonly folder: ChatFolder,
    readonly services: ChatServices,
    readonly id = folder.id,
  ) {
    ({ log: this.log, transcript: this.transcript } = loadLog(folder, services.secrets));
    this.#storage = new ChatStorage(this, (event) => this.#events.fire(event));
    this.elsewhere = otherWorkspace(folder, services.workspace.roots());
    this.composer = new Composer(folder, this.log.redact, (event) => this.#events.fire(event));
    this.#policy = new ChatPolicy(this);
    this.confinement = confinementFor(this, this.#hosts);
    this.#applyPrices();
    this.log.onEntry(({ entry }) => this.#afterEntry(entry));
  }

  get state(): ChatState['kind'] {
    return this.#state.kind;
  }

  get title(): string {
    return this.folder.meta.title || 'New chat';
  }

  /** Nothing has been sent, typed or attached. */
  get isBlank(): boolean {
    const { entries, unsent, meta } = this.folder;
    return this.state === 'idle' && entries.length + unsent.length + meta.draft.length === 0;
  }

  get policy(): Policy {
    return this.#policy.current;
  }

  /** For what sends outside a turn: it aborts when the policy tightens or the chat closes. */
  get untilStricter(): AbortSignal {
    return this.#policy.untilStricter;
  }

  get status(): ChatStatus {
    const own = chatStatus(this.log, this.policy, this.composer, this.#state, this.questions);
    const status = { ...own, ...this.#storage.status, refused: this.refusal.reason };
    if (!this.elsewhere) return status;
    return { ...status, elsewhere: this.elsewhere, resume: undefined, unanswered: undefined, planReady: false };
  }

  /** The calls that wait for the user, oldest first. */
  get questions(): Question[] {
    return [...(turnOf(this.#state)?.questions ?? []), ...this.#hosts.questions];
  }

  /** Sends a message, or queues it while the chat is busy. A closed chat keeps it as its draft. */
  send(typed: string, attachments: Attachment[] = [], expansion?: Expansion): void {
    if (!typed.trim() && attachments.length === 0) return;
    const draft = { text: this.log.redact(typed), attachments, expansion };
    if (this.state === 'closed' || this.elsewhere) return this.composer.restore(draft);
    if (this.refusal.check(draft)) return;
    if (this.state !== 'idle') {
      this.composer.enqueue(draft);
      return turnOf(this.#state)?.skipModelQuestion();
    }
    recordWorkspace(this.folder, this.services.workspace.roots());
    this.#admit(draft);
    this.idle = this.#runTurn();
  }

  /** Replaces one of the user's messages and runs again from there. False if that cannot be done now. */
  rerun(entry: number, text: string, expansion?: Expansion, mentioned: Attachment[] = []): boolean {
    if (this.refusal.check({ text, attachments: mentioned, expansion })) return true;
    const possible = this.state === 'idle' && !this.elsewhere;
    const attachments = possible ? rewind(this.log, entry, text) : undefined;
    if (attachments) this.send(text, [...mentioned, ...attachments], expansion);
    return attachments !== undefined;
  }

  /** Continue, after a limit, and Retry, after a fault or during a silence. */
  resume(): void {
    turnOf(this.#state)?.silence?.retry();
    if (this.status.resume) this.idle = this.#runTurn();
  }

  compact(): void {
    this.#requireIdle('A turn is running. It compacts the chat by itself if it needs to.');
    if (!this.log.history.slots.some(({ role }) => role === 'assistant'))
      throw new Error('There is nothing to compact yet.');
    const { resume } = this.status;
    const turn = this.#newTurn();
    this.#enter({ kind: 'exclusive', work: 'compaction', turn });
    // The chat can be resumed afterwards just as it could before.
    this.idle = this.#play(turn, 'compactOnRequest').then((ending) => this.#end({ ...ending, resume }));
  }

  /** Runs an undo, and logs its entry. A message sent meanwhile is queued. */
  async undo<Done extends { entry?: Entry }>(work: () => Promise<Done>): Promise<Done> {
    this.#requireIdle('Stop the turn, or let it finish, first.');
    this.#enter({ kind: 'exclusive', work: 'undo' });
    const done = work().then((result) => {
      if (result.entry) this.log.append(result.entry);
      return result;
    });
    this.idle = done.then(
      () => this.#becomeIdle(true),
      () => this.#becomeIdle(false),
    );
    return done;
  }

  stop(notice: Notice = { level: 'info', text: 'Stopped.' }): void {
    turnOf(this.#state)?.stop(notice);
  }

  stopSubagent(callId: string): void {
    turnOf(this.#state)?.stopSubagent(callId);
  }

  answer(callId: string, answer: Answer): void {
    const text = answer.text ?? answer.note;
    if (text && this.refusal.check({ text, attachments: [] })) return;
    this.#hosts.answer(callId, answer.allow);
    turnOf(this.#state)?.answer(callId, answer);
  }

  setNote(callId: string, note: string): void {
    turnOf(this.#state)?.setNote(callId, note);
  }

  rename(title: string): void {
    this.folder.updateMeta({ title });
    this.#events.fire({ type: 'status' });
  }

  setDraft(text: string): void {
    if (!this.elsewhere && this.isBlank) recordWorkspace(this.folder, this.services.workspace.roots());
    this.folder.updateMeta({ draft: this.log.redact(text) });
  }

  /** Sets something for this chat alone. */
  choose(choice: Partial<Pick<ChatMeta, 'mode' | 'model' | 'effort'>>): void {
    this.folder.updateMeta(choice);
    this.refreshPolicy();
  }

  /** To be called whenever a setting may have changed. */
  refreshPolicy(): void {
    if (this.#adoptPolicy() === 'stricter')
      this.stop({ level: 'warning', text: this.policy.blocked?.reason ?? STRICTER });
    turnOf(this.#state)?.allowUnder(this.policy);
  }

  async close(): Promise<void> {
    this.stop();
    this.#enter({ kind: 'closed' });
    this.#policy.close();
    this.#storage.close();
    this.background.dispose();
    await this.idle;
    this.folder.close();
    await this.confinement.close();
  }

  #requireIdle(whenBusy: string): void {
    if (this.elsewhere) throw new Error(`This chat belongs to ${this.elsewhere}. Open that folder to work with it.`);
    if (this.folder.otherWindow) throw new Error('This chat is running in another window. Let it finish first.');
    if (this.state !== 'idle') throw new Error(this.state === 'closed' ? 'This chat is closed.' : whenBusy);
  }

  #enter(state: ChatState): void {
    if (this.state === 'closed') return;
    this.#state = state;
    this.#events.fire({ type: 'status' });
  }

  #newTurn(): Turn {
    const show = (event: TurnEvent) => {
      this.transcript.show(event);
      if (event.type !== 'stream' && event.type !== 'subagent' && !event.type.startsWith('call-'))
        this.#events.fire({ type: 'status' });
    };
    return new Turn(show, (note) => this.composer.enqueue({ text: this.log.redact(note), attachments: [] }));
  }

  async #runTurn(): Promise<void> {
    const turn = this.#newTurn();
    this.#enter({ kind: 'running', turn });
    await this.#end(await this.#play(turn, 'runTurn'));
  }

  /** It never throws: whatever goes wrong becomes the ending. */
  async #play(turn: Turn, job: Job): Promise<Ending> {
    let ending: Ending;
    try {
      const code = await loadTurnCode();
      const run = await code.prepareRun(this, turn, () => this.#admitQueued());
      ending = 'api' in run ? await code[job](run).finally(() => run.hooks?.beforeEnd?.()) : run;
    } catch (error) {
      this.services.logError(error);
      const text = `Outrider ran into an error of its own: ${errorText(error)}`;
      ending = { notice: { level: 'error', text, remedy: 'showLog' } };
    }
    return turn.stopNotice ? { notice: turn.stopNotice } : ending;
  }

  #end(ending: Ending): Promise<void> {
    if (ending.tooLarge !== undefined) this.refusal.withdraw(ending.tooLarge);
    endTurn(this.log, ending);
    return this.#becomeIdle(!ending.notice);
  }

  async #becomeIdle(wentWell: boolean): Promise<void> {
    this.folder.close();
    if (wentWell && this.composer.hasQueued && this.state !== 'closed') {
      this.#admitQueued();
      return this.#runTurn();
    }
    // After a stop or a fault, what was typed meanwhile may no longer apply.
    this.composer.takeBack();
    this.#enter({ kind: 'idle' });
  }

  #admitQueued(): void {
    this.composer.drain((draft) => this.#admit(draft));
  }

  #admit(draft: Draft): void {
    addMessage(this, draft);
    this.refusal.remember(draft);
  }

  #afterEntry(entry: Entry): void {
    const copied = this.folder.takeCopyNotice();
    if (copied !== undefined) {
      this.log.append({ type: 'notice', level: 'warning', text: copied });
      this.#events.fire({ type: 'copied' });
    }
    if (entry.type === 'search-barred') {
      // The turn itself asked for this, so it goes on.
      this.#adoptPolicy();
      if (!this.folder.otherWindow) addPolicyNotices(this.log, this.policy);
    }
    if (this.state !== 'idle' && this.state !== 'closed') return;
    // An upload or a late save writes between turns, and must not keep the lock from other windows.
    this.folder.close();
    this.#events.fire({ type: 'status' });
  }

  #adoptPolicy(): ReturnType<ChatPolicy['refresh']> {
    const previous = this.policy;
    const change = this.#policy.refresh();
    if (change === 'same') return change;
    if (confinesMore(this.policy, previous)) this.background.stopAll('The policy for commands became stricter.');
    this.#hosts.reconsider(this.policy);
    this.#applyPrices();
    this.#events.fire({ type: 'policy' });
    return change;
  }

  #applyPrices(): void {
    const pricing = JSON.stringify([this.policy.prices, this.policy.modelAliases]);
    if (pricing === this.#pricing) return;
    this.#pricing = pricing;
    this.log.spending.setPrices((model) => priceOf(this.policy, model));
    this.transcript.showCosts();
  }
}
