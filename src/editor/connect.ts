import type * as vscode from 'vscode';
import type { Connection } from '../api/client';
import type { Api } from '../api/types';
import type { ChatServices, SendingChat } from '../chat/services';
import type { Notice } from '../log/notice';
import { hostOf } from '../policy/hosts/hosts';
import type { Policy } from '../policy/policy';
import type { Ledger, LedgerRequest } from '../store/ledger';
import type { ApiKeys } from './api-keys';
import type { PolicySource } from './policy/policy-source';
import { askWorkspaceId } from './workspace-id';

/** Whoever sends: a chat or a batch job. Both of these are asked anew for every request. */
export interface Sender {
  policy(): Policy;
  identity(): Pick<LedgerRequest, 'chat' | 'entries' | 'subagent' | 'job'>;
}

export type Connector = (sender: Sender) => Promise<Connection | Notice>;

export function connector(
  parts: { policies: PolicySource; keys: ApiKeys; ledger: Ledger; storage: vscode.Memento },
  output: vscode.LogOutputChannel,
): Connector {
  return async (sender) => {
    await parts.policies.readFiles();
    const policy = sender.policy();
    const { baseUrl } = policy;
    const access = await parts.keys.access(policy);
    if (!access) return noAccess(policy);
    // A blocked policy sends nothing, so there is no reason to ask for a secret.
    const headers = policy.blocked ? {} : await parts.keys.fillHeaders(policy, access.key);
    if (typeof headers === 'string') {
      const header = Object.keys(policy.headers).find((name) => policy.headers[name]?.includes(`{${headers}}`)) ?? '';
      const text = `Nothing was sent: the header "${header}" in outrider.headers needs \${${headers}}, which was not entered. Try again to be asked for it.`;
      return { level: 'error', text, remedy: 'openSettings' };
    }
    return {
      ...access,
      headers,
      secrets: parts.keys.known,
      baseUrl,
      policy: () => sender.policy(),
      modelStore: parts.storage,
      async askWorkspace(signal) {
        const answered = await askWorkspaceId(signal);
        await parts.policies.readFiles();
        return answered;
      },
      report(request) {
        const name = `${request.method} ${request.host}${request.endpoint}`;
        const answered = parts.ledger.record({ ...sender.identity(), ...request });
        if (request.refusal !== undefined) output.warn(`${name} was refused: ${request.refusal}`);
        return (answer) => {
          answered(answer);
          output.info(`${name}: ${answer.status ?? answer.notSent ?? 'no answer'} ${answer.requestId ?? ''}`);
        };
      },
    };
  };
}

function noAccess({ cloud, blocked }: Policy): Notice {
  if (cloud.provider === 'anthropic')
    return { level: 'error', text: 'Outrider needs an API key. Run "Outrider: Set API Key".', remedy: 'setApiKey' };
  const text = `Outrider needs a key or a sign-in for ${hostOf(cloud).title}. Run "Outrider: Choose Provider".`;
  return { level: 'error', text: blocked?.reason ?? text, remedy: 'chooseProvider' };
}

/** The API for a command, which has no chat to put a notice in. */
export async function apiFor(services: ChatServices, chat: SendingChat): Promise<Api> {
  const api = await services.connect(chat);
  if ('level' in api) throw new Error(api.text);
  return api;
}
