import { answeredId } from '../log/blocks';
import { unanswered } from '../log/history/compaction';
import type { Slot } from '../log/history/slot';
import type { Log } from '../log/log';
import type { Ending, Run } from './run';
import { SMALL_BYTES } from './calls/step-budget';

/** Anything smaller is not what fills a request. */
const LARGE_BYTES = 50_000;

export const STILL_TOO_LONG: Ending = {
  notice: { level: 'error', text: 'The chat is too long for this model, even compacted.', remedy: 'newChat' },
  resume: 'retry',
};

const bytesOf = (slots: Slot[]) => slots.reduce((sum, { block }) => sum + JSON.stringify(block).length, 0);

/** Nothing has been answered since the last summary, so another would be no shorter. */
export function isCompact({ entries }: Log): boolean {
  const last = entries.findLast((entry) =>
    entry.type === 'response' ? !entry.discarded : entry.type === 'compaction' || entry.type === 'rewind',
  );
  return last?.type === 'compaction';
}

/**
 * For a request that is too long when there is nothing left to compact. What the model has not seen is never cut:
 * results give way to the reason, and a message goes back to the user. Returns nothing if the request can go again.
 */
export function giveUpLargest({ log, model }: Run): Ending | undefined {
  const latest = unanswered(log.history);
  const results = latest.filter((slot) => slot.block.type === 'tool_result' && bytesOf([slot]) > SMALL_BYTES);
  const [message] = [...new Set(latest.map(({ position }) => position.entry))]
    .filter((entry) => log.entries[entry]?.type === 'user')
    .map((entry) => ({ entry, bytes: bytesOf(latest.filter(({ position }) => position.entry === entry)) }))
    .sort((a, b) => b.bytes - a.bytes);
  const resultBytes = bytesOf(results);
  if (message && message.bytes > Math.max(LARGE_BYTES, resultBytes)) {
    const text = `The API refused this message as too large for ${model.name}, so it was not answered.`;
    return { notice: { level: 'error', text }, tooLarge: message.entry };
  }
  if (resultBytes <= LARGE_BYTES) return STILL_TOO_LONG;
  log.append({ type: 'digest', of: 'results', ids: results.flatMap(({ block }) => answeredId(block) ?? []) });
  const text = `The results of the last step are too large for ${model.name}, so it has not seen them. It was told to ask for less.`;
  log.append({ type: 'notice', level: 'warning', text });
  return undefined;
}
