import { sha256 } from '../../base/hash';
import type { Setup } from '../../log/entry';
import { keepsPrefix, sameSetup } from '../../log/history/setup';
import type { Log } from '../../log/log';
import { redactProse } from '../../log/redact';
import type { Tool } from '../../tools/tool';
import { declareTools } from './declare';
import { promptInstructions } from './instructions';
import type { Run } from '../run';
import { serverInstructions } from './server-instructions';
import { systemPrompt } from './system-prompt';
import { describeTools, namedBy, noteUnnamedTools, type Named } from './tools-in-prompt';

/** Brings the log's setup in line with the model and the policy. Returns whether it had to change. */
export function chooseSetup(run: Run): boolean {
  const { log, model } = run;
  const policy = run.policy();
  const tools = run.tools.filter((tool) => !isRejected(log, tool));
  const declared = redactProse(declareTools(tools, log.history, policy, model), log.redact);
  const given = promptInstructions(run);
  const naming = (named: Named): Setup & Named => ({
    type: 'setup',
    model: model.id,
    ...(policy.cloud.provider !== 'anthropic' && { provider: policy.cloud.provider }),
    contextWindow: model.contextWindow,
    system: log.redact(
      systemPrompt(
        run.isSubagent ? 'subagent' : 'agent',
        given.instructionText,
        [...describeTools(declared, named), ...serverInstructions(tools, named.servers).inPrompt],
        run.overview?.text,
      ),
    ),
    ...given,
    overview: run.overview,
    ...named,
    tools: declared,
    zeroDataRetention: policy.zeroDataRetention,
  });
  // A deferred tool that comes later is named in a note, since a new system prompt would cost the cache and the thinking.
  const previous = log.history.setup;
  const asBefore = naming({ servers: previous?.servers ?? [], deferred: previous?.deferred ?? [] });
  const keeps = previous !== undefined && keepsPrefix(previous, asBefore);
  const present = namedBy(declared);
  const setup = keeps ? asBefore : naming(present);
  const changed = !sameSetup(previous, setup);
  // This closes any call that is pending under the old setup, which must never run under the new one.
  if (changed) log.append(setup);
  if (log.history.open.size === 0) noteUnnamedTools(log, tools, setup, present);
  if (log.history.hasUploads && !setup.tools.some(({ type }) => type?.startsWith('code_execution_'))) {
    log.append({ type: 'digest', of: 'files' });
  }
  return changed;
}

/** Chooses the setup, and leaves the history ready to be sent. */
export function applySetup(run: Run): void {
  const { log } = run;
  const changed = chooseSetup(run);
  // Only a paused turn may be sent with the model's own words last.
  const last = log.history.slots.at(-1);
  const entry = last && log.entries[last.position.entry];
  const paused =
    !changed && (log.history.open.size > 0 || (entry?.type === 'response' && entry.stopReason === 'pause_turn'));
  if (last?.role === 'assistant' && !paused)
    log.append({ type: 'note', text: '[Outrider] Go on from where you stopped.' });
}

export const schemaHash = (tool: Tool): string => sha256(JSON.stringify(tool.inputSchema));

export function isRejected({ history }: Log, tool: Tool): boolean {
  return history.rejectedTools.has(tool.name) && history.rejectedTools.get(tool.name) === schemaHash(tool);
}
