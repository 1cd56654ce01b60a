import { textOf } from '../../log/blocks';
import { estimateTokens } from '../../log/history/tokens';
import { hostOf } from '../../policy/hosts/hosts';
import type { Performed } from './perform';
import type { Run } from '../run';

/** Of the context window, and of the bytes that one request may hold. */
const TOKEN_SHARE = 1 / 3;
const BYTE_SHARE = 1 / 2;
/** A result this small is hardly longer than the reason for leaving it out. */
export const SMALL_BYTES = 2000;

const NO_ROOM = 'Left out: the other results of this step fill the room that one step has.';

/** What the results of one response's calls may add to a request, so that the model gets to see them. */
export class StepBudget {
  #tokens = 0;
  #bytes = 0;

  constructor(private readonly run: Run) {}

  /** The result, or one that says why it is left out. The first large one always goes, or it never could. */
  fit(id: string, result: Performed, canRepeat: boolean): Performed {
    const { log, model } = this.run;
    const bytes = Buffer.byteLength(JSON.stringify(result.content));
    if (bytes <= SMALL_BYTES) return result;
    const tokens = estimateTokens(result.content);
    const fits =
      this.#tokens + tokens <= TOKEN_SHARE * model.contextWindow &&
      this.#bytes + bytes <= BYTE_SHARE * hostOf(this.run.policy().cloud).requestBytes;
    // The user's own words, and a subagent's paid answer, cannot be had again.
    const mustGo = result.outcome === 'denied' || result.detail?.type === 'question' || log.subagents.has(id);
    if (fits || mustGo || this.#bytes === 0) {
      this.#tokens += tokens;
      this.#bytes += bytes;
      return result;
    }
    if (canRepeat)
      return {
        outcome: 'skipped',
        title: result.title,
        content: `${NO_ROOM} It can be asked for in the next.`,
        reason: 'This step had no room left for its result.',
      };
    const files = result.files?.map(({ path }) => ({ path }));
    const text = log.cutOutputs.keep(textOf(result.content), { files });
    const media = typeof result.content === 'string' ? '' : ' It has only the text.';
    return { ...result, files, content: `The call ran. Its output is ${NO_ROOM.toLowerCase()} ${text}${media}` };
  }
}
