import { runTurn } from '../agent/loop';
import type { Ending, TurnContext } from '../agent/turn-context';
import { errorText } from '../conversation/text';
import { refusal } from '../policy/model';
import { addPolicyNotices } from './policy-notices';
import type { ChatServices, SendingChat } from './services';

type ChatSide = Omit<TurnContext, 'api' | 'model' | 'tools'>;

/** Gathers what a turn needs and runs it. It never throws: whatever goes wrong becomes the turn's ending. */
export async function playTurn(services: ChatServices, chat: SendingChat, side: ChatSide): Promise<Ending> {
  try {
    const api = await services.connect(chat);
    if ('level' in api) return { notice: api, resume: 'retry' };
    const { policy } = chat;
    addPolicyNotices(side.log, policy);
    const refused = refusal(policy, policy.model);
    if (refused !== undefined) {
      api.recordRefusal(policy.model, refused);
      const remedy = policy.blocked?.kind === 'http-consent' ? 'allowHttp' : 'showPolicy';
      return { notice: { level: 'error', text: refused, remedy }, resume: 'retry' };
    }
    const model = await api.model(policy.model, side.signal);
    return side.signal.aborted ? {} : await runTurn({ ...side, api, model, tools: services.tools() });
  } catch (error) {
    services.logError(error);
    const text = `Outrider ran into an error of its own: ${errorText(error)}`;
    return { notice: { level: 'error', text, remedy: 'showLog' } };
  }
}
