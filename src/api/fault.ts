import { APIConnectionError, APIError, APIUserAbortError } from '@anthropic-ai/sdk';
import { errorText, oneLine } from '../conversation/text';
import type { Fault } from './types';

/** The gate said no, and nothing was sent. */
export class Refusal extends Error {}

/** A proxy or gateway answered with a page of its own, such as a sign-in form. */
export class WebPage extends Error {}

const CERTIFICATE = /CERT|SELF_SIGNED|UNABLE_TO_(GET|VERIFY)/;
const PASSING_TYPES = new Set(['overloaded_error', 'api_error', 'timeout_error', 'rate_limit_error']);

export function toFault(error: unknown, host: string): Fault {
  const chain = causes(error);
  const refusal = chain.find((cause) => cause instanceof Refusal);
  if (refusal) return { kind: 'refused', text: `Nothing was sent. ${refusal.message}`, remedy: 'showPolicy' };
  const page = chain.find((cause) => cause instanceof WebPage);
  if (page) {
    const text = `${host} answered with a web page ("${gist(page.message)}"). Check outrider.baseUrl and your proxy.`;
    return { kind: 'final', text, remedy: 'checkConnection' };
  }
  if (error instanceof APIUserAbortError) return { kind: 'aborted', text: 'Stopped.' };
  if (error instanceof APIError && !(error instanceof APIConnectionError)) return answered(error as APIError, host);

  const root = chain.at(-1) ?? error;
  const code = root instanceof Error && 'code' in root ? String(root.code) : '';
  if (CERTIFICATE.test(code)) {
    const fix = "If a proxy signs your traffic, add its certificate to the system's store or to NODE_EXTRA_CA_CERTS.";
    return { kind: 'final', text: `The certificate of ${host} was rejected: ${errorText(root)}. ${fix}` };
  }
  if (/redirect/i.test(errorText(root))) {
    const text = `${host} redirected the request, which Outrider does not follow. Check outrider.baseUrl and your proxy.`;
    return { kind: 'final', text, remedy: 'checkConnection' };
  }
  const what = error instanceof APIConnectionError ? `Could not reach ${host}` : `The answer from ${host} broke off`;
  return { kind: 'passing', text: `${what}: ${errorText(root) || code}.`, remedy: 'checkConnection' };
}

function causes(error: unknown): Error[] {
  const chain: Error[] = [];
  for (let cause = error; cause instanceof Error && !chain.includes(cause); cause = cause.cause) chain.push(cause);
  return chain;
}

function answered(error: APIError, host: string): Fault {
  const { status, apiMessage, headers } = error;
  const id = error.requestID ? ` (request ${error.requestID})` : '';
  const fault = (kind: Fault['kind'], cause: string, fix = '', remedy?: Fault['remedy']): Fault => ({
    kind,
    text: `${cause}${apiMessage ? `: ${oneLine(apiMessage, 600).replace(/\.$/, '')}` : ''}${id}. ${fix}`.trim(),
    remedy,
    status,
    apiMessage: apiMessage ?? undefined,
    retryAfterMs: retryAfter(headers),
  });
  const advice = headers?.get('x-should-retry');
  const mayPass =
    status === undefined ? PASSING_TYPES.has(error.type ?? '') : [408, 409, 429].includes(status) || status >= 500;
  const kind = (status !== undefined && advice ? advice === 'true' : mayPass) ? 'passing' : 'final';

  const optional = /\/v1\/(files|models|messages\/batches)(\?|$)/.exec(error.request?.url ?? '')?.[1];
  if (optional && (status === 404 || status === 405 || status === 501)) {
    return fault(
      'final',
      `${host} does not offer the ${optional.replace('messages/', '')} endpoint${apiMessage ? '' : ` ("${gist(error.message)}")`}`,
      '',
      'checkConnection',
    );
  }
  if (!apiMessage) {
    const cause = `${host} answered ${status ?? ''} in words that are not the API's ("${gist(error.message)}")`;
    return fault(kind, cause, 'Check outrider.baseUrl and your proxy.', 'checkConnection');
  }
  if (status === 401) return fault('final', 'The API key was not accepted', 'Set a valid key.', 'setApiKey');
  if (status === 402 || error.errorCode?.endsWith('spend_limit_reached')) {
    return fault('final', 'Billing stopped this request', 'Check credit and spending limits in the Claude Console.');
  }
  if (status === 403) return fault('final', 'This key may not do that', "Ask your organization's administrator.");
  if (status === 404 && apiMessage.startsWith('model'))
    return fault('final', 'There is no such model for this key', '', 'selectModel');
  if (status === 404)
    return fault('final', 'Not found', 'Check outrider.model and outrider.baseUrl.', 'checkConnection');
  if (status === 400 || status === 413) return fault('rejected', 'The API rejected the request', '', 'checkConnection');
  if (status === 429 || error.type === 'rate_limit_error') return fault(kind, 'The rate limit was reached');
  return fault(kind, error.type === 'overloaded_error' ? 'The API is overloaded' : 'The API failed');
}

/** The readable start of an error page. */
function gist(page: string): string {
  const text = page.slice(0, 20_000).replace(/<(style|script)\b[^]*?<\/\1>|<[^>]*>/gi, ' ');
  return oneLine(text.replace(/^\d{3} | \((request_id|path): [^)]*\)$/g, ''), 200);
}

function retryAfter(headers: Headers | undefined): number | undefined {
  const value = headers?.get('retry-after');
  if (!value) return undefined;
  const ms = Number.isNaN(Number(value)) ? Date.parse(value) - Date.now() : Number(value) * 1000;
  return Number.isNaN(ms) ? undefined : Math.max(ms, 0);
}
