import { setMaxListeners } from 'node:events';
import { scriptOf, type ClientCall } from '../../log/blocks';
import { filesOfFailure } from './failure-files';
import { withInstructions } from '../prompt/instructions';
import { perform, type Performed } from './perform';
import type { Run } from '../run';
import { fitForScript, SCRIPT_ROUND_MS } from './script-calls';
import { StepBudget } from './step-budget';

/** A script can make thousands of calls in one round, and each holds a file or a process open. */
const AT_ONCE = 64;

/** Answers every open client call. A run of read-only calls goes at once; any other waits for those before it. */
export async function dispatch(run: Run): Promise<void> {
  const { log } = run;
  const calls = log.history.openClientCalls();
  const tools = new Map(run.tools.map((tool) => [tool.name, tool]));
  const isReading = (call: ClientCall) => scriptOf(call) !== undefined || tools.get(call.name)?.readOnly === true;
  const deadline = Date.now() + SCRIPT_ROUND_MS;

  setMaxListeners(0, run.signal);

  // A change must rest on what the model had seen when it made the call, and not on a read in the same response.
  const known = new Map(calls.every(isReading) ? [] : log.history.seen);

  const round = { denied: false };
  const budget = new StepBudget(run);
  const answer = async (call: ClientCall) => {
    const tool = tools.get(call.name);
    const seen = isReading(call) ? log.history.seen : known;
    const { applying = [], ...result }: Performed = scriptOf(call)
      ? fitForScript(log, await perform(run, { call, tool, seen, round, deadline }))
      : budget.fit(call.id, await perform(run, { call, tool, seen, round }), isReading(call));
    if (result.paused) return;
    if (result.outcome === 'failed') result.files ??= await filesOfFailure(run, call);
    log.append(withInstructions(log, { type: 'result', id: call.id, ...result }, applying));
    if (seen === known) for (const { path, hash } of result.files ?? []) if (hash) known.set(path, hash);
  };
  const together = async (group: ClientCall[]) => {
    const waiting = group.values();
    const work = async () => {
      for (const call of waiting) await answer(call);
    };
    await Promise.all(group.slice(0, AT_ONCE).map(work));
  };

  let reading: ClientCall[] = [];
  for (const call of calls) {
    if (isReading(call)) {
      reading.push(call);
      continue;
    }
    await together(reading);
    reading = [];
    await answer(call);
  }
  await together(reading);
}
