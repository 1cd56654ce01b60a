import { textOf } from '../../log/blocks';
import type { Log } from '../../log/log';
import type { Result } from './perform';

/** A script stops waiting after about four minutes, and the model then tends to run it again. */
export const SCRIPT_ROUND_MS = 180_000;
/** What scripts read stays out of the model's context, but travels in every request, and one may hold 32 MB. */
const REQUEST_BUDGET = 20_000_000;
/** With this much of it in the history, finished scripts are worth the prompt cache that their digest costs. */
const DIGEST_AT = 4_000_000;

/** A script takes text only, and no more of it than the request has room for. */
export function fitForScript(log: Log, result: Result): Result {
  const content = textOf(result.content);
  if (log.history.size().total + Buffer.byteLength(JSON.stringify(content)) <= REQUEST_BUDGET)
    return { ...result, content };
  // Room is made only while nothing is pending, and a script that follows this one at once would be.
  const refusal =
    'Scripts have read as much as one request can carry. Finish this one. To make room for another, call any tool directly first.';
  return {
    outcome: 'failed',
    title: result.title,
    content: refusal,
    reason: 'Scripts have read as much as one request can carry.',
  };
}

/** To be called when nothing is open. */
export function shedScriptRounds(log: Log): void {
  const { history } = log;
  if (history.slots.at(-1)?.role === 'user' && history.size().scripts > DIGEST_AT)
    log.append({ type: 'digest', of: 'scripts' });
}
