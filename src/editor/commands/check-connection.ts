import { loadApi } from '../../api/load';
import type { App } from '../app';
import { withProgress } from '../dialogs';

export async function checkConnection({ connect, current: { chat }, reports }: App): Promise<void> {
  const connection = await connect({ policy: () => chat.policy, identity: () => ({}) });
  if ('level' in connection) throw new Error(connection.text);
  const { checkConnection: check } = await loadApi();
  const findings = await withProgress('Checking the connection', async (_, signal) => {
    const found = await check(connection, signal);
    return signal.aborted ? undefined : found;
  });
  const lines = findings?.map(({ name, state, detail }) => `- ${name}: ${state}.${detail ? ` ${detail}` : ''}`);
  if (lines)
    await reports.show('Outrider Connection.md', {
      text: () => `# Connection to ${connection.baseUrl}\n\n${lines.join('\n')}\n`,
    });
}
