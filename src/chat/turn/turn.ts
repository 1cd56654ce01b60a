import type { Answer, Question } from '../../agent/run';
import type { Notice } from '../../log/notice';
import type { Silence, TurnEvent } from '../../log/turn-event';
import { decide } from '../../policy/permissions/decide';
import type { Policy } from '../../policy/policy';
import type { ChatStatus } from '../../protocol';

/** The live side of a turn: its abort signal, the questions that wait, and what its status line says. */
export class Turn {
  retry: ChatStatus['retry'];
  readonly startedAt = Date.now();
  silence?: Silence;
  compacting = false;
  /** What the user is told about why it was stopped. */
  stopNotice?: Notice;
  readonly #controller = new AbortController();
  readonly #subagents = new Map<string, AbortController>();
  readonly #waiting = new Map<string, { question: Question; resolve: (answer: Answer) => void }>();

  /** `keepNote` takes a note from a card that no denial carries to the model. */
  constructor(
    private readonly listener: (event: TurnEvent) => void,
    private readonly keepNote: (note: string) => void,
  ) {}

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  /** Oldest first. */
  get questions(): Question[] {
    return [...this.#waiting.values()].map(({ question }) => question);
  }

  readonly emit = (event: TurnEvent): void => {
    if (event.type === 'retry') this.retry = event.wait;
    if (event.type === 'silence') this.silence = event.silence;
    if (event.type === 'compacting') this.compacting = event.underWay;
    this.listener(event);
  };

  readonly ask = (question: Question): Promise<Answer> => {
    const { callId, until } = question;
    if (this.signal.aborted || until?.aborted) return Promise.resolve({ allow: false });
    until?.addEventListener('abort', () => {
      if (this.#waiting.get(callId)?.question === question) this.answer(callId, { allow: false });
    });
    return new Promise((resolve) => {
      this.#waiting.set(callId, { question, resolve });
      this.emit({ type: 'question', callId, approval: question.approval });
    });
  };

  answer(callId: string, answer: Answer): void {
    const waiting = this.#waiting.get(callId);
    // A bare Allow is no answer to a prompt.
    if (!waiting || (waiting.question.approval.prompt && answer.allow && answer.text === undefined)) return;
    this.#waiting.delete(callId);
    this.emit({ type: 'answered', callId });
    const note = (answer.note ?? waiting.question.approval.note)?.trim();
    if (note && (answer.allow || this.signal.aborted)) this.keepNote(note);
    waiting.resolve({ ...answer, note });
  }

  /** Keeps what is typed on a card, so that it goes with whatever answers the question. */
  setNote(callId: string, note: string): void {
    const question = this.#waiting.get(callId)?.question;
    if (!question) return;
    question.approval = { ...question.approval, note };
    this.emit({ type: 'question', callId, approval: question.approval });
  }

  /** Answers the questions that this policy would not ask. */
  allowUnder(policy: Policy): void {
    for (const { callId, effect } of this.questions) {
      if (effect && decide(effect, policy).verdict === 'allow') this.answer(callId, { allow: true });
    }
  }

  /** A message that the user sends in place of an answer would otherwise wait behind the model's question. */
  skipModelQuestion(): void {
    for (const { callId, approval } of this.questions) {
      if (approval.prompt && !approval.prompt.from) this.answer(callId, { allow: false });
    }
  }

  subagentSignal(id: string): AbortSignal {
    const controller = new AbortController();
    this.#subagents.set(id, controller);
    return controller.signal;
  }

  stopSubagent(id: string): void {
    this.#subagents.get(id)?.abort();
  }

  stop(notice: Notice): void {
    this.stopNotice ??= notice;
    this.#controller.abort();
    for (const { callId } of this.questions) this.answer(callId, { allow: false });
  }
}
