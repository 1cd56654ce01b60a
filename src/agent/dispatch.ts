import { setMaxListeners } from 'node:events';
import { scriptOf, type ClientCall } from '../log/blocks';
import { perform, type Result } from './perform';
import type { TurnContext } from './run';
import { fitForScript, SCRIPT_ROUND_MS } from './script-calls';

/** A script can make thousands of calls in one round, and each holds a file or a process open. */
const AT_ONCE = 64;

/** Answers every open client call. A run of read-only calls goes at once; any other waits for those before it. */
export async function dispatch(turn: TurnContext): Promise<{ direct: boolean }> {
  const { log } = turn;
  const calls = log.history.openClientCalls();
  const tools = new Map(turn.tools.map((tool) => [tool.name, tool]));
  const deadline = Date.now() + SCRIPT_ROUND_MS;

  setMaxListeners(0, turn.signal);

  const answer = async (call: ClientCall) => {
    const tool = tools.get(call.name);
    const result: Result = scriptOf(call)
      ? fitForScript(log, await perform(turn, call, tool, deadline))
      : await perform(turn, call, tool);
    log.append({ type: 'result', id: call.id, ...result });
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
    if (scriptOf(call) || tools.get(call.name)?.readOnly) {
      reading.push(call);
      continue;
    }
    await together(reading);
    reading = [];
    await answer(call);
  }
  await together(reading);
  return { direct: calls.some((call) => !scriptOf(call)) };
}
