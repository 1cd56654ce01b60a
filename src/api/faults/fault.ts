import { APIConnectionError, APIError, APIUserAbortError } from '@anthropic-ai/sdk';
import { errorText } from '../../base/errors';
import { oneLine } from '../../base/text';
import { classifyRejection } from './rejection';
import type { Fault } from '../types';

/** The gate said no, and nothing was sent. */
export class Refusal extends Error {}

/** A proxy or gateway reported success and sent something else, such as a sign-in form. */
export class WrongBody extends Error {
  constructor(
    readonly found: 'page' | 'unstreamed',
    body: string,
  ) {
    super(body);
  }
}

/** Takes secrets out of a server's words. It goes before any cut, after which they could not be recognised. */
type Clean = (text: string) => string;

const CERTIFICATE = /CERT|SELF_SIGNED|UNABLE_TO_(GET|VERIFY)/;
/** The API reports an empty balance, and a usage limit that the customer set, as an invalid request. */
const BILLING = /credit balance is too low|reached your specified .*usage limits/i;
const STATUS_OF_TYPE: Partial<Record<string, number>> = {
  invalid_request_error: 400,
  authentication_error: 401,
  billing_error: 402,
  permission_error: 403,
  not_found_error: 404,
  request_too_large: 413,
  rate_limit_error: 429,
};
const CHECK_ADDRESS = 'Check outrider.baseUrl and your proxy.';
const PROXY_SIGN_IN = 'Your proxy wants you to sign in. Check http.proxy.';
const ANTHROPIC_HOST = 'api.anthropic.com';
const GATEWAY_DOWN = 'Try again later. If it lasts, tell whoever runs that host.';
const UNKNOWN_MODEL = /^model: |(invalid|unknown|no such) model|model\b.{0,80}(not found|does not exist)/i;
const USE_ITS_NAME =
  'Set outrider.model to its name there. If that is no Anthropic id, say in outrider.modelAliases which model it is.';
const GATEWAY_FIXES: Partial<Record<number, string>> = {
  401: 'Check the API key and outrider.headers.',
  403: 'Check outrider.headers, outrider.baseUrl and your proxy.',
  407: PROXY_SIGN_IN,
  413: 'Ask whoever runs it to accept larger requests.',
};

export function toFault(error: unknown, host: string, clean: Clean): Fault {
  const chain = causes(error);
  const refusal = chain.find((cause) => cause instanceof Refusal);
  if (refusal) return { kind: 'refused', text: `Nothing was sent. ${refusal.message}`, remedy: 'showPolicy' };
  const wrong = chain.find((cause) => cause instanceof WrongBody);
  if (wrong) {
    const start = gist(clean(wrong.message));
    const text =
      wrong.found === 'page'
        ? `${host} answered with a web page ("${start}"). ${CHECK_ADDRESS}`
        : `${host} did not answer with a stream ("${start}"). Check outrider.baseUrl, and that the gateway passes streams on.`;
    return { kind: 'final', text, remedy: 'checkConnection' };
  }
  if (error instanceof APIUserAbortError) return { kind: 'aborted', text: 'Stopped.' };
  if (error instanceof APIError && !(error instanceof APIConnectionError))
    return answered(error as APIError, host, clean);

  const root = chain.at(-1) ?? error;
  const code = root instanceof Error && 'code' in root ? String(root.code) : '';
  if (CERTIFICATE.test(code)) {
    const fix = "If a proxy signs your traffic, add its certificate to the system's store or to NODE_EXTRA_CA_CERTS.";
    return { kind: 'final', text: `The certificate of ${host} was rejected: ${errorText(root)}. ${fix}` };
  }
  if (/redirect/i.test(errorText(root))) {
    const text = `${host} redirected the request, which Outrider does not follow. ${CHECK_ADDRESS}`;
    return { kind: 'final', text, remedy: 'checkConnection' };
  }
  if (/^ERR_SSL_(WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG)$/.test(code))
    return { kind: 'final', text: `${host} does not speak HTTPS. ${CHECK_ADDRESS}`, remedy: 'openSettings' };
  const tunnel = /^Proxy response \((403|407)\)/.exec(errorText(root))?.[1];
  if (tunnel) {
    const fix = tunnel === '407' ? PROXY_SIGN_IN : 'Check http.proxy, or ask for this host to be permitted.';
    return { kind: 'final', text: `The way to ${host} was refused with ${tunnel}. ${fix}`, remedy: 'checkConnection' };
  }
  const what = error instanceof APIConnectionError ? `Could not reach ${host}` : `The answer from ${host} broke off`;
  return { kind: 'transient', text: `${what}: ${errorText(root) || code}.`, remedy: 'checkConnection' };
}

