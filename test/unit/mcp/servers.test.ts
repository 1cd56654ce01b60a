import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
// @ts-expect-error The package has no types.
import { createServer } from '@modelcontextprotocol/server-everything/dist/server/index.js';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { thisSystem } from '../../../src/process/process-tree';
import { everything, odd, openWindow, run, running, until } from './window';

/** Its own HTTP entry point listens on every interface, so its server object is hosted here. */
async function everythingOverHttp() {
  const sessions = new Map<unknown, StreamableHTTPServerTransport>();
  const answer = async (request, response) => {
    if (request.url === '/sse') return response.writeHead(405).end('<html>Method Not Allowed</html>');
    if (request.url === '/') return response.writeHead(200, { 'content-type': 'text/html' }).end('<html></html>');
    if (request.headers.authorization !== 'Bearer typed-secret-1') return response.writeHead(401).end();
    const id = request.headers['mcp-session-id'];
    if (id) return sessions.get(id)?.handleRequest(request, response) ?? response.writeHead(404).end();
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (created) => void sessions.set(created, transport),
    });
    const { server, cleanup } = createServer();
    transport.onclose = cleanup;
    await server.connect(transport);
    await transport.handleRequest(request, response);
  };
  const listener = http.createServer((request, response) => void answer(request, response)).listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const stop = () => listener.close().closeAllConnections();
  onTestFinished(stop);
  const url = `http://127.0.0.1:${(listener.address() as AddressInfo).port}/mcp`;
  return { sessions, stop, definition: { url, headers: { Authorization: 'Bearer ${input:token}' } } };
}

describe('the reference server', () => {
  it.each(['stdio', 'http'])('answers with text, images, JSON and errors over %s', async (kind) => {
    const definition = kind === 'stdio' ? everything : (await everythingOverHttp()).definition;
    const { call, tools } = await running(definition, { allowTools: ['mcp__s__get-*'] });
    expect((await call('mcp__s__echo', { message: 'hé' })).content).toBe('Echo: hé');
    expect((await call('mcp__s__get-tiny-image')).content[1].source.media_type).toBe('image/png');
    expect((await call('mcp__s__get-tiny-image', {}, { forScript: true })).content).toContain('left out: image');
    const weather = await call('mcp__s__get-structured-content', { location: 'Chicago' }, { forScript: true });
    expect(JSON.parse(weather.content)).toHaveProperty('temperature');
    expect((await call('mcp__s__get-sum', { a: 'one' })).isError).toBe(true);

    const all = await tools();
    expect(all.every(({ deferred }) => deferred)).toBe(true);
    expect(all.find(({ name }) => name === 'mcp__s__get-sum')).toHaveProperty('scriptOutput');
    expect(all.find(({ name }) => name === 'mcp__s__get-structured-content')?.scriptOutput).toContain('"humidity"');
    expect(all.find(({ name }) => name === 'mcp__s__echo')).not.toHaveProperty('scriptOutput');
  });

  it('asks for a refused token again', async () => {
    const { setUser, host, serverList, reaches, status } = openWindow();
    await setUser({ s: (await everythingOverHttp()).definition });
    host.ask.mockResolvedValueOnce('wrong-token');
    await serverList.restart('s');
    await reaches('failed');
    expect(status().detail).toContain('HTTP 401');
    await serverList.restart('s');
    await reaches('ready');
  });

  it('lets a restart replace the token of a server that runs', async () => {
    const { host, serverList, reaches, call } = await running({ ...everything, env: { TOKEN: '${input:token}' } });
    host.ask.mockResolvedValue('typed-secret-2');
    await serverList.restart('s');
    await reaches('ready');
    expect(JSON.parse((await call('mcp__s__get-env')).content).TOKEN).toBe('typed-secret-2');
    expect(host.ask.mock.lastCall?.[2]).toBe('typed-secret-1');
  });

  it.each(['/sse', '/'])('says that %s is no address of an MCP server', async (path) => {
    const { setUser, reaches, status } = openWindow();
    await setUser({ s: { url: new URL(path, (await everythingOverHttp()).definition.url).href } });
    await reaches('failed');
    expect(status().detail).toMatch(/^Its URL answers neither streamable HTTP nor SSE[^<]*$/);
  });

  it('gets a new session when it has forgotten the old one', async () => {
    const { definition, sessions } = await everythingOverHttp();
    const { call } = await running(definition);
    sessions.clear();
    expect((await call('mcp__s__echo', { message: 'a' })).content).toBe('Echo: a');
    expect(sessions.size).toBe(1);
  });

  it('ends a call when its HTTP server dies', async () => {
    const { definition, stop } = await everythingOverHttp();
    const { call, reaches } = await running(definition);
    const slow = call('mcp__s__trigger-long-running-operation', { duration: 5, steps: 50 }, { progress: stop });
    await expect(slow).rejects.toThrow('may have run');
    await reaches('failed');
  });
});

