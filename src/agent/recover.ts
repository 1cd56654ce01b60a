import type { Fault } from '../api/types';
import { isThinking } from '../log/blocks';
import { settle } from '../log/history/open-calls';
import { barredDomains, explainRejection } from '../policy/domains/conflicts';
import type { Notice } from '../transcript/view-item';
import { blamesHistory, compact, isNearlyFull, isTooLong } from './compact';
import type { Ending, TurnContext } from './run';
import { shedScriptRounds } from './script-calls';
import { applySetup } from './setup';

const MOST_DROPPED_TOOLS = 20;

const failed = (notice: Omit<Notice, 'level'>): Ending => ({ notice: { level: 'error', ...notice }, resume: 'retry' });

/** One turn's ways out of trouble. Each is tried a bounded number of times, so a turn cannot spin on a fault. */
export class Recovery {
  #overflows = 0;
  #droppedTools = 0;
  #repaired = false;
  #compactionFailed = false;

  constructor(private readonly turn: TurnContext) {}

  /** To be called when nothing is open. */
  async makeRoom(): Promise<void> {
    const { turn } = this;
    shedScriptRounds(turn.log);
    const answered = turn.log.history.slots.some(({ role }) => role === 'assistant');
    if (this.#compactionFailed || !isNearlyFull(turn) || !answered) return;
    const fault = await compact(turn);
    this.#compactionFailed = fault !== undefined || isNearlyFull(turn);
    if (!fault) applySetup(turn);
    else if (fault.kind !== 'aborted') this.#warn(`The chat is nearly full, and could not be compacted. ${fault.text}`);
  }

  /** Returns nothing if the request is worth sending again. */
  async fromOverflow(): Promise<Ending | undefined> {
    const { turn } = this;
    if (++this.#overflows > 2)
      return failed({ text: 'The chat is too long for this model, even compacted.', remedy: 'newChat' });
    settle(turn.log);
    const fault = await compact(turn, this.#overflows === 1);
    if (fault)
      return failed({ text: `The chat is too long, and could not be compacted. ${fault.text}`, remedy: 'newChat' });
    applySetup(turn);
    return undefined;
  }

  /** Mends what a failed request blames. Returns nothing if the request is then worth sending again. */
  async fromFault(fault: Fault): Promise<Ending | undefined> {
    if (fault.kind === 'aborted') return {};
    if (isTooLong(fault)) return this.fromOverflow();
    const conflict = fault.kind === 'rejected' && explainRejection(fault.apiMessage ?? '', this.turn.policy());
    if (conflict) return failed({ text: conflict, remedy: 'showPolicy' });
    if (!this.#mend(fault) && !(await this.#startAfresh(fault)))
      return failed({ text: fault.text, remedy: fault.remedy });
    applySetup(this.turn);
    return undefined;
  }

  #mend(fault: Fault): boolean {
    const { log } = this.turn;
    const said = fault.apiMessage ?? '';
    if (fault.kind === 'container') {
      // Whatever is pending would need the container that is gone.
      settle(log);
      log.append({ type: 'sandbox-reset' });
      if (log.history.awaitsContainer) log.append({ type: 'digest', of: 'scripts' });
      log.append({ type: 'note', text: '[Outrider] The sandbox was reset. Its files and variables are gone.' });
      return true;
    }
    if (log.history.hasUploads && /\bfile\b.*(not found|expired)/i.test(said)) {
      settle(log);
      log.append({ type: 'digest', of: 'files' });
      this.#warn('A file of this chat is no longer stored at Anthropic. Upload it again if you need it.');
      return true;
    }
    if (fault.kind !== 'rejected') return false;
    return (
      this.turn.dropFromSearch(barredDomains(said)) ||
      this.#dropTool(said, fault.text) ||
      this.#repair(said, fault.text)
    );
  }

  /** One MCP server's schema, which the API dislikes for a reason not known here, would block every request. */
  #dropTool(said: string, text: string): boolean {
    const { log, tools, rejectedTools } = this.turn;
    const index = /^tools\.(\d+)\.(custom\.)?input_schema/.exec(said)?.[1];
    const declared = log.history.setup?.tools[Number(index)];
    const tool = tools.find(({ name }) => declared && 'name' in declared && declared.name === name);
    if (!tool || rejectedTools.has(tool.name) || ++this.#droppedTools > MOST_DROPPED_TOOLS) return false;
    rejectedTools.add(tool.name);
    this.#warn(`${text} Outrider left out the tool ${tool.name}, and went on.`);
    return true;
  }

  /** Some of the API's rules for a history are inferred. If it rejects one all the same, this is tried once. */
  #repair(said: string, text: string): boolean {
    const { log } = this.turn;
    const { history } = log;
    if (this.#repaired || !/^messages\.|thinking|signature|tool.use|tool.result|container|image|pdf/i.test(said))
      return false;
    const hasThinking = history.slots.some(({ block }) => isThinking(block));
    const media = /image|pdf/i.test(said) && history.hasMedia;
    if (history.open.size === 0 && !hasThinking && !media) return false;
    this.#repaired = true;
    const dropsThinking = /thinking|signature/i.test(said) || history.open.size === 0;
    if (!/thinking|signature/i.test(said) || !hasThinking) settle(log);
    if (media || dropsThinking) log.append({ type: 'digest', of: media ? 'media' : 'thinking' });
    const what = media
      ? "the chat's images and PDFs"
      : dropsThinking
        ? "the model's earlier thinking"
        : 'the unfinished end of the turn';
    this.#warn(`${text} Outrider left out ${what}, and went on.`);
    return true;
  }

  /** The repair of last resort, for a finished block that the API objects to: a summary holds no blocks. */
  async #startAfresh(fault: Fault): Promise<boolean> {
    const answered = this.turn.log.history.slots.some(({ role }) => role === 'assistant');
    if (this.#repaired || !answered || !blamesHistory(fault)) return false;
    this.#repaired = true;
    if (await compact(this.turn)) return false;
    this.#warn(`${fault.text} Outrider compacted the chat, and went on.`);
    return true;
  }

  #warn(text: string): void {
    this.turn.log.append({ type: 'notice', level: 'warning', text });
  }
}
