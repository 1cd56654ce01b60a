import { advising, errorText } from '../../base/errors';
import { count } from '../../base/text';
import type { Log } from '../../log/log';
import { withoutHosts } from '../../log/redact';
import { answerOf, findingsOf, taskOf, type Answer } from '../../log/subagents/answer';
import { withFetchableUrls } from '../../log/subagents/task';
import type { ToolOutput } from '../../tools/tool';
import { isOverBudget, runTurn } from '../loop';
import { endTurn, type Ending, type Run } from '../run';
import { Pace } from './pace';

/** What the owner of a run provides for its subagents. */
export interface SubagentParts {
  /** Aborts when the user stops this one alone. */
  signalFor(id: string): AbortSignal;
  /** What a subagent is told of the date and the workspace. */
  context(): string;
  isDenied(path: string): boolean;
  /** The run of a subagent, or what stands in its way. */
  prepare(id: string, log: Log, signal: AbortSignal): Promise<Run | Ending>;
}

const STOPPED = 'The user stopped this subagent. Do not start it again unless they ask.';

/** The subagents of one turn. Each is a run of the same loop, on a log of its own. */
export class Subagents {
  readonly #pace = new Pace();
  #started = 0;

  constructor(
    private readonly parent: Run,
    private readonly parts: SubagentParts,
  ) {}

  /** Answers a `delegate` call, or goes on with one that was paused. */
  async answer(id: string, given: string, turnSignal: AbortSignal): Promise<ToolOutput> {
    const { parent } = this;
    const { delegate, web } = parent.policy();
    if (!delegate.enabled) throw new Error('Subagents are turned off by outrider.delegate.enabled.');
    if (!parent.log.subagents.has(id)) {
      const task = parent.log.redact(withFetchableUrls(given, parent.log.history.slots, web.followWorkspaceLinks));
      const kept = this.#lostAnswer(task);
      if (kept) return { ...kept, meta: 'answered earlier' };
      this.#start(id, task);
    }
    const log = parent.log.subagent(id);
    const alone = this.parts.signalFor(id);
    const signal = AbortSignal.any([turnSignal, alone]);
    const ending = await this.#pace.inTurn(signal, () => this.#run(id, log, signal));
    if (ending.resume === 'continue' && isOverBudget(parent) && !signal.aborted) {
      endTurn(log, { resume: 'continue' });
      return { content: '', files: [], paused: true };
    }
    endTurn(log, { notice: ending.notice && { ...ending.notice, remedy: undefined } });
    const answer = answerOf(log.entries);
    const why = ending.notice?.text ?? 'The subagent ended without a report.';
    const stopped = alone.aborted ? STOPPED : 'This subagent was stopped with its turn.';
    const findings = findingsOf(log.entries, signal.aborted ? stopped : why);
    if (this.#holdsDenied(findings))
      throw advising('The subagent read a file that is now protected.', 'Delegate again.');
    return answer ?? { ...findings, isError: true, reason: why, stopped: signal.aborted };
  }

  #start(id: string, text: string): void {
    const { subagents } = this.parent.policy().limits;
    if (this.#started >= subagents)
      throw advising(
        `A turn can have ${count(subagents, 'subagent')} (outrider.limits.subagents).`,
        'Do this yourself.',
      );
    this.#started++;
    const context = [{ type: 'text', text: this.parts.context() } as const];
    const log = this.parent.log.subagent(id);
    // What the host has refused the parent, it need not refuse again.
    for (const entry of this.parent.log.entries.filter(({ type }) => type === 'step-down')) log.append(entry);
    log.append({ type: 'user', at: Date.now(), text, context });
  }

  async #run(id: string, log: Log, signal: AbortSignal): Promise<Ending> {
    let ending: Ending;
    try {
      const run = await this.parts.prepare(id, log, signal);
      ending = 'api' in run ? await runTurn({ ...run, api: this.#pace.paced(run.api) }) : run;
    } catch (error) {
      ending = { notice: { level: 'error', text: `The subagent failed: ${errorText(error)}` } };
    }
    return signal.aborted ? { notice: { level: 'info', text: 'Stopped.' } } : ending;
  }

  /** The answer to this very task that a rollback took from the history. It has been paid for. */
  #lostAnswer(task: string): Answer | undefined {
    const { subagents, entries } = this.parent.log;
    const isLost = (id: string) => {
      const at = entries.findLastIndex((entry) => entry.type === 'result' && entry.id === id);
      return entries.slice(at).some((entry) => entry.type === 'rollback' && entry.from.entry <= at);
    };
    // The model is reminded of the task without its URLs.
    const gist = (text: string) => withoutHosts(text).replace(/\s/g, '');
    const same = [...subagents].filter(([id, log]) => gist(taskOf(log.entries)) === gist(task) && isLost(id));
    return same.map(([, log]) => answerOf(log.entries)).find((answer) => answer && !this.#holdsDenied(answer));
  }

  /** A file can be denied between a subagent's read of it and its answer. */
  #holdsDenied({ files }: Answer): boolean {
    return files.some(({ path }) => this.parts.isDenied(path));
  }
}
