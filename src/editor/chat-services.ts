import type * as vscode from 'vscode';
import { loadApi } from '../api/load';
import type { ChatServices } from '../chat/services';
import { loadTurnCode } from '../chat/turn/load';
import type { Tool } from '../tools/tool';
import type { Workspace } from '../workspace/workspace';
import type { ApiKeys } from './api-keys';
import type { Connector } from './connect';
import type { McpServers } from './mcp';
import type { PolicySource } from './policy/policy-source';

export function chatServices(
  parts: {
    workspace: Workspace;
    policies: PolicySource;
    keys: ApiKeys;
    connect: Connector;
    mcp: McpServers;
    ledger: ChatServices['ledger'];
    storage: vscode.Uri;
  },
  output: vscode.LogOutputChannel,
): ChatServices {
  const { workspace } = parts;
  let builtIn: Tool[] | undefined;
  return {
    policy: (chat) => parts.policies.resolve(chat),
    sendAnyway: () => parts.policies.sendAnyway(),
    secrets: parts.keys.known,
    async tools(policy, signal, chat) {
      const { builtInTools } = await loadTurnCode();
      builtIn ??= builtInTools(workspace);
      return [...builtIn, ...(await parts.mcp.tools(policy, signal, chat))];
    },
    workspace,
    // The folder above `User` also holds the editor's cookies, logs and unsaved files.
    editorStorage: [parts.storage.fsPath.replace(/\/User\/(profiles\/[^/]+\/)?globalStorage\/[^/]+$/, '')],
    ledger: parts.ledger,
    logError: (error) => output.error(error instanceof Error ? error : String(error)),
    async connect(chat) {
      const connection = await parts.connect({
        policy: () => chat.policy,
        identity: () => ({ chat: chat.folder.id, entries: chat.log.entries.length, subagent: chat.subagent }),
      });
      return 'level' in connection ? connection : (await loadApi()).createApi(connection);
    },
  };
}
