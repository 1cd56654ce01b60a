import Anthropic from '@anthropic-ai/sdk';
import { whyNeverSent } from '../base/never-sent';
import type { Params } from '../log/blocks';
import { withoutSecrets } from '../log/redact';
import type { Policy } from '../policy/policy';
import { Refusal, toFault, WrongBody } from './faults/fault';
import { checkParams, checkWire } from './gate/gate';
import { inDialect, type Outgoing } from './hosts/dialect';
import { cloudFault, requestIdOf, sendToCloud } from './hosts/errors';
import type { SignIn } from './hosts/sign-in';
import { describeRequest } from './report';
import type { SilenceLimits } from './faults/silence';
import type { ModelStore } from './stored-models';
import type { Outcome, RequestReport } from './types';

export interface Connection {
  /** Empty where a cloud's own sign-in takes its place. */
  key: string;
  signIn?: SignIn;
  /** Where the key may go. The gate holds this against the policy at the time of each request. */
  baseUrl: string;
  /** A gateway's extra headers, with their secrets filled in. An empty value removes that header. */
  headers?: Record<string, string>;
  /** What must not be repeated from an error message, beside the key. */
  secrets?: Iterable<string>;
  policy(): Policy;
  /** Told of each request before it leaves or when it is refused. What it returns is told of the answer. */
  report(request: RequestReport): (answer: { status?: number; requestId?: string; notSent?: string }) => void;
  /** Asks the user which workspace the key should use. True once the policy names it. */
  askWorkspace?(signal: AbortSignal): Promise<boolean>;
  modelStore?: ModelStore;
  firstRetryMs?: number;
  silence?: SilenceLimits;
}

const MISTYPED_SECRET = 'To be asked for the secrets of outrider.headers again, run "Outrider: Clear API Key".';

function gatedClient(connection: Connection, params: readonly Params[]): Anthropic {
  // The SDK always adds these from the environment, where they could even replace the key. Undefined masks them.
  const ambient = (process.env.ANTHROPIC_CUSTOM_HEADERS ?? '')
    .split('\n')
    .map((line) => line.replace(/:.*/s, '').trim());
  const send = (url: string | URL | Request, init: RequestInit = {}) => {
    const once = () => gatedFetch(connection, params, url instanceof Request ? url.url : String(url), init);
    return connection.policy().cloud.provider === 'anthropic' ? once() : sendToCloud(once, connection.signIn);
  };
  return new Anthropic({
    // Without a key, the SDK would look for credentials of its own. The stand-in is taken out before it is sent.
    apiKey: connection.key || 'none',
    authToken: null,
    webhookKey: null,
    baseURL: connection.baseUrl,
    defaultHeaders: {
      ...Object.fromEntries(ambient.filter(Boolean).map((name) => [name, undefined])),
      'anthropic-workspace-id': connection.policy().workspaceId,
    },
    maxRetries: 0,
    openTelemetry: false,
    logLevel: 'off',
    // Before an upload, the SDK looks for `Response` here, and otherwise makes a request to find it.
    fetch: Object.assign(send, { Response }),
  });
}

/** The only way to an SDK client. `params` are the Messages requests that `use` will send. */
export async function callApi<Value>(
  connection: Connection,
  params: readonly Params[],
  use: (client: Anthropic) => Promise<Value>,
): Promise<Outcome<Value>> {
  try {
    return { value: await use(gatedClient(connection, params)) };
  } catch (error) {
    // A gateway may quote the key back, and faults are stored and shown.
    const clean = (text: string) => withoutSecrets(text, [connection.key, ...(connection.secrets ?? [])]);
    const asked = { cloud: connection.policy().cloud, model: params[0]?.model, usedKey: !connection.signIn };
    const fault = cloudFault(error, asked, clean) ?? toFault(error, new URL(connection.baseUrl).host, clean);
    const hasSecret = Object.values(connection.policy().headers).some((value) => value.includes('${secret:'));
    const hint = hasSecret && (fault.status === 401 || fault.status === 403) ? ` ${MISTYPED_SECRET}` : '';
    return { fault: { ...fault, text: clean(fault.text) + hint } };
  }
}

/** What the SDK built, in the host's form and with the gateway's headers. */
function addressed(connection: Connection, url: string, init: RequestInit): Outgoing {
  const built = { method: init.method ?? 'GET', url, headers: new Headers(init.headers), body: init.body };
  const { headers, body, ...rest } = inDialect(built, connection.policy().cloud, connection.key);
  for (const [name, value] of Object.entries(connection.headers ?? {})) {
    if (value) headers.set(name, value);
    else headers.delete(name);
  }
  // Counting the bytes of a long history costs about as much as encoding it, so that is done once, here.
  return { ...rest, headers, body: typeof body === 'string' ? Buffer.from(body) : body };
}

function checkRequest(outgoing: Outgoing, params: readonly Params[], policy: Policy): string | undefined {
  let refusal = checkWire(outgoing, policy);
  for (const each of params) refusal ??= checkParams(each, policy);
  return refusal;
}

async function gatedFetch(connection: Connection, params: readonly Params[], sdkUrl: string, init: RequestInit) {
  let outgoing = addressed(connection, sdkUrl, init);
  // What will be refused starts no sign-in. One can take a while, so the gate looks again at what is then sent.
  if (connection.signIn && checkRequest(outgoing, params, connection.policy()) === undefined)
    outgoing = await connection.signIn.sign(outgoing, init.signal);
  const { url, headers, body } = outgoing;
  const policy = connection.policy();
  const request = describeRequest(url, outgoing, params, policy);
  const refusal = checkRequest(outgoing, params, policy);
  if (refusal !== undefined) {
    connection.report({ ...request, refusal });
    throw new Refusal(refusal);
  }
  const answered = connection.report(request);
  let response: Response | undefined;
  let notSent = init.signal?.aborted ? 'It was stopped before it began.' : undefined;
  try {
    // A redirect would take the request to a host that the gate has not seen. With these two, fetch also spares
    // itself a copy of the body.
    response = await fetch(url, { ...init, body, headers, redirect: 'error', window: null });
    if (response.ok) await checkBody(response, new URL(sdkUrl).pathname);
    return response;
  } catch (error) {
    notSent ??= whyNeverSent(error);
    throw error;
  } finally {
    answered(response ? { status: response.status, requestId: requestIdOf(response) } : { notSent });
  }
}

/** The SDK takes any other body for a stream that broke off, and each new try of that could be paid for. */
async function checkBody(response: Response, endpoint: string): Promise<void> {
  const type = response.headers.get('content-type')?.toLowerCase() ?? '';
  const wantsStream = endpoint.endsWith('/v1/messages');
  if (wantsStream && (type.startsWith('text/event-stream') || (await beginsAsStream(response)))) return;
  if (type.startsWith('text/html') && !endpoint.endsWith('/content'))
    throw new WrongBody('page', await response.text());
  if (wantsStream) throw new WrongBody('unstreamed', await response.text());
}

/** Some gateways pass a stream on under another content type. */
async function beginsAsStream(response: Response): Promise<boolean> {
  const reader = response.clone().body?.getReader();
  const first = (await reader?.read())?.value as Uint8Array | undefined;
  // This settles only once the original has been read too.
  reader?.cancel().catch(() => undefined);
  return first !== undefined && /^\s*($|(event|data|id|retry)?:)/.test(new TextDecoder().decode(first));
}
