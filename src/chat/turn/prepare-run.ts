import type { Ending, TurnContext } from '../../agent/run';
import { errorText } from '../../base/errors';
import type { Log } from '../../log/log';
import { unavailable } from '../../policy/features';
import { refusal } from '../../policy/model-rules';
import { isDeniedPath } from '../../policy/permissions/decide';
import type { ChatFolder } from '../../store/chat-folder';
import { trackChange } from '../../undo/undo';
import { rootInstructions } from '../../workspace/instructions';
import type { ChatServices, SendingChat } from '../services';
import { addPolicyNotices } from './policy-notices';
import { collectFiles } from './sandbox-files';
import { withholdDenied } from './withhold';

type ChatSide = Omit<TurnContext, 'api' | 'model' | 'tools' | 'instructions' | 'track' | 'collectFiles'>;

/** Gathers what a turn needs and runs it. It never throws: whatever goes wrong becomes the turn's ending. */
export async function playTurn(
  services: ChatServices,
  chat: SendingChat & { log: Log; folder: ChatFolder },
  side: ChatSide,
  job: (turn: TurnContext) => Promise<Ending>,
): Promise<Ending> {
  try {
    const api = await services.connect(chat);
    if ('level' in api) return { notice: api, resume: 'retry' };
    const { policy } = chat;
    addPolicyNotices(side.log, policy);
    const refused = refusal(policy, policy.model);
    if (refused !== undefined) {
      api.recordRefusal(policy.model, refused);
      const remedy =
        policy.blocked?.kind === 'http-consent' ? 'allowHttp' : policy.blocked ? 'showPolicy' : 'selectModel';
      return { notice: { level: 'error', text: refused, remedy }, resume: 'retry' };
    }
    withholdDenied(chat.log, policy, services.workspace.roots());
    const { signal } = side;
    const [model, tools] = await Promise.all([api.model(policy.model, signal), services.tools(policy, signal)]);
    const instructions = unavailable('instructionFiles', policy)
      ? []
      : await rootInstructions(services.workspace, (path) => isDeniedPath(path, policy));
    if (signal.aborted) return {};
    return await job({
      ...side,
      api,
      model,
      tools,
      instructions,
      track: (paths) => trackChange({ workspace: services.workspace, folder: chat.folder, log: chat.log }, paths),
      collectFiles: (response) => collectFiles(chat, api.files, response, signal),
    });
  } catch (error) {
    services.logError(error);
    const text = `Outrider ran into an error of its own: ${errorText(error)}`;
    return { notice: { level: 'error', text, remedy: 'showLog' } };
  }
}
