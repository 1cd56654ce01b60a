import type * as vscode from 'vscode';
import type { ChatServices } from '../chat/services';
import { builtInTools } from '../tools';
import { describeEnvironment } from '../workspace/environment';
import type { App } from './app';
import { connector } from './connect';
import { createWorkspace } from './workspace';

export function chatServices(
  parts: Pick<App, 'context' | 'policies' | 'keys' | 'ledger'>,
  output: vscode.LogOutputChannel,
): ChatServices {
  const workspace = createWorkspace(parts.context.extensionPath);
  parts.context.subscriptions.push(workspace);
  const tools = builtInTools(workspace);
  const connect = connector(parts, output);
  return {
    policy: (chat) => parts.policies.resolve(chat),
    secrets: parts.keys.known,
    tools: () => tools,
    environment: () => describeEnvironment(workspace),
    logError: (error) => output.error(error instanceof Error ? error : String(error)),
    async connect(chat) {
      const connection = await connect({
        policy: () => chat.policy,
        identity: () => ({ chat: chat.id, entries: chat.log.entries.length }),
      });
      return 'level' in connection ? connection : (await import('../api')).createApi(connection);
    },
  };
}
