import { count } from '../../base/text';
import type { Silence } from '../../log/turn-event';
import type { Fault } from '../types';

export interface SilenceLimits {
  checkMs: number;
  /** Without progress for this long, the user is told. */
  tellMs: number;
  /** Without a single byte for this long, the request is given up. The API sends pings while it works. */
  deadMs: number;
  /** The same, for a stream of nothing but pings. No thought or server call takes this long. */
  stuckMs: number;
}

export const SILENCE: SilenceLimits = { checkMs: 1000, tellMs: 30_000, deadMs: 3 * 60_000, stuckMs: 10 * 60_000 };

const span = (ms: number) => (ms < 60_000 ? count(ms / 1000, 'second') : count(ms / 60_000, 'minute'));

/** Watches one request from the moment that it is sent. */
export class SilenceWatch {
  /** Why `signal` aborted: a limit was reached, or the user asked for a new try. */
  verdict?: Fault | 'retry';
  readonly #controller = new AbortController();
  readonly signal = this.#controller.signal;
  readonly #timer: NodeJS.Timeout;
  #heardAt = performance.now();
  #progressAt = this.#heardAt;
  #told?: string;

  constructor(
    private readonly host: string,
    private readonly limits: SilenceLimits,
    private readonly onSilence?: (silence?: Silence) => void,
  ) {
    this.#timer = setInterval(() => this.#check(), limits.checkMs);
  }

  /** Bytes arrived, if only a ping. */
  heard(): void {
    this.#heardAt = performance.now();
  }

  progressed(): void {
    this.#progressAt = performance.now();
    this.#tell(undefined);
  }

  end(): void {
    clearInterval(this.#timer);
    this.#tell(undefined);
  }

  #check(): void {
    const { host } = this;
    const { tellMs, deadMs, stuckMs } = this.limits;
    const now = performance.now();
    const [unheard, stuck] = [now - this.#heardAt, now - this.#progressAt];
    if (unheard >= deadMs) {
      const text = `Nothing came from ${host} for ${span(deadMs)}, so Outrider stopped waiting. Check your network, and any proxy or gateway.`;
      this.#abort({ kind: 'final', text, remedy: 'checkConnection' });
    } else if (stuck >= stuckMs) {
      const text = `${host} stayed connected but made no progress for ${span(stuckMs)}, so Outrider stopped waiting.`;
      this.#abort({ kind: 'final', text });
    } else if (unheard >= tellMs) {
      this.#tell(`Nothing has come from ${host} for over ${span(tellMs)}. Outrider waits up to ${span(deadMs)}.`);
    } else if (stuck >= tellMs) {
      this.#tell(
        `${host} is connected, but has shown no progress for over ${span(tellMs)}. A long thought or server call can take minutes. Outrider waits up to ${span(stuckMs)}.`,
      );
    }
  }

  #abort(verdict: Fault | 'retry'): void {
    this.verdict ??= verdict;
    this.#controller.abort();
  }

  #tell(text: string | undefined): void {
    if (text === this.#told) return;
    this.#told = text;
    this.onSilence?.(text === undefined ? undefined : { text, retry: () => this.#abort('retry') });
  }
}
