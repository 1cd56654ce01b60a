import { sha256 } from '../../base/hash';
import { oneLine } from '../../base/text';
import type { ClientCall } from '../../log/blocks';
import type { Log } from '../../log/log';
import { withoutUrls } from '../../log/redact';
import type { Ending } from '../run';

const TELL_AT = 3;
const PAUSE_AT = 5;

const hashOf = (...values: unknown[]) => sha256(Buffer.from(JSON.stringify(values)));

/**
 * Notices a model that makes the same failing call over and over. Any success that is new to the turn starts the count
 * afresh, so a test may fail any number of times between edits.
 */
export class Repeats {
  readonly #successes = new Set<string>();
  readonly #failures = new Map<string, number>();
  #untold?: string;

  constructor(private readonly log: Log) {}

  /** To be called once the calls of a step have their results. Returns the pause, if it is time for one. */
  afterStep(calls: readonly ClientCall[]): Ending | undefined {
    const known = this.#successes.size;
    const failed = new Map<string, { name: string; title: string }>();
    for (const { id, name, input } of calls) {
      const result = this.log.history.results.get(id);
      if (result?.outcome === 'done') this.#successes.add(hashOf(name, input, result.content));
      else if (result) failed.set(hashOf(name, input), { name, title: result.title ?? name });
    }
    if (this.#successes.size > known) {
      this.#failures.clear();
      this.#untold = undefined;
    }
    for (const [call, { name, title }] of failed) {
      const times = (this.#failures.get(call) ?? 0) + 1;
      this.#failures.set(call, times);
      if (times === TELL_AT) this.#untold = name;
      if (times < PAUSE_AT) continue;
      const text = `Paused, because the same call failed ${times} times with no progress in between: ${oneLine(title, 100)}. Say what to try instead, or continue.`;
      return { notice: { level: 'warning', text }, resume: 'continue' };
    }
    return undefined;
  }

  /** To be called when nothing is open. */
  tellModel(): void {
    if (this.#untold === undefined) return;
    const text = `[Outrider] The same ${this.#untold} call has failed ${TELL_AT} times. Do not repeat it: try another way, or tell the user what stands in the way.`;
    this.log.append({ type: 'note', text: withoutUrls(text) });
    this.#untold = undefined;
  }
}
