import { setTimeout as sleep } from 'node:timers/promises';
import { count } from '../../base/text';
import type { Outcome, RetryOptions } from '../types';

const ATTEMPTS = 6;
/** A longer wait than this is the user's to decide on. */
const LONGEST_WAIT_MS = 5 * 60_000;

/** The one retry loop. The wait doubles from `firstWaitMs`, unless the server names one. */
export async function withRetries<Value>(
  attempt: () => Promise<Outcome<Value>>,
  options: RetryOptions,
  firstWaitMs = 1000,
): Promise<Outcome<Value>> {
  for (let tried = 1; ; tried++) {
    const outcome = await attempt();
    if (outcome.fault?.kind !== 'transient' || tried === (options.attempts ?? ATTEMPTS)) return outcome;
    const wait = outcome.fault.retryAfterMs ?? firstWaitMs * 2 ** (tried - 1) * (1 - Math.random() / 4);
    if (wait > LONGEST_WAIT_MS) {
      const text = `${outcome.fault.text} Try again in ${count(Math.ceil(wait / 60_000), 'minute')}.`;
      return { fault: { ...outcome.fault, text } };
    }
    options.onRetry?.({ at: Date.now() + wait, reason: outcome.fault.text });
    try {
      await sleep(wait, undefined, { signal: options.signal });
    } catch {
      return { fault: { kind: 'aborted', text: 'Stopped.' } };
    } finally {
      options.onRetry?.();
    }
  }
}
