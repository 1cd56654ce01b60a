import { identify } from '../../models/profile';
import type { Cloud } from '../../policy/hosts/hosts';

/** A request on its way out. */
export interface Outgoing {
  method: string;
  url: string;
  headers: Headers;
  body: RequestInit['body'];
}

type MessagesBody = { model: string; stream?: boolean } & Record<string, unknown>;

/** Vertex wants the date of a model from before 4.6. */
const RELEASE_DATES: Partial<Record<string, string>> = {
  'claude-haiku-4-5': '20251001',
  'claude-sonnet-4-5': '20250929',
  'claude-opus-4-5': '20251101',
};

export const isBedrockRuntime = (url: string) => /(^|\.)bedrock-runtime(-fips)?\./.test(new URL(url).hostname);

/** Bedrock serves these through an older interface. */
export const isOldOnBedrock = (model: string) => (identify(model)?.version ?? Infinity) <= 4.6;

function vertexModel(id: string): string {
  const date = Object.hasOwn(RELEASE_DATES, id) ? RELEASE_DATES[id] : undefined;
  return date ? `${id}@${date}` : id.replace(/^(claude-.*)-(\d{8})$/, '$1@$2');
}

/** The runtime takes an inference profile. The global one could leave the chosen region's area, so it comes last. */
function bedrockModel(id: string, url: string, region = ''): string {
  if (!id.startsWith('claude-')) return id;
  if (!isBedrockRuntime(url)) return `anthropic.${id}`;
  return `${/^(us-gov|us|eu)-/.exec(region)?.[1] ?? 'global'}.anthropic.${id}`;
}

function forVertex(request: Outgoing, { model, ...body }: MessagesBody): Outgoing {
  const version = request.headers.get('anthropic-version');
  request.headers.delete('anthropic-version');
  const name = encodeURIComponent(vertexModel(model)).replace('%40', '@');
  return {
    ...request,
    url: request.url.replace(/v1\/messages(\?.*)?$/, `${name}:${body.stream ? 'streamRawPredict' : 'rawPredict'}`),
    body: JSON.stringify({ ...body, anthropic_version: version }),
  };
}

function forBedrock(request: Outgoing, body: MessagesBody, region: string | undefined): Outgoing {
  const model = bedrockModel(body.model, request.url, region);
  const caching = isOldOnBedrock(model) && { cache_control: undefined };
  return { ...request, body: JSON.stringify({ ...body, model, ...caching }) };
}

/** Turns a request that the SDK built for Anthropic's API into the form that the host expects. */
export function inDialect(request: Outgoing, { provider, region }: Cloud, key: string): Outgoing {
  if (provider === 'anthropic') return request;
  const { headers, body } = request;
  if (provider !== 'aws') headers.delete('anthropic-workspace-id');
  // Foundry would take a bearer key for an Entra token.
  if (provider === 'foundry' || !key) headers.delete('authorization');
  if (provider === 'foundry' && key) headers.set('x-api-key', key);
  if (typeof body !== 'string' || !new URL(request.url).pathname.endsWith('/v1/messages')) return request;
  if (provider === 'vertex') return forVertex(request, JSON.parse(body) as MessagesBody);
  return provider === 'bedrock' ? forBedrock(request, JSON.parse(body) as MessagesBody, region) : request;
}
