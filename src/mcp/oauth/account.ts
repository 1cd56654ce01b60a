import {
  computeScopeUnion,
  discoverOAuthServerInfo,
  extractWWWAuthenticateParams,
  OAuthError,
  refreshAuthorization,
  type FetchLike,
} from '@modelcontextprotocol/client';
import { parseJson } from '../../base/json-file';
import { explained, NotRun, Refused, refusedAccess, SignInNeeded } from '../client/errors';
import { gatedFetch, type Gate } from '../client/gated-fetch';
import type { HttpLaunch } from '../definitions/launch';
import { hashOf } from '../names';
import { withTokens, type Grant } from './grant';
import { isLoopback, signIn, type Browser, type Challenge } from './sign-in';

const GRANT = 'mcpOAuth.v1';
const REQUEST_MS = 30_000;
/** The issuer's own trouble, which says nothing about the tokens. */
const PASSING_ERRORS = ['server_error', 'temporarily_unavailable', 'too_many_requests'];

export interface Secrets {
  get(key: string): PromiseLike<string | undefined>;
  store(key: string, value: string): PromiseLike<void>;
  delete(key: string): PromiseLike<void>;
}

export interface AccountHost extends Browser {
  secrets: Secrets;
  /** Keeps a secret out of chats and logs. */
  hide(secret: string): void;
}

/** The user's sign-in to one HTTP server. It is read from secret storage each time, since windows share it. */
export class Account {
  readonly #key: string;
  #challenge: Challenge = {};
  #refreshing?: Promise<Grant | undefined>;

  constructor(
    private readonly launch: HttpLaunch,
    private readonly gate: Gate,
    private readonly host: AccountHost,
  ) {
    this.#key = `${GRANT} ${hashOf([launch.url.href, launch.oauth?.clientId])}`;
  }

