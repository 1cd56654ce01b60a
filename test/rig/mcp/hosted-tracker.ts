import { createHash, randomUUID } from 'node:crypto';
import { text } from 'node:stream/consumers';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { listen, sendJson } from './listen';
import { tracker } from './tracker';

/** An OAuth issuer that checks PKCE, the redirect and the resource, and takes each code and refresh token once. */
async function startIssuer(withPage: boolean) {
  const clients = new Map();
  const codes = new Map();
  const state = {
    access: new Map(),
    refresh: new Map(),
    /** The form of every request for tokens. */
    grants: [] as Record<string, string>[],
    metadata: {} as Record<string, unknown>,
    /** Overrides what the browser brings back. */
    callback: {} as Record<string, string>,
    down: false,
  };

  function authorize(query, response) {
    if (!clients.get(query.client_id)?.includes(query.redirect_uri)) return response.writeHead(400).end('Bad client');
    const code = randomUUID();
    codes.set(code, query);
    const back = `${query.redirect_uri}?${new URLSearchParams({ code, state: query.state, iss: origin, ...state.callback })}`;
    if (!withPage) return response.writeHead(302, { location: back }).end();
    response.writeHead(200, { 'content-type': 'text/html' }).end(`<a href="${back}">Give access</a>`);
  }

  function token(form, response) {
    state.grants.push(form);
    const [store, key] = form.grant_type === 'refresh_token' ? [state.refresh, form.refresh_token] : [codes, form.code];
    const asked = store.get(key);
    store.delete(key);
    const challenge = createHash('sha256').update(String(form.code_verifier)).digest('base64url');
    const proven = store !== codes || (challenge === asked?.code_challenge && form.redirect_uri === asked.redirect_uri);
    if (!asked || !proven || form.resource !== asked.resource || form.client_id !== asked.client_id)
      return sendJson(response, { error: 'invalid_grant' }, 400);
    const tokens = { access_token: randomUUID(), refresh_token: randomUUID(), token_type: 'Bearer', expires_in: 3600 };
    state.access.set(tokens.access_token, asked);
    state.refresh.set(tokens.refresh_token, asked);
    sendJson(response, tokens);
  }

  const listener = await listen(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, origin);
    const body = await text(request);
    const form = Object.fromEntries(new URLSearchParams(body));
    if (state.down) return response.writeHead(503).end();
    if (pathname === '/authorize') return authorize(Object.fromEntries(searchParams), response);
    if (pathname === '/token') return token(form, response);
    if (pathname === '/revoke') return response.end(String(state.refresh.delete(form.token)));
    if (pathname === '/register') {
      const client = { ...JSON.parse(body), client_id: randomUUID() };
      clients.set(client.client_id, client.redirect_uris);
      return sendJson(response, client, 201);
    }
    if (pathname !== '/.well-known/oauth-authorization-server') return response.writeHead(404).end();
    sendJson(response, {
      issuer: origin,
      authorization_endpoint: `${origin}/authorize`,
      token_endpoint: `${origin}/token`,
      registration_endpoint: `${origin}/register`,
      revocation_endpoint: `${origin}/revoke`,
      response_types_supported: ['code'],
      code_challenge_methods_supported: ['S256'],
      authorization_response_iss_parameter_supported: true,
      ...state.metadata,
    });
  });
  const { origin } = listener;
  return Object.assign(state, listener, { clients });
}

/** The tracker over HTTP. Unless it is `open` it demands OAuth, and its tool `file` needs the scope `write`. */
export async function hostTracker({ open = false, withPage = false } = {}) {
  const issuer = await startIssuer(withPage);
  const state = { issuer, options: {}, resourceMetadata: {}, calls: [] as Record<string, string>[] };
  const handler = createMcpHandler(() => tracker(state.options), { legacy: 'reject' });
  const serve = toNodeHandler(handler);
  const listener = await listen((request, response) => {
    const { url: path, headers } = request;
    if (path === '/resource') {
      const metadata = { resource: url, authorization_servers: [issuer.origin], scopes_supported: ['read'] };
      return sendJson(response, { ...metadata, ...state.resourceMetadata });
    }
    const refuse = (status, more = '') =>
      response
        .writeHead(status, { 'www-authenticate': `Bearer resource_metadata="${listener.origin}/resource"${more}` })
        .end();
    const granted = issuer.access.get(headers.authorization?.replace('Bearer ', ''));
    if (!open && granted?.resource !== url) return refuse(401);
    if (!open && headers['mcp-name'] === 'file' && !granted.scope.includes('write'))
      return refuse(403, ', error="insufficient_scope", scope="write"');
    if (headers['mcp-method'] === 'tools/call') state.calls.push(headers);
    return serve(request, response);
  });
  const url = `${listener.origin}/mcp`;
  function stop() {
    issuer.stop();
    listener.stop();
  }
  return Object.assign(state, listener, { url, handler, stop });
}
