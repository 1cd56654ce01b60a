import type * as vscode from 'vscode';
import { loadApi } from '../api/load';
import type { ChatServices } from '../chat/services';
import { builtInTools } from '../tools';
import type { Tool } from '../tools/tool';
import type { App } from './app';
import { createWorkspace } from './workspace';

export function chatServices(
  parts: Pick<App, 'context' | 'policies' | 'keys' | 'connect' | 'mcp'>,
  output: vscode.LogOutputChannel,
): ChatServices {
  const workspace = createWorkspace(parts.context.extensionPath);
  parts.context.subscriptions.push(workspace);
  let tools: Tool[] | undefined;
  return {
    policy: (chat) => parts.policies.resolve(chat),
    secrets: parts.keys.known,
    async tools(policy, signal) {
      tools ??= builtInTools(workspace);
      return [...tools, ...(await parts.mcp.tools(policy, signal))];
    },
    workspace,
    logError: (error) => output.error(error instanceof Error ? error : String(error)),
    async connect(chat) {
      const connection = await parts.connect({
        policy: () => chat.policy,
        identity: () => ({ chat: chat.folder.id, entries: chat.log.entries.length }),
      });
      return 'level' in connection ? connection : (await loadApi()).createApi(connection);
    },
  };
}
