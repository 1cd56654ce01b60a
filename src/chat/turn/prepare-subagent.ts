import type { Ending, Run } from '../../agent/run';
import { delegate } from '../../agent/subagents/delegate';
import { Subagents, type SubagentParts } from '../../agent/subagents/subagents';
import type { Log } from '../../log/log';
import { withoutUrls } from '../../log/redact';
import { refusal } from '../../policy/model-rules';
import type { Policy } from '../../policy/policy';
import type { ChatFolder } from '../../store/chat-folder';
import { describeEnvironment } from '../../workspace/environment';
import type { ChatServices, SendingChat } from '../services';
import { collectFiles } from './sandbox-files';
import type { Turn } from './turn';
import { isDeniedNow, withholdDenied } from './withhold';

/** All that a subagent can do on the user's machine. */
const READING_TOOLS = new Set([
  'read_file',
  'read_more',
  'list_files',
  'search_files',
  'get_diagnostics',
  'find_symbol',
  'find_references',
  'use_skill',
]);

interface ParentChat extends SendingChat {
  log: Log;
  folder: ChatFolder;
  services: ChatServices;
}

export const allowsSubagents = (policy: Policy) => policy.delegate.enabled && policy.limits.subagents > 0;

/** Gives a run the `delegate` tool, if the policy allows subagents. */
export function withDelegation(run: Run, chat: ParentChat, turn: Turn): Run {
  // While the history holds a subagent's answer, web fetch has to name this tool, to take no URLs from it.
  if (!allowsSubagents(chat.policy) && chat.log.subagents.size === 0) return run;
  return { ...run, tools: [...run.tools, delegate(new Subagents(run, subagentParts(chat, turn, run)))] };
}

/** A subagent shares its parent's policy, ledger and budget. */
function subagentParts(chat: ParentChat, turn: Turn, parent: Run): SubagentParts {
  const { services, folder } = chat;
  const { workspace } = services;

  async function prepare(id: string, log: Log, signal: AbortSignal): Promise<Run | Ending> {
    if (signal.aborted) return {};
    const api = await services.connect({
      folder,
      log: chat.log,
      subagent: id,
      get policy() {
        return chat.policy;
      },
    });
    if ('level' in api) return { notice: api };
    const modelId = chat.policy.delegate.model ?? parent.model.id;
    const refused = refusal(chat.policy, modelId);
    if (refused !== undefined) {
      api.recordRefusal(modelId, refused);
      return { notice: { level: 'error', text: `${refused} Subagents use outrider.delegate.model.` } };
    }
    withholdDenied(log, chat.policy, workspace.roots());
    return {
      ...parent,
      isSubagent: true,
      api,
      log,
      signal,
      model: modelId === parent.model.id ? parent.model : await api.model(modelId, signal),
      tools: parent.tools.filter(({ name }) => READING_TOOLS.has(name)),
      emit: (event) => turn.emit({ type: 'subagent', id, event }),
      ask: () => Promise.resolve({ allow: false }),
      hooks: {
        afterResponse: (response) => collectFiles({ log, folder, policy: chat.policy }, api.files, response, signal),
      },
    };
  }

  const date = () => new Date().toLocaleDateString('sv-SE');
  return {
    prepare,
    isDenied: (path) => isDeniedNow(path, chat.policy, workspace.roots()),
    signalFor: (id) => turn.subagentSignal(id),
    context: () => withoutUrls(`<context>\nDate: ${date()}\n${describeEnvironment(workspace)}\n</context>`),
  };
}
