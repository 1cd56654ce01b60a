import { AsyncLocalStorage } from 'node:async_hooks';
import * as z from 'zod';
import { parseJson } from '../../base/json-file';
import type { Prompt } from '../../log/details';
import type { ServerAnswer, ServerQuestion } from '../../log/server-question';

/** How long a request may go without a result or a report of progress. */
const SILENCE_MS = 600_000;

/** Whoever a request is made for: a tool call, or the user's choice of a prompt or a resource. */
export interface Caller {
  signal: AbortSignal;
  chat?: { id: string; entries: number };
  progress?(text: string): void;
  ask?: (prompt: Prompt, until: AbortSignal) => Promise<string | undefined>;
}

/** Lets `fetch`, and whatever arrives on a request's own HTTP stream, find the request. */
export const currentRequest = new AsyncLocalStorage<PendingRequest | undefined>();

/** One request, from when it is sent until it has an answer. */
export class PendingRequest {
  /** Aborts when the request is stopped or given up. */
  readonly signal: AbortSignal;
  failure?: Error;
  readonly #failed = new AbortController();
  readonly #ended = new AbortController();
  #silence?: NodeJS.Timeout;
  #questions = 0;
  #lastQuestion: Promise<unknown> = Promise.resolve();

  constructor(
    readonly caller: Caller,
    private readonly silenceMs = SILENCE_MS,
  ) {
    this.signal = AbortSignal.any([caller.signal, this.#failed.signal]);
    this.heard();
  }

  /** Starts the limit on silence anew. It does not run while the user is the one who is waited for. */
  heard(): void {
    clearTimeout(this.#silence);
    if (this.#questions > 0 || this.#ended.signal.aborted) return;
    const why = `It gave no answer and no progress for ${this.silenceMs / 60_000} minutes.`;
    this.#silence = setTimeout(() => this.fail(why), this.silenceMs);
  }

  fail(why: string): void {
    this.failure ??= new Error(why);
    this.#failed.abort(why);
  }

  /** A card shows one question at a time. */
  async ask(question: ServerQuestion, withdrawn: AbortSignal): Promise<ServerAnswer> {
    const over = AbortSignal.any([withdrawn, this.#ended.signal]);
    const answer = this.#lastQuestion.then(() => askCaller(this.caller, question, over));
    this.#lastQuestion = answer;
    this.#questions++;
    this.heard();
    return answer.finally(() => {
      this.#questions--;
      this.heard();
    });
  }

  end(): void {
    this.#ended.abort();
    clearTimeout(this.#silence);
  }
}

const reply = z.object({
  action: z.enum(['accept', 'decline']),
  content: z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.array(z.string())])).optional(),
});

/** Shows a question on the caller's card, until it is answered or withdrawn. */
export async function askCaller(
  caller: Caller,
  form: ServerQuestion,
  withdrawn = caller.signal,
): Promise<ServerAnswer> {
  const prompt = { text: form.message, options: [], from: form.server, form };
  const answer = withdrawn.aborted ? undefined : await caller.ask?.(prompt, withdrawn);
  return reply.safeParse(parseJson(answer ?? '')).data ?? { action: 'cancel' };
}