describe('a server that misbehaves', () => {
  it('has its odd names and parameters mapped there and back', async () => {
    const { tools, call, status } = await running(odd());
    const names = (await tools()).map(({ name }) => name);
    expect(status().detail).toBe('11 tools, 2 left out (see the log)');
    expect(new Set(names).size).toBe(11);
    for (const name of names) expect(name).toMatch(/^[\w-]{1,128}$/);
    const heard = async (name, input = {}) => JSON.parse((await call(name, input)).content);
    expect((await heard('mcp__s__a_b')).name).toBe('a_b');
    expect((await heard(names.find((name) => name.startsWith('mcp__s__a_b_')))).name).toBe('a.b');
    expect((await heard('mcp__s__odd-input', { filter_name_: 'x' })).input).toEqual({ 'filter[name]': 'x' });
  });

  it('gives the same definitions in whatever order it lists them', async () => {
    const [one, other] = await Promise.all([running(odd()), running(odd('reversed'))]);
    expect(JSON.stringify(await other.tools())).toBe(JSON.stringify(await one.tools()));
  });

  it.each([
    ['thousand', 1000],
    ['circle', 5],
  ])('has its pages read to the end: %s', async (mode, count) => {
    expect(await (await running(odd(mode))).tools()).toHaveLength(count);
  });

  it('serves scripts only with read-only tools that are not recursive, and uncut', async () => {
    const { tools, call } = await running(odd(), { allowTools: ['*'] });
    const open = (await tools()).filter((tool) => tool.readOnly || tool.scriptOutput);
    expect(open.map(({ name }) => name)).toEqual(['mcp__s__big']);
    expect((await call('mcp__s__big', {}, { forScript: true })).content).toHaveLength(200_002);
    expect((await call('mcp__s__big')).content).toMatch(/^.{60000}\n\[Cut short/);
  });

  it('keeps its tools through a crash and a restart', async () => {
    const { tools, call, serverList, reaches } = await running(odd());
    const before = await tools();
    await expect(call('mcp__s__crash')).rejects.toThrow(/may have run.*exited with code 3/);
    await reaches('failed');
    expect(JSON.stringify(await tools())).toBe(JSON.stringify(before));
    await expect(call('mcp__s__a_b')).rejects.toThrow(/did not run.*exited with code 3/);
    await serverList.restart('s');
    await reaches('ready');
    expect((await run(before.find(({ name }) => name === 'mcp__s__a_b'))).content).toContain('a_b');
  });

  it('is told of a stopped call, and of no finished one', async () => {
    const { call } = await running(odd());
    const turn = new AbortController();
    await call('mcp__s__a_b', {}, { signal: turn.signal });
    await expect(call('mcp__s__hang', {}, { signal: turn.signal, progress: () => turn.abort() })).rejects.toThrow();
    expect((await call('mcp__s__cancelled')).content).toBe('1');
  });

  it('may change its list', async () => {
    const { tools, call } = await running(odd());
    const [old] = await tools();
    await call('mcp__s__change');
    await until(async () => expect((await tools()).map(({ name }) => name)).toEqual(['mcp__s__new']));
    await expect(run(old)).rejects.toThrow('no longer offers');
  });

  it('does not hold up a turn by never answering', async () => {
    const { setUser, tools, status } = openWindow();
    await setUser({ s: odd('silent') });
    expect(await tools(AbortSignal.abort())).toEqual([]);
    expect(await tools()).toEqual([]);
    expect(status().state).toBe('starting');
  });

  it('says why it did not start, without its secret', async () => {
    const { setUser, serverList, reaches, status, logged } = openWindow();
    await setUser({ s: { ...odd('dies'), env: { TOKEN: '${input:token}' } } });
    await serverList.restart('s');
    await reaches('failed');
    expect(status().detail).toBe('It exited with code 2. Bad token [secret]');
    expect(logged.join()).toContain('Bad token [secret]');
    expect(logged.join()).not.toContain('typed-secret');
    await setUser({ s: { command: 'no-such-program --flag' } });
    await reaches('failed');
    expect(status().detail).toMatch(/"no-such-program" did not start.*ENOENT/);
  });

  it('shows what it printed in place of MCP before it exited', async () => {
    const { setUser, reaches, status } = openWindow();
    await setUser({
      s: { command: process.execPath, args: ['-e', 'console.log("Usage: s DIR"); process.exitCode = 1'] },
    });
    await reaches('failed');
    expect(status().detail).toBe('It exited with code 1. Usage: s DIR');
  });

  it.each(['the window closes', 'it is removed', 'it crashes'])('leaves no process when %s', async (event) => {
    const { call, serverList, setUser } = await running(odd());
    const pids = JSON.parse((await call('mcp__s__spawn')).content);
    const alive = async () => {
      const states = await thisSystem.run('ps', ['-o', 'stat=', '-p', pids.join(',')]);
      return states.split('\n').filter((state) => /^\s*[^Z\s]/.test(state)).length;
    };
    expect(await alive()).toBe(2);
    if (event === 'it crashes') await call('mcp__s__crash').catch(vi.fn());
    else await (event === 'it is removed' ? setUser({}) : serverList.dispose());
    await until(async () => expect(await alive()).toBe(0));
  });
});
