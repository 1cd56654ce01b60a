import type { ToolDeclaration } from '../conversation/blocks';
import type { Setup } from '../conversation/entry';
import { settle } from '../conversation/settle';
import { sameSetup } from '../conversation/setup';
import { serverTools } from '../policy/server-tools';
import type { Tool } from '../tools/tool';
import { SYSTEM_PROMPT } from './system-prompt';
import type { TurnContext } from './turn-context';

/** Brings the log's setup in line with the model and the policy, and leaves the history ready to be sent. */
export function applySetup(turn: TurnContext): void {
  const { log, model } = turn;
  const policy = turn.policy();
  const setup: Setup = {
    type: 'setup',
    model: model.id,
    system: SYSTEM_PROMPT,
    tools: [...turn.tools.map(declare), ...serverTools(policy, model)],
    zeroDataRetention: policy.zeroDataRetention,
  };
  const changed = !sameSetup(log.history.setup, setup);
  if (changed) {
    // A call that is pending under the old setup must never run under the new one.
    settle(log);
    log.append(setup);
  }
  // Only a paused turn may be sent with the model's own words last.
  const last = log.history.slots.at(-1);
  const entry = last && log.entries[last.position.entry];
  const paused = !changed && (log.history.pending || (entry?.type === 'response' && entry.stopReason === 'pause_turn'));
  if (last?.role === 'assistant' && !paused)
    log.append({ type: 'note', text: '[Outrider] Go on from where you stopped.' });
}

function declare(tool: Tool): ToolDeclaration {
  return { name: tool.name, description: tool.description, input_schema: tool.inputSchema };
}
