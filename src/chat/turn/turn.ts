import type { Answer, Question } from '../../agent/run';
import type { Notice } from '../../log/notice';
import type { TurnEvent } from '../../log/turn-event';
import type { ChatStatus } from '../../protocol';

/** The live side of a turn: its abort signal, the questions that wait, and what its status line says. */
export class Turn {
  retry: ChatStatus['retry'];
  compacting = false;
  /** What the user is told about why it was stopped. */
  stopNotice?: Notice;
  readonly #controller = new AbortController();
  readonly #waiting = new Map<string, { question: Question; resolve: (answer: Answer) => void }>();

  constructor(private readonly listener: (event: TurnEvent) => void) {}

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  /** Oldest first. */
  get questions(): Question[] {
    return [...this.#waiting.values()].map(({ question }) => question);
  }

  readonly emit = (event: TurnEvent): void => {
    if (event.type === 'retry') this.retry = event.wait;
    if (event.type === 'compacting') this.compacting = event.underWay;
    this.listener(event);
  };

  readonly ask = (question: Question): Promise<Answer> => {
    if (this.signal.aborted) return Promise.resolve({ allow: false });
    return new Promise((resolve) => {
      this.#waiting.set(question.callId, { question, resolve });
      this.emit({ type: 'question', callId: question.callId, approval: question.approval });
    });
  };

  answer(callId: string, answer: Answer): void {
    const waiting = this.#waiting.get(callId);
    if (!waiting) return;
    this.#waiting.delete(callId);
    this.emit({ type: 'answered', callId });
    waiting.resolve(answer);
  }

  stop(notice: Notice): void {
    this.stopNotice ??= notice;
    this.#controller.abort();
    for (const { callId } of this.questions) this.answer(callId, { allow: false });
  }
}
