import { describe, expect, it, vi } from 'vitest';
import { policyOf } from '../policy/scopes';
import { olderOverHttp, openTracker, openWindow, running, until } from './window';

const { signal } = new AbortController();
const accepts = () => vi.fn().mockResolvedValue('{"action":"accept"}');

async function signedOut(fields = {}) {
  const tracker = await openTracker({ open: false });
  const window = openWindow();
  await window.setUser({ s: { url: tracker.url, ...fields } });
  await window.reaches('signed-out');
  const search = async (context = {}) => (await window.call('mcp__s__search', { project: 'A' }, context)).content;
  return { ...window, tracker, issuer: tracker.issuer, search, signIn: () => window.server().signIn(signal) };
}

async function signedIn() {
  const window = await signedOut();
  await window.signIn();
  expect(window.status().state).toBe('ready');
  return window;
}

describe('a sign-in', () => {
  it('waits for the user, and leaves its tokens in secret storage alone', async () => {
    const { host, signIn, search, issuer, tracker, secrets, state, logged, ledger } = await signedOut({
      headers: { 'X-Team': 'a' },
    });
    expect(host.openBrowser).not.toHaveBeenCalled();
    await signIn();
    expect(await search()).toContain('A-7');
    const [[token, asked]] = issuer.access;
    expect(asked).toMatchObject({ scope: 'read', resource: tracker.url, code_challenge_method: 'S256' });
    expect([...secrets.values()].join()).toContain(token);
    expect(host.knownSecrets).toContain(token);
    expect(JSON.stringify([[...state], logged, ledger])).not.toContain(token);
    expect(ledger).toContainEqual(
      expect.objectContaining({ host: new URL(issuer.origin).host, purpose: 'sign-in', status: 200 }),
    );
  });

  it('serves another window, and no other server', async () => {
    const { secrets, tracker } = await signedIn();
    await running({ url: tracker.url }, { secrets });
    const sent: unknown[] = [];
    const other = await olderOverHttp({ intercept: (_, __, { headers }) => void sent.push(headers.authorization) });
    await running({ url: other.url }, { secrets });
    expect(new Set(sent)).toEqual(new Set([undefined]));
  });

  it('is refreshed once for calls that fail together, and only at its own issuer', async () => {
    const { issuer, search, tracker, host } = await signedIn();
    const stranger = (await openTracker()).issuer;
    tracker.resourceMetadata = { authorization_servers: [stranger.origin] };
    issuer.access.clear();
    expect((await Promise.all([search(), search(), search()])).join()).toMatch(/(A-7[^]*){3}/);
    expect(issuer.grants.map((grant) => grant.grant_type)).toEqual(['authorization_code', 'refresh_token']);
    expect(tracker.calls).toHaveLength(3);
    expect(stranger.paths).toEqual([]);
    expect(host.openBrowser).toHaveBeenCalledTimes(1);
  });

  it('outlasts an issuer that is down', async () => {
    const { issuer, search } = await signedIn();
    issuer.access.clear();
    issuer.down = true;
    await expect(search()).rejects.toThrow(/did not run.*could not be renewed/);
    issuer.down = false;
    await until(async () => expect(await search()).toContain('A-7'));
  });

  it('is asked for on the card once it has ended, and the call then runs once', async () => {
    const { issuer, search, host, tracker, reaches } = await signedIn();
    issuer.access.clear();
    issuer.refresh.clear();
    await expect(search()).rejects.toThrow(/did not run.*must sign in/);
    await reaches('signed-out');
    expect(host.openBrowser).toHaveBeenCalledTimes(1);
    expect(await search({ ask: accepts() })).toContain('A-7');
    expect(tracker.calls).toHaveLength(1);
  });

  it('gains a scope on demand, and keeps the others', async () => {
    const { call, issuer } = await signedIn();
    const ask = accepts();
    await call('mcp__s__file', {}, { ask });
    expect(ask.mock.calls[0]?.[0].form).toMatchObject({ kind: 'sign-in', message: expect.stringContaining('write') });
    expect([...issuer.access.values()].at(-1).scope).toBe('read write');
  });

  it('is forgotten and revoked by signing out', async () => {
    const { server, secrets, issuer, reaches, tools } = await signedIn();
    await server().signOut();
    await reaches('signed-out');
    expect([secrets.size, await tools()]).toEqual([0, []]);
    await until(() => expect(issuer.refresh.size).toBe(0));
  });

  it('uses a client that was registered beforehand', async () => {
    const free = await olderOverHttp();
    free.stop();
    const { issuer, signIn, status } = await signedOut({
      oauth: { clientId: 'mine', callbackPort: String(free.port), scopes: ['a', 'b'] },
    });
    issuer.clients.set('mine', [`http://localhost:${free.port}/callback`]);
    await signIn();
    expect(status().state).toBe('ready');
    expect([...issuer.access.values()]).toMatchObject([{ client_id: 'mine', scope: 'a b' }]);
  });

  it('ignores a visit with another state, and stops listening when it is cancelled', async () => {
    const { host, issuer, server, secrets } = await signedOut();
    const waiting = new AbortController();
    issuer.callback = { state: 'other' };
    host.openBrowser.mockImplementation(async (url) => {
      expect((await fetch(url)).status).toBe(400);
      waiting.abort();
    });
    await server().signIn(waiting.signal);
    expect([secrets.size, issuer.grants]).toEqual([0, []]);
    await expect(fetch(host.externalUrl.mock.lastCall![0])).rejects.toThrow();
  });

  it.each([
    [
      'callback',
      { iss: 'https://other.example', error_description: 'Planted' },
      /did not come from its sign-in service\.$/,
    ],
    ['callback', { code: '', error: 'access_denied' }, 'refused: access_denied'],
    ['metadata', { code_challenge_methods_supported: undefined }, 'PKCE'],
    ['metadata', { registration_endpoint: undefined }, '"clientId"'],
    ['metadata', { authorization_endpoint: 'vscode://other.extension/run' }, 'needs HTTPS'],
  ])('fails if the %s has %j', async (part, fields, reason) => {
    const { issuer, signIn, secrets } = await signedOut();
    issuer[part] = fields;
    await expect(signIn()).rejects.toThrow(reason);
    expect([secrets.size, issuer.grants]).toEqual([0, []]);
  });

  it('gives a server no token for the address of another', async () => {
    const { tracker, signIn, host } = await signedOut();
    tracker.resourceMetadata = { resource: (await openTracker()).url };
    await expect(signIn()).rejects.toThrow('not its own address');
    expect(host.openBrowser).not.toHaveBeenCalled();
  });

  it.each(['', '/authorize', '/token'])('keeps away from a blocked issuer%s', async (path) => {
    const { host, issuer, signIn, ledger } = await signedOut();
    host.policy.mockReturnValue(policyOf({ admin: { 'web.blockedDomains': [issuer.origin + path] } }));
    await expect(signIn()).rejects.toThrow('blockedDomains');
    expect(issuer.paths.filter((each) => each.startsWith(path))).toEqual([]);
    expect(ledger.at(-1)?.refusal).toContain('(admin)');
  });

  it('is not offered by a server that only wants a key', async () => {
    const older = await olderOverHttp({ intercept: (_, response) => response.writeHead(401).end() });
    const { setUser, reaches, status } = openWindow();
    await setUser({ s: { url: older.url, headers: { 'X-Api-Key': 'wrong' } } });
    await reaches('failed');
    expect(status().detail).toContain('Check its "headers"');
  });
});
