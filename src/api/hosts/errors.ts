import { APIError } from '@anthropic-ai/sdk';
import * as z from 'zod';
import { parseJson } from '../../base/json-file';
import { oneLine } from '../../base/text';
import { hostOf, usesGoogle, type Cloud, type Provider } from '../../policy/hosts/hosts';
import type { Fault } from '../types';
import { isOldOnBedrock } from './dialect';
import { SignInFailure, type SignIn } from './sign-in';

const words = z.object({ message: z.string().min(1), code: z.unknown().optional() });
/** Google's and Azure's bodies, then AWS's. Vertex sometimes puts its own in an array. */
const cloudBody = z.union([
  z.object({ type: z.literal('error').optional(), error: words }).transform(({ type, error }) => ({ ...error, type })),
  z.tuple([z.object({ error: words })], z.unknown()).transform(([{ error }]) => error),
  words,
  z.object({ Message: z.string().min(1) }).transform(({ Message }) => ({ message: Message, code: undefined })),
]);

/** AWS answers an expired token with 403, which otherwise means a missing permission. */
const STALE = /security token.*(expired|invalid)|token (has|is) expired|ExpiredToken/i;
const CLOCK = /signature (expired|not yet current)/i;

const isStale = (status: number | undefined, said: string) => status === 401 || (status === 403 && STALE.test(said));

export function requestIdOf({ headers }: Response): string | undefined {
  return headers.get('request-id') ?? headers.get('x-amzn-requestid') ?? headers.get('apim-request-id') ?? undefined;
}

/** A cloud's own error in the shape of Anthropic's, so that it is read like any other. */
async function asApiError(response: Response): Promise<Response> {
  let text = await response.text();
  const { data } = cloudBody.safeParse(parseJson(text));
  if (data && !('type' in data && data.type)) {
    const named = typeof data.code === 'string' && !/^\d+$/.test(data.code);
    const message = named ? `${data.message} (${String(data.code)})` : data.message;
    text = JSON.stringify({ type: 'error', error: { message } });
  }
  const headers = new Headers(response.headers);
  const requestId = requestIdOf(response);
  if (requestId) headers.set('request-id', requestId);
  return new Response(text || null, { status: response.status, headers });
}

/** Sends to a cloud. If it no longer takes the credentials of a sign-in, they are renewed once. */
export async function sendToCloud(send: () => Promise<Response>, signIn: SignIn | undefined): Promise<Response> {
  for (let tries = 1; ; tries++) {
    const response = await send();
    if (response.ok) return response;
    const error = await asApiError(response);
    if (!signIn || ![401, 403].includes(error.status)) return error;
    // The user may sign in as someone else before they try again.
    signIn.forget();
    if (tries > 1 || !isStale(error.status, await error.clone().text())) return error;
  }
}

function howToSignIn({ provider, profile }: Cloud): string {
  if (provider === 'foundry') return 'Run "az login", then try again.';
  if (usesGoogle(provider)) return 'Run "gcloud auth application-default login", then try again.';
  return `Run "aws sso login${profile ? ` --profile ${profile}` : ''}" or renew your AWS credentials, then try again.`;
}

const sentence = (text: string) => oneLine(text, 600).replace(/\.$/, '');

function signInFault(cloud: Cloud, said: string): Fault {
  const text = `Outrider could not sign in to ${hostOf(cloud).title}: ${sentence(said)}. ${howToSignIn(cloud)}`;
  return { kind: 'final', text, remedy: 'chooseProvider' };
}

const WHERE_MODELS_ARE: Partial<Record<Provider, string>> = {
  bedrock: 'Check outrider.model, and that your account has access to it in outrider.cloud.region.',
  vertex: 'Check outrider.model, and that it is enabled in Model Garden for your project and outrider.cloud.region.',
  foundry: "Set outrider.model to the deployment's name, and say in outrider.modelAliases which model it is.",
};

interface Answer {
  status: number;
  /** The cloud's words, without secrets. */
  said: string;
  requestId?: string;
  /** The model that was asked for, if one was. */
  model?: string;
  usedKey: boolean;
}

function explainAnswer(cloud: Cloud, answer: Answer): Pick<Fault, 'kind' | 'text' | 'remedy'> | undefined {
  const { status, said, requestId, model, usedKey } = answer;
  const explained = (cause: string, fix: string, remedy?: Fault['remedy']) => {
    const text = `${hostOf(cloud).title} ${cause}: ${sentence(said)}${requestId ? ` (request ${requestId})` : ''}. ${fix}`;
    return { kind: 'final', text, remedy } as const;
  };
  if (status === 403 && CLOCK.test(said)) return explained('did not accept the signature', "Set this machine's clock.");
  if (isStale(status, said)) {
    return usedKey
      ? explained('did not accept the key', 'It may have expired. Set a new one.', 'setApiKey')
      : explained('did not accept your sign-in', howToSignIn(cloud), 'chooseProvider');
  }
  if (status === 403)
    return explained('refused the request', 'Ask whoever manages your cloud account for access.', 'chooseProvider');
  if (model === undefined) return undefined;
  const where = WHERE_MODELS_ARE[cloud.provider];
  const isUnknown = status === 404 ? !/\b(file|container)\b/i.test(said) : /model identifier is invalid/i.test(said);
  if (where && isUnknown) return explained(`does not have ${model} for you`, where, 'selectModel');
  if (status === 400 && cloud.provider === 'bedrock' && isOldOnBedrock(model) && /version/i.test(said))
    return explained(`serves ${model} only through an older API`, 'Select a model after 4.6.', 'selectModel');
  return undefined;
}

/** The faults whose cure is the cloud's own, and not what it would be at Anthropic. */
export function cloudFault(
  error: unknown,
  request: { cloud: Cloud; model: string | undefined; usedKey: boolean },
  clean: (text: string) => string,
): Fault | undefined {
  const { cloud, model, usedKey } = request;
  if (cloud.provider === 'anthropic' || !(error instanceof APIError)) return undefined;
  if (error.cause instanceof SignInFailure) return signInFault(cloud, clean(error.cause.said));
  const { status, apiMessage, requestID } = error as APIError;
  if (status === undefined || typeof apiMessage !== 'string') return undefined;
  const answer = { status, said: clean(apiMessage), requestId: requestID ?? undefined, model, usedKey };
  const explained = explainAnswer(cloud, answer);
  return explained && { ...explained, status };
}
