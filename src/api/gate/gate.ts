import type { MessageCreateParamsBase } from '@anthropic-ai/sdk/resources/beta/messages/messages';
import { notOffered } from '../../policy/hosts/hosts';
import { refusal } from '../../policy/model-rules';
import type { Policy } from '../../policy/policy';
import { checkMessages } from './messages';
import { checkTools } from './tools';

// The gate shares no logic with the code that builds requests, so that one mistake cannot pass both.

export interface WireRequest {
  method: string;
  url: string | URL;
  headers?: HeadersInit;
}

const ZDR_PARAMS = new Set([
  ...['model', 'max_tokens', 'system', 'tools', 'messages', 'thinking', 'output_config', 'cache_control'],
  ...['tool_choice', 'stream', 'stop_sequences', 'context_management', 'betas'],
]);
const ZDR_BETAS = new Set([
  'compact-2026-01-12',
  'context-management-2025-06-27',
  'thinking-binding-controls-2026-08-01',
  'thinking-display-updates-2026-08-18',
]);
const TRACE_HEADERS = ['traceparent', 'tracestate', 'baggage'];

/** `clean-up` only removes data from Anthropic; `stored` relies on data that is kept there. */
const ENDPOINTS: [RegExp, 'stateless' | 'clean-up' | 'stored' | 'upload'][] = [
  [/^POST \/v1\/messages$/, 'stateless'],
  [/^GET \/v1\/models(\/[^/]+)?$/, 'stateless'],
  [/^DELETE \/v1\/files\/[\w-]+$/, 'clean-up'],
  [/^POST \/v1\/messages\/batches\/[\w-]+\/cancel$/, 'clean-up'],
  [/^POST \/v1\/files$/, 'upload'],
  [/^GET \/v1\/files(\/[\w-]+(\/content)?)?$/, 'stored'],
  [/^POST \/v1\/messages\/batches$/, 'stored'],
  [/^GET \/v1\/messages\/batches(\/[\w-]+(\/results)?)?$/, 'stored'],
];

/** Vertex has one endpoint, with the model in its path. */
const ON_VERTEX: typeof ENDPOINTS = [[/^POST \/[^/]+:(streamRawPredict|rawPredict)$/, 'stateless']];

function checkOffered(endpoint: string, { cloud }: Policy): string | undefined {
  if (endpoint.includes(' /v1/models')) return notOffered(cloud, 'models');
  if (endpoint.includes(' /v1/files')) return notOffered(cloud, 'sandbox');
  return endpoint.includes(' /v1/messages/batches') ? notOffered(cloud, 'batches') : undefined;
}

const keysSet = (object: object) =>
  Object.entries(object).flatMap(([key, value]) => (value === undefined || value === null ? [] : [key]));
const notUnderZdr = (what: string) => `${what} is not permitted under Zero Data Retention.`;

function checkBetas(betas: string[], policy: Policy): string | undefined {
  const names = betas.flatMap((beta) => beta.split(',')).map((beta) => beta.trim());
  const unknown = policy.zeroDataRetention && names.find((name) => name !== '' && !ZDR_BETAS.has(name));
  return unknown ? notUnderZdr(`The beta "${unknown}"`) : undefined;
}

function checkFields(params: MessageCreateParamsBase, policy: Policy): string | undefined {
  if (params.mcp_servers?.length) return 'The MCP connector is not permitted: its calls would run without approval.';
  if (policy.zeroDataRetention) {
    const output = keysSet(params.output_config ?? {}).filter((key) => key !== 'effort');
    const [unknown] = [
      ...keysSet(params).filter((key) => !ZDR_PARAMS.has(key)),
      ...output.map((key) => `output_config.${key}`),
    ];
    if (unknown) return notUnderZdr(`The parameter "${unknown}"`);
  }
  return params.container && !policy.sandbox.enabled ? 'A container is named while the sandbox is off.' : undefined;
}

/** The first way in which a Messages request breaks the policy. Messages must not change once they have passed. */
export function checkParams(params: MessageCreateParamsBase, policy: Policy): string | undefined {
  return (
    refusal(policy, params.model) ??
    checkFields(params, policy) ??
    checkBetas(params.betas ?? [], policy) ??
    checkTools(params.tools ?? [], policy) ??
    checkMessages(params.messages, policy)
  );
}

/** The first way in which a request's address or headers break the policy. */
export function checkWire({ method, url, headers }: WireRequest, policy: Policy): string | undefined {
  if (policy.blocked) return policy.blocked.reason;
  if (!URL.canParse(url)) return 'The request has no valid address.';
  const [target, base] = [new URL(url), new URL(policy.baseUrl)];
  const prefix = base.pathname.replace(/\/$/, '');
  if (target.origin !== base.origin || target.username || !target.pathname.startsWith(`${prefix}/`)) {
    return `${target.origin}${target.pathname} is outside the base URL ${policy.baseUrl}.`;
  }
  const endpoint = `${method.toUpperCase()} ${target.pathname.slice(prefix.length)}`;
  const lacking = checkOffered(endpoint, policy);
  if (lacking) return lacking;
  const kind = (policy.cloud.provider === 'vertex' ? ON_VERTEX : ENDPOINTS).find(([pattern]) =>
    pattern.test(endpoint),
  )?.[1];
  if (!kind) return `${endpoint} is not an endpoint that Outrider uses.`;
  const sent = new Headers(headers);
  const trace = TRACE_HEADERS.find((name) => sent.has(name));
  if (trace) return `The trace header "${trace}" is not permitted.`;
  if (kind === 'clean-up') return undefined;
  if (kind !== 'stateless' && policy.zeroDataRetention) return notUnderZdr(endpoint);
  if (kind === 'upload' && !policy.sandbox.enabled) return 'A file is uploaded while the sandbox is off.';
  return checkBetas([sent.get('anthropic-beta') ?? ''], policy);
}
