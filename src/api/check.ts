import type Anthropic from '@anthropic-ai/sdk';
import type { Params, ToolDeclaration } from '../conversation/blocks';
import { unavailable } from '../policy/features';
import { modelProfile } from '../policy/model';
import type { Policy } from '../policy/policy';
import { sandboxTools, serverTools, webTools } from '../policy/server-tools';
import { callApi, type Connection } from './client';
import type { Fault } from './types';

export interface Finding {
  name: string;
  state: 'works' | 'fails' | 'not tried';
  /** The cause, and the setting to change. */
  detail?: string;
}

const TIMEOUT_MS = 20_000;

/** Tries each part of the API that Outrider uses, with the smallest request that shows whether it works. */
export async function checkConnection(connection: Connection, signal: AbortSignal): Promise<Finding[]> {
  const policy = connection.policy();
  const options = { signal, timeout: TIMEOUT_MS };
  const findings: Finding[] = [];
  const note = (name: string, fault: Fault | undefined, advice = '') => {
    findings.push(
      fault ? { name, state: 'fails', detail: `${fault.text} ${advice}`.trim() } : { name, state: 'works' },
    );
  };
  const skip = (name: string, detail: string) => findings.push({ name, state: 'not tried', detail });
  const send = async (tools: ToolDeclaration[]) => {
    const offered = tools.length > 0 && { tools, tool_choice: { type: 'none' } as const };
    const params: Params = {
      model: policy.model,
      max_tokens: 16,
      messages: [{ role: 'user', content: 'Say OK.' }],
      ...offered,
    };
    return (
      await callApi(connection, [params], (client) => client.beta.messages.stream(params, options).finalMessage())
    ).fault;
  };

  const info = await callApi(connection, [], (client) => client.beta.models.retrieve(policy.model, {}, options));
  const model = modelProfile(policy.model, info.fault ? undefined : info.value, policy.modelAliases);
  const basic = await send([]);
  note(
    `Messages, with ${policy.model}`,
    basic,
    basic?.status === 401 ? 'If a gateway wants the key in another header, set outrider.headers.' : '',
  );
  if (basic) return findings;
  note(
    'Models',
    (await callApi(connection, [], (client) => client.beta.models.list({ limit: 1 }, options))).fault,
    'Chats work without it. If a gateway renames models, say which is which in outrider.modelAliases.',
  );

  const web = webTools(policy, model);
  const sandbox = sandboxTools(policy, model);
  const search = serverTools(policy, model).slice(web.length + sandbox.length);
  const webFault = web.length > 0 ? await send(web) : undefined;
  const older: Policy = { ...policy, web: { ...policy.web, toolVersion: 'basic', dynamicFiltering: false } };
  const olderWorks = webFault && !(await send(webTools(older, model)));
  if (web.length === 0) skip('Web search and fetch', 'The policy turns them off.');
  else
    note(
      'Web search and fetch',
      webFault,
      olderWorks
        ? 'Set outrider.web.toolVersion to "basic", which works.'
        : 'Turn off outrider.web.search and outrider.web.fetch.',
    );
  if (sandbox.length === 0) skip('Sandbox', unavailable('sandbox', policy) ?? 'This model has none.');
  else note('Sandbox', await send(sandbox), 'Turn off outrider.sandbox.enabled.');
  if (search.length === 0) skip('Tool search', 'It is off, or this model lacks it.');
  else note('Tool search', await send(search), 'Set outrider.toolSearch to "off".');

  const listings: [string, string | undefined, (client: Anthropic) => Promise<unknown>, string][] = [
    [
      'Files',
      unavailable('fileUpload', policy),
      (client) => client.files.list({ limit: 1 }, options),
      'Analyze in Sandbox needs it.',
    ],
    [
      'Batches',
      unavailable('batches', policy),
      (client) => client.messages.batches.list({ limit: 1 }, options),
      'Run Batch needs it.',
    ],
  ];
  for (const [name, reason, list, advice] of listings) {
    if (reason === undefined) note(name, (await callApi(connection, [], list)).fault, advice);
    else skip(name, reason);
  }
  return findings;
}
