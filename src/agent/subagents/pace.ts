import { setTimeout as sleep } from 'node:timers/promises';
import type { Api } from '../../api/types';

const AT_ONCE = 4;
/** A slow first answer holds the others up no longer than this. */
const CACHE_WAIT_MS = 5000;

/** When the subagents of one turn may run and send. */
export class Pace {
  #free = AT_ONCE;
  readonly #waiting = new Set<() => void>();
  #notBefore = 0;
  #firstAnswer?: Promise<void>;

  /** Runs the work once one of the places is free. If the signal aborts first, it runs at once, to end. */
  async inTurn<Value>(signal: AbortSignal, work: () => Promise<Value>): Promise<Value> {
    if (this.#free <= 0 && !signal.aborted) {
      await new Promise<void>((resolve) => {
        const begin = () => {
          if (!this.#waiting.delete(begin)) return;
          this.#free--;
          resolve();
        };
        this.#waiting.add(begin);
        signal.addEventListener('abort', begin, { once: true });
      });
    } else {
      this.#free--;
    }
    try {
      return await work();
    } finally {
      const [next] = this.#waiting;
      if (++this.#free > 0) next?.();
    }
  }

  /**
   * Requests share a cached prefix only once the first one's response has begun, so the others wait for that. And
   * when one is told to wait, all of them do, since they draw on one rate limit.
   */
  paced(api: Api): Api {
    const stream: Api['stream'] = async (params, options) => {
      const { signal } = options;
      let begun: (() => void) | undefined;
      if (this.#firstAnswer) await this.#wait(CACHE_WAIT_MS, signal, this.#firstAnswer);
      else this.#firstAnswer = new Promise((resolve) => (begun = resolve));
      while (Date.now() < this.#notBefore && !signal.aborted) await this.#wait(this.#notBefore - Date.now(), signal);
      return api
        .stream(params, {
          ...options,
          onEvent(event, soFar) {
            begun?.();
            options.onEvent(event, soFar);
          },
          onRetry: (wait) => {
            this.#notBefore = Math.max(this.#notBefore, wait?.at ?? 0);
            options.onRetry?.(wait);
          },
        })
        .finally(() => begun?.());
    };
    return { ...api, stream };
  }

  async #wait(ms: number, signal: AbortSignal, sooner?: Promise<void>): Promise<void> {
    const over = sleep(ms, undefined, { signal, ref: false }).catch(() => undefined);
    await (sooner ? Promise.race([over, sooner]) : over);
  }
}
