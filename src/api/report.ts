import type { Params } from '../log/blocks';
import { summarizePolicy } from '../policy/explain/summary';
import type { Policy } from '../policy/policy';
import type { RequestReport } from './types';

/** Only what governs a server tool is reported. Custom tools are left out: their descriptions are content. */
const TOOL_FIELDS = new Set([
  'type',
  'allowed_callers',
  'allowed_domains',
  'blocked_domains',
  'max_uses',
  'url_sources',
]);

export function describeRequest(
  url: string,
  init: RequestInit,
  params: readonly Params[],
  policy: Policy,
): RequestReport {
  const { host, pathname } = new URL(url);
  const serverTools = [...new Set(params.map(({ tools }) => tools ?? []))]
    .flat()
    .filter(({ type }) => type && type !== 'custom')
    .map((tool) => Object.fromEntries(Object.entries(tool).filter(([field]) => TOOL_FIELDS.has(field))));
  return {
    method: init.method ?? 'GET',
    host,
    endpoint: pathname,
    bytes: sizeOf(init.body),
    models: [...new Set(params.map(({ model }) => model))],
    serverTools,
    policy: summarizePolicy(policy),
  };
}

function sizeOf(body: RequestInit['body']): number {
  if (typeof body === 'string' || body instanceof Uint8Array) return Buffer.byteLength(body);
  if (body instanceof FormData) return [...body.values()].reduce((sum, part) => sum + sizeOf(part), 0);
  return body instanceof Blob ? body.size : 0;
}
