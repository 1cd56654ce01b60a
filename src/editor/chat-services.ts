import type * as vscode from 'vscode';
import type { ChatServices } from '../chat/services';
import { builtInTools } from '../tools';
import { describeEnvironment } from '../workspace/environment';
import { readApiKey } from './api-key';
import type { PolicySource } from './policy-source';
import { createWorkspace } from './workspace';

export function chatServices(
  context: vscode.ExtensionContext,
  policies: PolicySource,
  output: vscode.LogOutputChannel,
): ChatServices {
  const workspace = createWorkspace(context.extensionPath);
  context.subscriptions.push(workspace);
  const tools = builtInTools(workspace);
  return {
    policy: (chat) => policies.resolve(chat),
    tools: () => tools,
    environment: () => describeEnvironment(workspace),
    logError: (error) => output.error(error instanceof Error ? error : String(error)),
    async connect(chat) {
      const { baseUrl } = chat.policy;
      const key = await readApiKey(context.secrets, baseUrl);
      if (key === undefined) {
        return { level: 'error', text: 'Outrider needs an Anthropic API key to send this.', remedy: 'setApiKey' };
      }
      const { createApi } = await import('../api');
      return createApi({
        key,
        baseUrl,
        policy: () => chat.policy,
        report({ method, url, status, requestId, refusal }) {
          output.info(`${method} ${url}: ${refusal ?? status ?? 'no answer'} ${requestId ?? ''}`);
        },
      });
    },
  };
}
