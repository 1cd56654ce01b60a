import type { Ending, Run } from '../../agent/run';
import type { Log } from '../../log/log';
import type { Remedy } from '../../log/notice';
import { refusal } from '../../policy/model-rules';
import type { Policy } from '../../policy/policy';
import type { BackgroundCommands } from '../../shell/background';
import type { Confinement } from '../../shell/confine/confinement';
import type { ChatFolder } from '../../store/chat-folder';
import { CommandTracker } from '../../undo/commands/command-tracker';
import { trackChange } from '../../undo/record';
import { readCatalog } from '../../workspace/instructions/catalog';
import type { ChatServices, SendingChat } from '../services';
import { overviewFor } from './overview';
import { addInstructionNotice } from './instruction-notice';
import { addPolicyNotices, hasShownHold } from './policy-notices';
import { withDelegation } from './prepare-subagent';
import { collectFiles } from './sandbox-files';
import type { Turn } from './turn';
import { addUpdates } from './updates';
import { withholdDenied } from './withhold';

interface RunningChat extends SendingChat {
  log: Log;
  folder: ChatFolder;
  services: ChatServices;
  background: BackgroundCommands;
  confinement: Confinement;
}

/** Gathers what a run needs, or says what stands in its way. `admitQueued` logs what the user has typed meanwhile. */
export async function prepareRun(chat: RunningChat, turn: Turn, admitQueued: () => void): Promise<Run | Ending> {
  const { services, log, folder } = chat;
  const { workspace } = services;
  if (hasShownHold(log, chat.policy)) services.sendAnyway?.();
  const api = await services.connect(chat);
  if ('level' in api) return { notice: api, resume: 'retry' };
  const { policy } = chat;
  addPolicyNotices(log, policy);
  const refused = refusal(policy, policy.model);
  if (refused !== undefined) {
    api.recordRefusal(policy.model, refused);
    return { notice: { level: 'error', text: refused, remedy: remedyFor(policy) }, resume: 'retry' };
  }
  withholdDenied(log, policy, workspace.roots());
  const { signal } = turn;
  const [model, tools, overview] = await Promise.all([
    api.model(policy.model, signal),
    services.tools(policy, signal, chat),
    overviewFor({ log, policy, workspace }, signal),
  ]);
  const instructions = await readCatalog(workspace, policy);
  addInstructionNotice(log, instructions);
  if (signal.aborted) return {};
  const undoParts = { workspace, folder, log };
  const commands = new CommandTracker({
    ...undoParts,
    signal,
    policy: () => chat.policy,
    hasBackgroundCommands: () => chat.background.list().length > 0,
  });
  let explained = policy;
  const run: Run = {
    api,
    log,
    model,
    tools,
    workspace,
    instructions,
    overview,
    signal,
    budget: { spent: () => log.spending.turn.dollars },
    background: chat.background,
    confinement: chat.confinement,
    policy: () => chat.policy,
    emit: turn.emit,
    ask: turn.ask,
    hooks: {
      beforeRequest() {
        // A change that permits more, such as a raised limit, does not stop the turn.
        if (chat.policy !== explained) addPolicyNotices(log, (explained = chat.policy));
        admitQueued();
        return addUpdates({ log, policy: chat.policy, workspace });
      },
      afterResponse: (response) => collectFiles(chat, api.files, response, signal),
      async beforeEffect(effect) {
        if (effect.kind === 'command') return commands.begin();
        await commands.catchUp();
        return effect.kind === 'edit' ? trackChange(undoParts, effect.paths) : undefined;
      },
      beforeEnd: () => commands.finish(),
    },
  };
  return withDelegation(run, chat, turn);
}

function remedyFor({ blocked }: Policy): Remedy {
  if (!blocked) return 'selectModel';
  return blocked.kind === 'http-consent' ? 'allowHttp' : 'showPolicy';
}
