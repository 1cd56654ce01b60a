import { runTurn } from '../agent/loop';
import type { Ending, TurnContext } from '../agent/turn-context';
import { errorText } from '../conversation/text';
import { refusal } from '../policy/model';
import type { ChatServices } from './services';

type ChatSide = Omit<TurnContext, 'api' | 'model' | 'tools'>;

/** Gathers what a turn needs and runs it. It never throws: whatever goes wrong becomes the turn's ending. */
export async function playTurn(services: ChatServices, chat: Parameters<ChatServices['connect']>[0], side: ChatSide) {
  try {
    return await connectAndRun(services, chat, side);
  } catch (error) {
    services.logError(error);
    const text = `Outrider ran into an error of its own: ${errorText(error)}`;
    return { notice: { level: 'error', text, remedy: 'showLog' } } satisfies Ending;
  }
}

async function connectAndRun(...[services, chat, side]: Parameters<typeof playTurn>): Promise<Ending> {
  const api = await services.connect(chat);
  if ('level' in api) return { notice: api, resume: 'retry' };
  const refused = refusal(chat.policy, chat.policy.model);
  if (refused !== undefined) {
    return { notice: { level: 'error', text: refused, remedy: 'openSettings' }, resume: 'retry' };
  }
  const model = await api.model(chat.policy.model, side.signal);
  return side.signal.aborted ? {} : runTurn({ ...side, api, model, tools: services.tools() });
}
