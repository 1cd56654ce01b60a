import { once } from 'node:events';
import { errorText } from '../../base/errors';
import type { Outgoing } from './dialect';

/** Credentials from a cloud's library, ready to use. */
export interface Credentials {
  /** Adds what proves who sends the request. Nothing may change it afterwards. */
  sign(request: Outgoing): Promise<Outgoing>;
  /** What must stay out of chats and error messages. */
  secrets: string[];
  expiresAt?: number;
}

/** No credentials were to be had. The library's words are no `cause`, in which the SDK would look for a timeout. */
export class SignInFailure extends Error {
  constructor(readonly said: string) {
    super('The sign-in failed.');
  }
}

/** A token that is about to expire could do so on its way. */
const MARGIN_MS = 60_000;
const TIMEOUT_MS = 60_000;

export function bearer(token: string, more: Record<string, string> = {}): Credentials {
  return {
    secrets: [token],
    sign(request) {
      const headers = new Headers(request.headers);
      for (const [name, value] of Object.entries({ ...more, authorization: `Bearer ${token}` }))
        headers.set(name, value);
      return Promise.resolve({ ...request, headers });
    },
  };
}

/** Keeps a cloud's credentials for as long as they last, and gets new ones when they end. */
export class SignIn {
  #current: Credentials | undefined;
  /** Requests that start together share one look, which may start a program or ask for a second factor. */
  #renewal: Promise<Credentials> | undefined;

  constructor(
    private readonly obtain: () => Promise<Credentials>,
    private readonly secrets: Set<string>,
  ) {}

  async sign(request: Outgoing, signal?: AbortSignal | null): Promise<Outgoing> {
    const current = this.#current;
    if (current && (current.expiresAt ?? Infinity) - MARGIN_MS > Date.now()) return current.sign(request);
    signal?.throwIfAborted();
    this.#renewal ??= this.#renew();
    return (await (signal ? unlessAborted(this.#renewal, signal) : this.#renewal)).sign(request);
  }

  /** For credentials that the host no longer takes. */
  forget(): void {
    this.#current = undefined;
  }

  async #renew(): Promise<Credentials> {
    const deadline = AbortSignal.timeout(TIMEOUT_MS);
    try {
      this.#current = await unlessAborted(this.obtain(), deadline);
      for (const secret of this.#current.secrets) this.secrets.add(secret);
      return this.#current;
    } catch (error) {
      throw new SignInFailure(deadline.aborted ? 'There was no answer within a minute' : errorText(error));
    } finally {
      this.#renewal = undefined;
    }
  }
}

/** The libraries take no signal, so they are left to finish by themselves. */
async function unlessAborted<Value>(work: Promise<Value>, signal: AbortSignal): Promise<Value> {
  const listening = new AbortController();
  const aborted = once(signal, 'abort', { signal: listening.signal }).then((): never => {
    throw signal.reason;
  });
  try {
    return await Promise.race([work, aborted]);
  } finally {
    listening.abort();
  }
}
