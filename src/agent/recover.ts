import type { Fault } from '../api/types';
import { isThinking } from '../log/blocks';
import type { Notice } from '../log/notice';
import { explainConflict } from '../policy/domains/conflicts';
import { blamesMessage, compact, isNearlyFull } from './compact';
import { giveUpLargest, isCompact, STILL_TOO_LONG } from './overflow';
import type { Ending, Run } from './run';
import { shedScriptRounds } from './calls/script-calls';
import { applySetup, isRejected, schemaHash } from './prompt/setup';
import { stepDown } from './step-down';

const MOST_DROPPED_TOOLS = 20;

const failed = (notice: Omit<Notice, 'level'>): Ending => ({ notice: { level: 'error', ...notice }, resume: 'retry' });

/** One turn's ways out of trouble. Each is tried a bounded number of times, so a turn cannot spin on a fault. */
export class Recovery {
  #overflows = 0;
  #droppedTools = 0;
  #repaired = false;
  #compactionFailed = false;

  constructor(private readonly run: Run) {}

  /** To be called when nothing is open. */
  async makeRoom(): Promise<void> {
    const { run } = this;
    shedScriptRounds(run.log);
    if (this.#compactionFailed || !isNearlyFull(run) || !this.#hasAnswer) return;
    const fault = await compact(run);
    this.#compactionFailed = fault !== undefined || isNearlyFull(run);
    if (!fault) applySetup(run);
    else if (fault.kind !== 'aborted') this.#warn(`The chat is nearly full, and could not be compacted. ${fault.text}`);
  }

  /** Returns nothing if the request is worth sending again. */
  async fromOverflow(): Promise<Ending | undefined> {
    const { run } = this;
    if (isCompact(run.log)) return giveUpLargest(run);
    if (++this.#overflows > 2) return STILL_TOO_LONG;
    const fault = await compact(run);
    if (fault)
      return failed({ text: `The chat is too long, and could not be compacted. ${fault.text}`, remedy: 'newChat' });
    applySetup(run);
    return undefined;
  }

  /** Mends what a failed request blames. Returns nothing if the request is then worth sending again. */
  async fromFault(fault: Fault): Promise<Ending | undefined> {
    if (fault.kind === 'aborted') return {};
    const { rejection } = fault;
    if (rejection?.type === 'too-long') return this.#hasAnswer ? this.fromOverflow() : giveUpLargest(this.run);
    const conflict =
      rejection?.type === 'organization-domains' && explainConflict(rejection.domains, this.run.policy());
    if (conflict) return failed({ text: conflict, remedy: 'showPolicy' });
    if (!this.#mend(fault) && !(await this.#startAfresh(fault)))
      return failed({ text: fault.text, remedy: fault.remedy });
    applySetup(this.run);
    return undefined;
  }

  #mend({ kind, rejection, text }: Fault): boolean {
    if (kind === 'container') return this.#resetSandbox();
    switch (rejection?.type) {
      case 'file-gone':
        return this.#dropUploads();
      case 'barred-domains':
        return this.#dropFromSearch(rejection.domains);
      case 'unsupported':
        return stepDown(this.run, rejection, text);
      case 'tool-schema':
        return this.#dropTool(rejection.index, text);
      case 'history':
        return this.#repair(rejection.blames, text);
      default:
        return false;
    }
  }

  #resetSandbox(): boolean {
    const { log } = this.run;
    log.append({ type: 'sandbox-reset' });
    if (log.history.awaitsContainer) log.append({ type: 'digest', of: 'scripts' });
    log.append({ type: 'note', text: '[Outrider] The sandbox was reset. Its files and variables are gone.' });
    return true;
  }

  #dropUploads(): boolean {
    const { log } = this.run;
    if (!log.history.hasUploads) return false;
    log.append({ type: 'digest', of: 'files' });
    this.#warn('A file of this chat is no longer stored at Anthropic. Upload it again if you need it.');
    return true;
  }

  #dropFromSearch(domains: string[]): boolean {
    const { log } = this.run;
    if (domains.every((domain) => log.history.barredDomains.has(domain))) return false;
    log.append({ type: 'search-barred', domains });
    return true;
  }

  /** One MCP server's schema, which the API dislikes for a reason not known here, would block every request. */
  #dropTool(index: number, text: string): boolean {
    const { log, tools } = this.run;
    const declared = log.history.setup?.tools[index];
    const tool = tools.find(({ name }) => declared && 'name' in declared && declared.name === name);
    if (!tool || isRejected(log, tool) || ++this.#droppedTools > MOST_DROPPED_TOOLS) return false;
    log.append({ type: 'tool-rejected', name: tool.name, schema: schemaHash(tool) });
    this.#warn(`${text} Outrider left out the tool ${tool.name}, and went on.`);
    return true;
  }

  /** Some of the API's rules for a history are inferred. If it rejects one all the same, this is tried once. */
  #repair(blames: 'media' | 'thinking' | 'other', text: string): boolean {
    if (this.#repaired) return false;
    const { log } = this.run;
    const { history } = log;
    const hasThinking = history.slots.some(({ block }) => isThinking(block));
    let leftOut: string;
    if (blames === 'media' && history.hasMedia) {
      log.append({ type: 'digest', of: 'media' });
      leftOut = "the chat's images and PDFs";
    } else if (hasThinking && (blames === 'thinking' || history.open.size === 0)) {
      log.append({ type: 'digest', of: 'thinking' });
      leftOut = "the model's earlier thinking";
    } else if (history.open.size > 0) {
      log.closeOpenCalls();
      leftOut = 'the unfinished end of the turn';
    } else {
      return false;
    }
    this.#repaired = true;
    this.#warn(`${text} Outrider left out ${leftOut}, and went on.`);
    return true;
  }

  /** The repair of last resort, for a finished block that the API objects to: a summary holds no blocks. */
  async #startAfresh(fault: Fault): Promise<boolean> {
    if (this.#repaired || !this.#hasAnswer || !blamesMessage(fault)) return false;
    this.#repaired = true;
    if (await compact(this.run)) return false;
    this.#warn(`${fault.text} Outrider compacted the chat, and went on.`);
    return true;
  }

  get #hasAnswer(): boolean {
    return this.run.log.history.slots.some(({ role }) => role === 'assistant');
  }

  #warn(text: string): void {
    this.run.log.append({ type: 'notice', level: 'warning', text });
  }
}
