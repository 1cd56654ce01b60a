import type { Answer } from '../../agent/run';
import type { ChatStatus } from '../../protocol';
import type { EditPreview } from '../../tools/tool';
import type { Items } from '../../transcript/items';
import type { Approval, Notice } from '../../transcript/view-item';

/** A running turn: its abort signal, and the approvals that it waits for. */
export class Turn {
  retry: ChatStatus['retry'];
  compacting = false;
  /** What the user is told about why it was stopped. */
  stopNotice?: Notice;
  readonly #controller = new AbortController();
  readonly #waiting = new Map<string, { resolve: (answer: Answer) => void; preview?: EditPreview }>();

  constructor(private readonly items: Items) {}

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  get asking(): string | undefined {
    const [callId] = this.#waiting.keys();
    return callId && this.items.call(callId)?.title;
  }

  ask(callId: string, approval: Approval, preview?: EditPreview): Promise<Answer> {
    if (this.signal.aborted) return Promise.resolve({ allow: false });
    return new Promise((resolve) => {
      this.#waiting.set(callId, { resolve, preview });
      this.items.updateCall(callId, { approval: { ...approval, previewable: preview !== undefined } });
    });
  }

  preview(callId: string): EditPreview | undefined {
    return this.#waiting.get(callId)?.preview;
  }

  answer(callId: string, answer: Answer): void {
    const resolve = this.#waiting.get(callId)?.resolve;
    if (!resolve) return;
    this.#waiting.delete(callId);
    this.items.updateCall(callId, { approval: undefined });
    resolve(answer);
  }

  stop(notice: Notice): void {
    this.stopNotice ??= notice;
    this.#controller.abort();
    for (const callId of [...this.#waiting.keys()]) this.answer(callId, { allow: false });
  }
}
