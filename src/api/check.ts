import type Anthropic from '@anthropic-ai/sdk';
import type { Params, ToolDeclaration } from '../log/blocks';
import { modelProfile, type ModelProfile } from '../models/profile';
import { reasoning } from '../models/reasoning';
import { unavailable } from '../policy/features';
import { notOffered } from '../policy/hosts/hosts';
import type { Policy } from '../policy/policy';
import { sandboxTools, serverTools, webTools } from '../policy/server-tools';
import { callApi, type Connection } from './client';
import { streamMessage } from './messages';
import { SILENCE } from './faults/silence';
import type { Fault } from './types';

export interface Finding {
  name: string;
  state: 'works' | 'fails' | 'not tried';
  /** The cause, and the setting to change. */
  detail?: string;
}

type Listing = (client: Anthropic) => { asResponse(): Promise<Response> };

const TIMEOUT_MS = 20_000;
/** The least that leaves room for a budget of thinking. */
const THINKING_TOKENS = 2048;

/** Tries each part of the API that Outrider uses, with the smallest request that shows whether it works. */
export async function checkConnection(
  given: Connection,
  signal: AbortSignal,
  chatTools?: (model: ModelProfile) => ToolDeclaration[],
): Promise<Finding[]> {
  const connection = { ...given, silence: { ...SILENCE, deadMs: TIMEOUT_MS, stuckMs: TIMEOUT_MS } };
  const policy = connection.policy();
  const options = { signal, timeout: TIMEOUT_MS };
  const findings: Finding[] = [];
  const note = (name: string, fault: Fault | undefined, advice = '') => {
    // An overload or a rate limit says nothing about the part that was tried.
    const isBusy = fault?.kind === 'transient' && fault.remedy === undefined && fault.status !== 500;
    const detail = `${fault?.text ?? ''} ${isBusy ? 'This may pass, so check again later.' : advice}`.trim();
    findings.push(fault ? { name, state: 'fails', detail } : { name, state: 'works' });
  };
  const skip = (name: string, detail: string) => findings.push({ name, state: 'not tried', detail });
  const send = async (tools: ToolDeclaration[], more: Partial<Params> = {}) => {
    const offered = tools.length > 0 && { tools, tool_choice: { type: 'none' } as const };
    const params: Params = {
      model: policy.model,
      max_tokens: 16,
      messages: [{ role: 'user', content: 'Say OK.' }],
      ...offered,
      ...more,
    };
    const unseen = { onEvent: () => undefined, onBroken: () => undefined };
    return (await streamMessage(connection, params, { signal, attempts: 1, containerTries: 1, ...unseen })).fault;
  };
  const list = async (ask: Listing): Promise<Fault | undefined> => {
    const outcome = await callApi(connection, [], async (client) => (await ask(client).asResponse()).text());
    if (outcome.fault || /"data"\s*:\s*\[/.test(outcome.value)) return outcome.fault;
    return { kind: 'final', text: 'The answer was not a list.' };
  };

  const noModels = notOffered(policy.cloud, 'models');
  const info = noModels
    ? undefined
    : await callApi(connection, [], (client) => client.beta.models.retrieve(policy.model, {}, options));
  const model = modelProfile(policy.model, info?.fault ? undefined : info?.value, policy.modelAliases);
  const asInChats = {
    ...(model.thinking === 'enabled' && { max_tokens: THINKING_TOKENS }),
    cache_control: { type: 'ephemeral' } as const,
    ...reasoning(model, policy.effort, THINKING_TOKENS),
  };
  const basic = await send([], asInChats);
  const plainWorks = basic?.kind === 'rejected' && !(await send([]));
  note(
    `Messages, with ${policy.model}`,
    basic,
    plainWorks
      ? 'A plain request works, but chats also need thinking, effort and cache_control to be passed on. Check outrider.effort and outrider.modelAliases, or ask whoever runs the gateway.'
      : messagesAdvice(basic, policy),
  );
  if (basic) return findings;
  if (noModels) skip('Models', noModels);
  else
    note(
      'Models',
      await list((client) => client.beta.models.list({ limit: 1 }, options)),
      'Chats work without it. If a gateway renames models, say which is which in outrider.modelAliases.',
    );

  const web = webTools(policy, model);
  const sandbox = sandboxTools(policy, model);
  const search = serverTools(policy, model).slice(web.length + sandbox.length);
  const webFault = web.length > 0 ? await send(web) : undefined;
  const older: Policy = { ...policy, web: { ...policy.web, toolVersion: 'basic', dynamicFiltering: false } };
  const olderWorks = webFault && !(await send(webTools(older, model)));
  if (web.length === 0)
    skip('Web search and fetch', notOffered(policy.cloud, 'search', 'fetch') ?? 'The policy turns them off.');
  else
    note(
      `Web ${web.map(({ type }) => (type?.startsWith('web_search') ? 'search' : 'fetch')).join(' and ')}`,
      webFault,
      olderWorks
        ? 'Set outrider.web.toolVersion to "basic", which works.'
        : 'Turn off outrider.web.search and outrider.web.fetch.',
    );
  if (sandbox.length === 0) skip('Sandbox', unavailable('sandbox', policy) ?? 'This model has none.');
  else note('Sandbox', await send(sandbox), 'Turn off outrider.sandbox.enabled.');
  if (search.length === 0)
    skip('Tool search', notOffered(policy.cloud, 'toolSearch') ?? 'It is off, or this model lacks it.');
  else note('Tool search', await send(search), 'Set outrider.toolSearch to "off".');
  if (chatTools) {
    // Tools that work one by one can still be refused side by side.
    const fault = await send(chatTools(model), asInChats);
    const stepsDown = fault?.rejection?.type === 'unsupported';
    note('All tools together', fault, stepsDown ? 'A chat goes on without what is refused, and says so.' : '');
  }

  const listings: [string, string | undefined, Listing, string][] = [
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
  for (const [name, reason, ask, advice] of listings) {
    if (reason === undefined) note(name, await list(ask), advice);
    else skip(name, reason);
  }
  return findings;
}

function messagesAdvice(fault: Fault | undefined, { cloud }: Policy): string {
  if (fault?.status === 401 && cloud.provider === 'anthropic')
    return 'If a gateway wants the key in another header, set outrider.headers.';
  if (fault?.kind === 'rejected') return 'Check outrider.model.';
  return fault?.kind === 'transient' && fault.status === undefined ? 'Check outrider.baseUrl and http.proxy.' : '';
}
