import { mapStrings } from '../base/map-strings';
import type { Setup } from '../log/entry';
import { settle } from '../log/history/open-calls';
import { sameSetup } from '../log/history/setup';
import { declareTools } from './declare';
import type { TurnContext } from './run';
import { systemPrompt } from './system-prompt';

/** Brings the log's setup in line with the model and the policy. Returns whether it had to change. */
export function chooseSetup(turn: TurnContext): boolean {
  const { log, model } = turn;
  const policy = turn.policy();
  const tools = turn.tools.filter(({ name }) => !turn.rejectedTools.has(name));
  const setup: Setup = {
    type: 'setup',
    model: model.id,
    contextWindow: model.contextWindow,
    system: log.clean(systemPrompt(turn.instructions)),
    files: turn.instructions.map(({ path }) => ({ path })),
    tools: mapStrings(declareTools(tools, log.history, policy, model), (text) => log.clean(text)),
    zeroDataRetention: policy.zeroDataRetention,
  };
  const changed = !sameSetup(log.history.setup, setup);
  if (changed) {
    // A call that is pending under the old setup must never run under the new one.
    settle(log);
    log.append(setup);
  }
  if (log.history.hasUploads && !setup.tools.some(({ type }) => type?.startsWith('code_execution_'))) {
    log.append({ type: 'digest', of: 'files' });
  }
  return changed;
}

/** Chooses the setup, and leaves the history ready to be sent. */
export function applySetup(turn: TurnContext): void {
  const { log } = turn;
  const changed = chooseSetup(turn);
  // Only a paused turn may be sent with the model's own words last.
  const last = log.history.slots.at(-1);
  const entry = last && log.entries[last.position.entry];
  const paused = !changed && (log.history.pending || (entry?.type === 'response' && entry.stopReason === 'pause_turn'));
  if (last?.role === 'assistant' && !paused)
    log.append({ type: 'note', text: '[Outrider] Go on from where you stopped.' });
}