  /** `fetch` for the server itself. It refreshes the token when needed, and never opens a browser. */
  readonly fetch: FetchLike = async (url, init) => {
    const send = (grant: Grant | undefined) => {
      const headers = new Headers(init?.headers);
      if (grant?.tokens) headers.set('authorization', `Bearer ${grant.tokens.access_token}`);
      return gatedFetch(this.gate)(url, { ...init, headers });
    };
    let grant = await this.#read();
    if (grant?.expiresAt !== undefined && grant.expiresAt <= Date.now()) grant = (await this.#refresh(grant)) ?? grant;
    let response = await send(grant);
    // A request that is answered with 401 has not run.
    const renewed = response.status === 401 && grant ? await this.#refresh(grant) : undefined;
    if (renewed) {
      await response.body?.cancel();
      response = await send(renewed);
    }
    const { error, scope, resourceMetadataUrl } = extractWWWAuthenticateParams(response);
    const lacksScope = response.status === 403 && error === 'insufficient_scope';
    if (response.status !== 401 && !lacksScope) return response;
    await response.body?.cancel();
    this.#challenge = {
      resourceMetadataUrl: resourceMetadataUrl ?? this.#challenge.resourceMetadataUrl,
      scope: computeScopeUnion(this.#challenge.scope, scope),
    };
    if (lacksScope) throw new SignInNeeded(`It needs more access than you have given it: ${scope ?? 'a wider scope'}.`);
    if (grant) throw new SignInNeeded('Your sign-in has ended.');
    throw (await this.#offersSignIn()) ? new SignInNeeded('It needs you to sign in.') : refusedAccess(401);
  };

  async isSignedIn(): Promise<boolean> {
    return (await this.#read()) !== undefined;
  }

  async signIn(signal: AbortSignal): Promise<void> {
    const { launch, host } = this;
    this.#check(launch.url);
    const grant = await signIn({
      launch,
      challenge: this.#challenge,
      previous: await this.#read(),
      browser: host,
      fetchFn: this.#fetchFn,
      check: (page) => {
        this.#check(page);
        const refusal = this.gate.refusal(page);
        const sent = { chat: undefined, method: 'GET', host: page.host, bytes: 0 };
        this.gate.record({ ...sent, purpose: 'sign-in page, in the browser', refusal });
        if (refusal !== undefined) throw new Refused(refusal);
      },
      signal,
    });
    await this.#store(grant);
  }

  /** Forgets the tokens, and then asks the issuer to withdraw them. */
  async signOut(): Promise<void> {
    await this.#refreshing?.catch(() => undefined);
    const grant = await this.#read();
    await this.host.secrets.delete(this.#key);
    this.#challenge = {};
    const endpoint = grant?.metadata && 'revocation_endpoint' in grant.metadata && grant.metadata.revocation_endpoint;
    if (!grant?.tokens || typeof endpoint !== 'string') return;
    const { client_id, client_secret } = grant.client;
    const token = grant.tokens.refresh_token ?? grant.tokens.access_token;
    const body = new URLSearchParams({ token, client_id, ...(client_secret && { client_secret }) });
    const headers = { 'content-type': 'application/x-www-form-urlencoded' };
    void this.#fetchFn(endpoint, { method: 'POST', headers, body })
      .then((response) => response.text())
      .catch(() => undefined);
  }

  /** `fetch` for discovery and for the issuer. The server's own headers never go there. */
  readonly #fetchFn: FetchLike = async (url, init) => {
    this.#check(new URL(url));
    return gatedFetch(this.gate, 'sign-in')(url, { ...init, signal: AbortSignal.timeout(REQUEST_MS) });
  };

  /** The server chooses these addresses, and one that is elsewhere has no business with this machine's own ports. */
  #check(url: URL): void {
    const isSafe = isLoopback(url)
      ? isLoopback(this.launch.url) && /^https?:$/.test(url.protocol)
      : url.protocol === 'https:';
    if (!isSafe) throw new Refused(`A sign-in needs HTTPS, and cannot go to ${url.protocol}//${url.host}.`);
  }

  /** A server that wants a key in a header answers 401 too. */
  async #offersSignIn(): Promise<boolean> {
    if (this.#challenge.resourceMetadataUrl || this.launch.oauth) return true;
    const found = await discoverOAuthServerInfo(this.launch.url, { fetchFn: this.#fetchFn }).catch(() => undefined);
    if (!found) return Object.keys(this.launch.headers).length === 0;
    return (found.resourceMetadata ?? found.authorizationServerMetadata) !== undefined;
  }

  /** Newer tokens than those of `used`, if there are any to be had. A refresh token is often good only once. */
  #refresh(used: Grant): Promise<Grant | undefined> {
    return (this.#refreshing ??= this.#refreshAlone(used).finally(() => (this.#refreshing = undefined)));
  }

  async #refreshAlone(used: Grant): Promise<Grant | undefined> {
    const isNewer = (grant?: Grant) => grant?.tokens?.access_token !== used.tokens?.access_token;
    const grant = await this.#read();
    if (isNewer(grant)) return grant;
    const refreshToken = grant?.tokens?.refresh_token;
    if (!grant || !refreshToken) return undefined;
    const { issuer, metadata, client: clientInformation, resource } = grant;
    const options = { metadata, clientInformation, refreshToken, resource, fetchFn: this.#fetchFn };
    const tokens = await refreshAuthorization(issuer, options).catch((error: unknown) => {
      if (error instanceof OAuthError && !PASSING_ERRORS.includes(error.code)) return undefined;
      throw new NotRun(`Your sign-in could not be renewed. ${explained(error).message}`);
    });
    // Meanwhile another window may have refreshed the tokens, or the user may have signed out.
    const latest = await this.#read();
    if (isNewer(latest) && (!tokens || !latest)) return latest;
    const next = tokens ? withTokens(grant, tokens) : { ...grant, tokens: undefined, expiresAt: undefined };
    await this.#store(next);
    return tokens && next;
  }

  async #read(): Promise<Grant | undefined> {
    const grant = parseJson((await this.host.secrets.get(this.#key)) ?? '') as Grant | undefined;
    if (grant) this.#hide(grant);
    return grant;
  }

  async #store(grant: Grant): Promise<void> {
    this.#hide(grant);
    await this.host.secrets.store(this.#key, JSON.stringify(grant));
  }

  #hide({ tokens, client }: Grant): void {
    for (const secret of [tokens?.access_token, tokens?.refresh_token, client.client_secret])
      if (secret) this.host.hide(secret);
  }
}
