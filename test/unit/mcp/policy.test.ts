import { describe, expect, it } from 'vitest';
import { serverRefusal } from '../../../src/mcp/definitions/allowed';
import { hashOf } from '../../../src/mcp/names';
import { whyBlocked } from '../../../src/policy/domains/blocked';
import { isStricter } from '../../../src/policy/policy';
import { policyOf } from '../policy/scopes';
import { odd, olderOverHttp, openWindow, running } from './window';

const allowing = (entries) => policyOf({ admin: { 'mcp.allowedServers': entries } });

describe('the list of allowed servers', () => {
  const launch = (text: string) => {
    const [command, ...args] = text.split('|');
    return URL.canParse(text) ? { url: new URL(text), headers: {} } : { command, args, cwd: '/', env: {} };
  };

  it.each([
    ['https://mcp.acme.com', 'https://MCP.acme.com:443/a?b', true],
    [' mcp.acme.com/team/* ', 'https://mcp.acme.com/team/mcp', true],
    ['https://*.acme.com/', 'https://a.acme.com/mcp', true],
    ['*.acme.com', 'https://notacme.com', false],
    ['mcp.acme.com', 'http://mcp.acme.com', false],
    ['mcp.acme.com', 'https://mcp.acme.com.other.com', false],
    ['mcp.acme.com', 'https://mcp.acme.com:8443', false],
    ['mcp.acme.com/team', 'https://mcp.acme.com/teams', false],
    ['mcp.acme.com/team', 'https://mcp.acme.com/team/../admin', false],
    ['npx  -y @acme/notes', 'npx|-y|@acme/notes', true],
    ['npx -y @acme/notes', 'npx|-y|@acme/notes|--all', false],
    ['npx -y @acme/notes *', 'npx|-y|@acme/notes|--all', true],
    ['npx -y @acme/notes *', 'npx|-y|@acme/notes-2', false],
    ['"/opt/my tools/notes"', '/opt/my tools/notes', true],
  ])('with %j and the server %s, allows: %s', (entry, server, allowed) => {
    expect(serverRefusal(launch(server), allowing([entry])) === undefined).toBe(allowed);
  });

  it('cannot be widened by another scope, and allows none if it is empty', () => {
    const both = policyOf({ admin: { 'mcp.allowedServers': ['a'] }, user: { 'mcp.allowedServers': ['a', 'b'] } });
    expect(serverRefusal(launch('a'), both)).toBeUndefined();
    expect(serverRefusal(launch('b'), both)).toContain('(admin)');
    expect(serverRefusal(launch('a'), allowing([]))).toBeDefined();
    expect([isStricter(both, policyOf()), isStricter(policyOf(), both), isStricter(both, both)]).toEqual([
      true,
      false,
      false,
    ]);
  });
});

it.each([
  ['acme.com', 'https://mcp.ACME.com./x', true],
  ['acme.com', 'https://notacme.com', false],
  ['https://acme.com/team/*', 'https://acme.com//%54eam/mcp', true],
  ['acme.com/team', 'https://acme.com/mcp', false],
  ['*.corp.internal', 'https://mcp.corp.internal', true],
  ['localhost:80', 'http://localhost', true],
  ['localhost:3000', 'http://localhost:3001', false],
  ['10.0.0.5', 'http://10.0.0.5:8080', true],
  ['exa mple.com', 'https://acme.com', true],
  ['*', 'https://acme.com', true],
])('a block of %j and the address %s: %s', (entry, address, blocked) => {
  const { web } = policyOf({ user: { 'web.blockedDomains': [entry] } });
  expect(whyBlocked(new URL(address), web.blocked) !== undefined).toBe(blocked);
});

it.each([
  [{ 'mcp.enabled': false }, 'outrider.mcp.enabled (admin)'],
  [{ 'mcp.allowedServers': ['other'] }, 'outrider.mcp.allowedServers (admin)'],
  [{ 'web.blockedDomains': ['127.0.0.1'] }, 'outrider.web.blockedDomains'],
  [{ 'mcp.enabld': false }, 'cannot be read'],
])('stops a server that runs, and asks for no acceptance, under %j', async (admin, reason) => {
  const { url } = await olderOverHttp();
  const { host, setUser, setFile, serverList, status, tools } = await running({ url });
  host.policy.mockReturnValue(policyOf({ admin, user: { 'mcp.enabled': true } }));
  await setUser({ s: { url } });
  expect(status()).toMatchObject({ state: 'off', detail: expect.stringContaining(reason) });
  expect(await tools()).toEqual([]);
  await setFile({ servers: { s: { url } } });
  await serverList.restart('s');
  expect(status().state).toBe('off');
  expect(host.confirm).not.toHaveBeenCalled();
});

it('follows a redirect within the origin, unless it leads to what is blocked, and none to another', async () => {
  const other = await olderOverHttp();
  const places = { '/old': '/mcp', '/to-private': '/private', '/away': other.url };
  const older = await olderOverHttp({
    intercept: (_, response, { url }) => places[url] && response.writeHead(307, { location: places[url] }).end(),
  });
  const { host, setUser, reaches, status } = await running({ url: `${older.origin}/old` });
  host.policy.mockReturnValue(policyOf({ user: { 'web.blockedDomains': [`${older.origin}/private`] } }));
  await setUser({ s: { url: `${older.origin}/to-private` } });
  await reaches('failed');
  expect(status().detail).toContain('blockedDomains');
  await setUser({ s: { url: `${older.origin}/away` } });
  await reaches('failed');
  expect(status().detail).toContain(`Redirect to ${other.url} not followed`);
  expect(status().detail).not.toContain('redirectPolicy');
  expect([older.paths.includes('/private'), other.paths]).toEqual([false, []]);
});

it('keeps a disabled server off until it is restarted', async () => {
  const { url } = await olderOverHttp();
  const { serverList, setUser, status, tools, reaches } = await running({ url });
  await serverList.disable('s');
  await setUser({ s: { url } });
  expect([status().state, await tools()]).toEqual(['off', []]);
  await serverList.restart('s');
  await reaches('ready');
});

it('honours an acceptance from before OAuth, unless the sign-in would pass a variable on', async () => {
  const { url } = await olderOverHttp();
  const { setFile, state, folder, status } = openWindow({ environment: { SECRET: 'a' } });
  const key = `mcpAccepted.v1 ${hashOf([`${folder}/.mcp.json`, 's'])}`;
  state.set(key, hashOf([{ url }, {}]));
  await setFile({ servers: { s: { url, oauth: { clientId: 'a' } } } });
  expect(status().state).toBe('starting');
  await setFile({ servers: { s: { url, oauth: { clientId: 'a', clientSecret: '${SECRET}' } } } });
  expect(status().state).toBe('unapproved');
});

it('notes a call to a process in the ledger, without its arguments', async () => {
  const { call, ledger } = await running(odd());
  await call('mcp__s__a_b', { note: 'private' });
  expect(ledger).toMatchObject([{ server: 's', method: 'stdio', purpose: 'tools/call a_b' }]);
  expect(JSON.stringify(ledger)).not.toContain('private');
});
