import { loadApi } from '../../api/load';
import type { Chat } from '../../chat/chat';
import { loadTurnCode } from '../../chat/turn/load';
import { redactProse } from '../../log/redact';
import type { Connector } from '../connect';
import { withProgress } from '../dialogs';
import type { Reports } from '../reports';

export async function checkConnection(chat: Chat, connect: Connector, reports: Reports): Promise<void> {
  const connection = await connect({ policy: () => chat.policy, identity: () => ({}) });
  if ('level' in connection) throw new Error(connection.text);
  const { checkConnection: check } = await loadApi();
  const { firstTools } = await loadTurnCode();
  const findings = await withProgress('Checking the connection', async (_, signal) => {
    const { policy, services, log } = chat;
    const tools = await services.tools(policy, signal);
    const found = await check(connection, signal, (model) => redactProse(firstTools(tools, policy, model), log.redact));
    return signal.aborted ? undefined : found;
  });
  const lines = findings?.map(({ name, state, detail }) => `- ${name}: ${state}.${detail ? ` ${detail}` : ''}`);
  if (lines)
    await reports.show('Outrider Connection.md', {
      text: () => `# Connection to ${connection.baseUrl}\n\n${lines.join('\n')}\n`,
    });
}