function causes(error: unknown): Error[] {
  const chain: Error[] = [];
  for (let cause = error; cause instanceof Error && !chain.includes(cause); cause = cause.cause) chain.push(cause);
  return chain;
}

function answered(error: APIError, host: string, clean: Clean): Fault {
  const { status, headers } = error;
  const body = (error.error ?? {}) as Partial<Record<string, unknown>>;
  // A gateway can put anything where the SDK's types promise text.
  const apiWords = firstText(error.apiMessage);
  const words = apiWords ?? firstText(body.message, body.error, body.detail);
  const requestId = firstText(error.requestID, body.request_id, headers?.get('x-request-id'));
  const fault = (kind: Fault['kind'], cause: string, fix = '', remedy?: Fault['remedy']): Fault => ({
    kind,
    text: `${cause}${requestId ? ` (request ${requestId})` : ''}. ${fix}`.trim(),
    remedy,
    status,
    rejection,
    retryAfterMs: retryAfter(headers),
  });
  const said = apiWords
    ? `: ${oneLine(clean(apiWords), 600).replace(/\.$/, '')}`
    : ` ("${gist(clean(words ?? error.message))}")`;
  // An error event has no status of its own. One that names no lasting cause is a broken stream like any other.
  const code = status ?? STATUS_OF_TYPE[error.type ?? ''] ?? 500;
  const rejection = classifyRejection(code, words ?? '', error.errorCode);
  const advice = status === undefined ? undefined : headers?.get('x-should-retry');
  const mayPass = [408, 409, 429].includes(code) || (code >= 500 && ![501, 505, 511].includes(code));
  const kind = (advice ? advice === 'true' : mayPass) ? 'transient' : 'final';

  const optional = /\/v1\/(files|models|messages\/batches)(\?|$)/.exec(error.request?.url ?? '')?.[1];
  if (optional && [404, 405, 501].includes(code)) {
    const cause = `${host} does not offer the ${optional.replace('messages/', '')} endpoint${said}`;
    return fault('final', cause, '', 'checkConnection');
  }
  if (code === 402 || error.errorCode?.endsWith('spend_limit_reached') || (code === 400 && BILLING.test(words ?? '')))
    return fault(
      'final',
      `Billing stopped this request${said}`,
      'Check credit and spending limits in the Claude Console.',
    );
  if (rejection?.type === 'workspace') {
    const cause = code === 404 ? `This key cannot use that workspace${said}` : `This key needs a workspace ID${said}`;
    return fault('final', cause, 'Set outrider.workspaceId.', 'setWorkspaceId');
  }
  const isGateway = host !== ANTHROPIC_HOST;
  if (isGateway && [502, 503, 504].includes(code))
    return fault(
      kind,
      `${host} answered ${code}: it is down, or cannot reach the model${said}`,
      GATEWAY_DOWN,
      'checkConnection',
    );
  if (isGateway && [400, 404].includes(code) && !rejection && UNKNOWN_MODEL.test(words ?? ''))
    return fault('final', `${host} does not know this model${said}`, USE_ITS_NAME, 'selectModel');
  if (code === 429) return fault(kind, `The rate limit was reached${said}`);
  if (!apiWords) {
    const cause = `${host} answered ${status ?? 'with an error'} in words that are not the API's${said}`;
    // A gateway may pass the API's objection on in an envelope of its own.
    const passedOn = code === 400 && words !== undefined;
    const fix = GATEWAY_FIXES[code] ?? CHECK_ADDRESS;
    return fault(passedOn ? 'rejected' : kind, cause, fix, code === 401 ? 'setApiKey' : 'checkConnection');
  }
  if (code === 401) return fault('final', `The API key was not accepted${said}`, 'Set a valid key.', 'setApiKey');
  if (code === 403) return fault('final', `This key may not do that${said}`, "Ask your organization's administrator.");
  if (code === 404 && apiWords.startsWith('model'))
    return fault('final', `There is no such model for this key${said}`, 'Change outrider.model.', 'selectModel');
  if (code === 404)
    return fault('final', `Not found${said}`, 'Check outrider.model and outrider.baseUrl.', 'checkConnection');
  if (code === 400 && /data retention enabled/.test(apiWords))
    return fault(
      'final',
      `This model is not open to your organization${said}`,
      'Change outrider.model.',
      'selectModel',
    );
  if (code === 400 || code === 413)
    return fault('rejected', `The API rejected the request${said}`, '', 'checkConnection');
  return fault(kind, `${error.type === 'overloaded_error' ? 'The API is overloaded' : 'The API failed'}${said}`);
}

function firstText(...values: unknown[]): string | undefined {
  return values.find((value): value is string => typeof value === 'string' && value !== '');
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
  // A time that is past by this machine's clock must not cancel the back-off.
  return ms >= 0 ? ms : undefined;
}
