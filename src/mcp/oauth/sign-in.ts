import { randomUUID } from 'node:crypto';
import {
  checkResourceAllowed,
  computeScopeUnion,
  discoverOAuthServerInfo,
  exchangeAuthorization,
  registerClient,
  resourceUrlFromServerUrl,
  startAuthorization,
  validateAuthorizationResponseIssuer,
  type FetchLike,
  type OAuthClientInformationMixed,
  type OAuthServerInfo,
} from '@modelcontextprotocol/client';
import { oneLine } from '../../base/text';
import type { HttpLaunch } from '../definitions/launch';
import { Callback } from './callback';
import { withTokens, type Grant } from './grant';

/** What a server said when it turned a request down. */
export interface Challenge {
  resourceMetadataUrl?: URL;
  scope?: string;
}

export interface Browser {
  /** The address at which the user's browser reaches a loopback address of this machine. */
  externalUrl(local: URL): Promise<URL>;
  openBrowser(url: URL): Promise<void>;
}

interface SignIn {
  launch: HttpLaunch;
  challenge: Challenge;
  previous: Grant | undefined;
  browser: Browser;
  fetchFn: FetchLike;
  /** Throws if the sign-in may not go to this address. */
  check(url: URL): void;
  signal: AbortSignal;
}

export const isLoopback = ({ hostname }: URL): boolean => /^(127(\.\d+){3}|\[::1\]|(.+\.)?localhost)$/.test(hostname);

/** The authorization code flow with PKCE. It opens the browser, so only the user's click may start it. */
export async function signIn(parts: SignIn): Promise<Grant> {
  const { launch, challenge, browser, fetchFn, signal } = parts;
  const found = await discoverOAuthServerInfo(launch.url, { ...challenge, fetchFn });
  const { authorizationServerUrl: issuer, authorizationServerMetadata: metadata } = found;
  if (metadata && !metadata.code_challenge_methods_supported?.includes('S256'))
    throw new Error('Its sign-in service does not offer PKCE, without which a sign-in can be intercepted.');
  const resource = resourceOf(launch.url, found);
  const scope = scopeOf(parts, found);

  const state = randomUUID();
  const callback = new Callback(state);
  try {
    const local = await callback.listen(launch.oauth?.callbackPort);
    const redirectUrl = await browser.externalUrl(local);
    const client = await clientOf(parts, found, redirectUrl, scope);
    const shared = { metadata, clientInformation: client, resource };
    const { authorizationUrl, codeVerifier } = await startAuthorization(issuer, {
      ...shared,
      redirectUrl,
      scope,
      state,
    });
    parts.check(authorizationUrl);
    signal.throwIfAborted();
    // An editor in a browser drops the path and query of a loopback address that it opens.
    const indirect = isLoopback(authorizationUrl) && redirectUrl.href !== local.href;
    if (indirect) callback.leadTo(authorizationUrl);
    const [answer] = await Promise.all([
      callback.answer(signal),
      browser.openBrowser(indirect ? local : authorizationUrl),
    ]);
    const tokens = await exchangeAuthorization(issuer, {
      ...shared,
      ...codeIn(answer, found),
      codeVerifier,
      redirectUri: redirectUrl,
      fetchFn,
    });
    return withTokens({ issuer, metadata, client, resource, scope }, tokens);
  } finally {
    callback.close();
  }
}

/** A server that could name another as its resource would be handed that one's tokens. */
function resourceOf(url: URL, { resourceMetadata }: OAuthServerInfo): string {
  const own = resourceUrlFromServerUrl(url);
  if (!resourceMetadata) return own.origin + own.pathname;
  const { resource } = resourceMetadata;
  if (checkResourceAllowed({ requestedResource: own, configuredResource: resource })) return resource;
  throw new Error(`It asks for a token for ${resource}, which is not its own address.`);
}

function scopeOf({ launch, challenge, previous }: SignIn, found: OAuthServerInfo): string | undefined {
  const held = previous?.issuer === found.authorizationServerUrl ? previous.scope : undefined;
  const wanted =
    computeScopeUnion(launch.oauth?.scopes, held, challenge.scope) ??
    found.resourceMetadata?.scopes_supported?.join(' ');
  if (!wanted) return undefined;
  // Many issuers give no refresh token without it.
  const offline = found.authorizationServerMetadata?.scopes_supported?.find((scope) => scope === 'offline_access');
  return computeScopeUnion(wanted, offline);
}

/** A registration is made anew each time: the port changes, and an issuer may have forgotten the old one. */
async function clientOf(
  { launch, previous, fetchFn }: SignIn,
  { authorizationServerUrl: issuer, authorizationServerMetadata: metadata }: OAuthServerInfo,
  redirectUrl: URL,
  scope: string | undefined,
): Promise<OAuthClientInformationMixed> {
  const { clientId, clientSecret } = launch.oauth ?? {};
  if (clientSecret && previous && previous.issuer !== issuer)
    throw new Error(`It now signs in at ${issuer}, not ${previous.issuer}. Sign out first to use its secret there.`);
  if (clientId) return { client_id: clientId, client_secret: clientSecret };
  if (metadata && !metadata.registration_endpoint) {
    throw new Error(
      'Its sign-in service does not register clients. Register one there that returns to http://localhost:PORT/callback, ' +
        'and add "oauth": {"clientId": "…", "callbackPort": PORT} to the server.',
    );
  }
  const methods = metadata?.token_endpoint_auth_methods_supported ?? ['none'];
  const clientMetadata = {
    client_name: 'Outrider',
    redirect_uris: [redirectUrl.href],
    grant_types: ['authorization_code', 'refresh_token'],
    response_types: ['code'],
    application_type: isLoopback(redirectUrl) ? 'native' : 'web',
    token_endpoint_auth_method: ['none', 'client_secret_basic', 'client_secret_post'].find((one) =>
      methods.includes(one),
    ),
  };
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- Most servers offer no other way.
  return registerClient(issuer, { metadata, clientMetadata, scope, fetchFn });
}

function codeIn(answer: URLSearchParams, { authorizationServerMetadata: metadata }: OAuthServerInfo) {
  const iss = answer.get('iss') ?? undefined;
  try {
    const issParameterSupported = metadata?.authorization_response_iss_parameter_supported === true;
    validateAuthorizationResponseIssuer({ iss, expectedIssuer: metadata?.issuer, issParameterSupported });
  } catch {
    // Nothing that such an answer says is shown.
    throw new Error('The answer did not come from its sign-in service.');
  }
  const authorizationCode = answer.get('code');
  if (authorizationCode) return { authorizationCode, iss };
  const why = answer.get('error_description') ?? answer.get('error') ?? 'no reason is given';
  throw new Error(`Its sign-in service refused: ${oneLine(why, 300)}`);
}
