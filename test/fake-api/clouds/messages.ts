import type { IncomingHttpHeaders } from 'node:http';
import { reject, Rejection } from '../rejection';
import { history, type MessagesBody } from '../wire';
import { HOSTS, type HostName, type HostRules } from './hosts';

type Sent = MessagesBody & { anthropic_version?: string };

const isOld = (model: string) => /-4-[0-6]\b/.test(model);

function unknownModel(model: string): never {
  throw new Rejection(`The model ${model} was not found, or you do not have access to it.`, 404);
}

function fromVertex(path: string, headers: IncomingHttpHeaders, { anthropic_version, ...body }: Sent): MessagesBody {
  const [, model = '', method] = /^\/(.*):(\w+)$/.exec(decodeURIComponent(path)) ?? [];
  if ('model' in body) reject('model: Extra inputs are not permitted');
  if (!anthropic_version || headers['anthropic-version']) reject('anthropic_version: Field required');
  if ((method === 'streamRawPredict') !== Boolean(body.stream)) reject(`${method} does not match "stream".`);
  if (/-4-5/.test(model) && !/@\d{8}$/.test(model)) unknownModel(model);
  return { ...(body as MessagesBody), model: model.replace('@', '-') };
}

function fromBedrock(body: Sent): MessagesBody {
  if (!body.model.startsWith('anthropic.')) unknownModel(body.model);
  if (isOld(body.model) && 'cache_control' in body) reject('cache_control: Extra inputs are not permitted');
  return { ...body, model: body.model.slice('anthropic.'.length) };
}

function checkFeatures(body: MessagesBody, { tools, blocks }: HostRules): void {
  const hasSandbox = tools.test('code_execution_20260521');
  for (const [index, { type = 'custom', ...tool }] of (body.tools ?? []).entries()) {
    if (type !== 'custom' && !tools.test(type)) reject(`tools.${index}: Input tag '${type}' is not supported here`);
    if (!hasSandbox && tool.allowed_callers?.some((caller) => caller !== 'direct'))
      reject(`tools.${index}.allowed_callers: Only "direct" is supported here`);
  }
  if (body.container && !hasSandbox) reject('container: Extra inputs are not permitted');
  for (const { block, path } of history(body)) {
    const type = block.type === 'server_tool_use' ? `${String(block.name)}_` : block.type;
    const isServers = type !== block.type || /._tool_result$|^container_upload$/.test(type);
    if (isServers && !blocks.test(type)) reject(`${path}: Input tag '${block.type}' is not supported here`);
  }
}

/** Checks a Messages request by the host's rules, and gives it the form that Anthropic's API takes. */
export function toUsualBody(host: HostName, path: string, headers: IncomingHttpHeaders, sent: Sent): MessagesBody {
  let body: MessagesBody = sent;
  if (host === 'vertex') body = fromVertex(path, headers, sent);
  else if (!headers['anthropic-version']) reject('anthropic-version: header is required');
  if (host === 'bedrock') body = fromBedrock(sent);
  if (!body.model.startsWith('claude-')) unknownModel(body.model);
  checkFeatures(body, HOSTS[host]);
  return body;
}
