import { settle } from '../log/history/open-calls';
import { compact } from './compact';
import type { Ending, TurnContext } from './run';
import { chooseSetup } from './setup';

/** Compact Chat: a turn that does nothing else. */
export async function compactOnRequest(turn: TurnContext): Promise<Ending> {
  settle(turn.log);
  chooseSetup(turn);
  const fault = await compact(turn);
  return fault
    ? { notice: { level: 'error', text: `The chat was not compacted, and nothing was dropped. ${fault.text}` } }
    : {};
}
