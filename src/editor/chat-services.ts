import type * as vscode from 'vscode';
import type { ChatServices } from '../chat/services';
import { builtInTools } from '../tools';
import type { App } from './app';
import { createWorkspace } from './workspace';

export function chatServices(
  parts: Pick<App, 'context' | 'policies' | 'keys' | 'connect' | 'mcp'>,
  output: vscode.LogOutputChannel,
): ChatServices {
  const workspace = createWorkspace(parts.context.extensionPath);
  parts.context.subscriptions.push(workspace);
  const tools = builtInTools(workspace);
  return {
    policy: (chat) => parts.policies.resolve(chat),
    secrets: parts.keys.known,
    tools: async (policy, signal) => [...tools, ...(await parts.mcp.tools(policy, signal))],
    workspace,
    logError: (error) => output.error(error instanceof Error ? error : String(error)),
    async connect(chat) {
      const connection = await parts.connect({
        policy: () => chat.policy,
        identity: () => ({ chat: chat.id, entries: chat.log.entries.length }),
      });
      return 'level' in connection ? connection : (await import('../api')).createApi(connection);
    },
  };
}
