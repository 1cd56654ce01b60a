import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
// @ts-expect-error The package has no types.
import { createServer } from '@modelcontextprotocol/server-everything/dist/server/index.js';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { argumentsOf } from '../../../src/mcp/prompts';
import { listen } from '../../rig/mcp/listen';
import { odd, olderOverHttp, openTracker, running, until } from './window';

const trackerProcess = (delay: number) => ({
  command: `"${process.execPath}" --import tsx test/rig/mcp/tracker.ts ${delay}`,
  cwd: process.cwd(),
});
const answers = (answer) => vi.fn().mockResolvedValue(JSON.stringify(answer));

describe('a server of 2026-07-28', () => {
  it.each([
    ['HTTP', async () => ({ url: (await openTracker()).url })],
    ['stdio, slower to start than the probe waits', async () => trackerProcess(2000)],
  ])('is called, asks its question and gets the roots over %s', async (_, definition) => {
    const { call, server, folder } = await running(await definition());
    expect(server().version).toBe('2026-07-28');
    expect((await call('mcp__s__search', { project: 'SHOP' })).content).toBe('Found 1 issue.\n{"issues":["SHOP-7"]}');
    expect(JSON.parse((await call('mcp__s__roots')).content)).toEqual({
      roots: [{ name: 'my app', uri: pathToFileURL(folder).href }],
    });

    const ask = answers({ action: 'accept', content: { title: 'Bug', unasked: 1 } });
    const filed = await call('mcp__s__file', {}, { ask });
    expect(JSON.parse(filed.content)).toEqual({ title: 'Bug', priority: 'low', notify: true });
    expect(ask.mock.lastCall?.[0]).toMatchObject({
      from: 's',
      form: { fields: [{ kind: 'text', required: true }, { kind: 'choice' }, { kind: 'integer', min: 1 }, {}] },
    });
    expect((await call('mcp__s__file', {}, { ask: answers({ action: 'decline' }) })).content).toBe('null');
    expect((await call('mcp__s__file', {}, { ask, forScript: true })).content).toBe('null');
  });

  it('gets arguments in the headers that it asks for, and announces new tools', async () => {
    const tracker = await openTracker();
    const { call, status } = await running({ url: tracker.url });
    await call('mcp__s__search', { project: 'SHOP' });
    expect(tracker.calls).toMatchObject([{ 'mcp-param-project': 'SHOP' }]);
    tracker.options = { more: true };
    tracker.handler.notify.toolsChanged();
    await until(() => expect(status().detail).toBe('6 tools'));
  });

  it('has a page opened only if the user accepts', async () => {
    const tracker = await openTracker();
    const { call, host } = await running({ url: tracker.url });
    const input = { url: `${tracker.origin}/resource?a=%2F` };
    await call('mcp__s__pay', input, { ask: answers({ action: 'decline' }) });
    await expect(
      call('mcp__s__pay', { url: 'file:///etc/hosts' }, { ask: answers({ action: 'accept' }) }),
    ).rejects.toThrow();
    expect(host.openBrowser).not.toHaveBeenCalled();
    expect((await call('mcp__s__pay', input, { ask: answers({ action: 'accept' }) })).content).toContain('accept');
    expect(host.openBrowser.mock.lastCall?.[0].href).toBe(input.url);
  });

  it('offers prompts and resources, which the model can list and read', async () => {
    const { call, server } = await running({ url: (await openTracker()).url });
    await until(() => expect(server().offer.prompts).toMatchObject([{ name: 'triage' }]));
    expect(server().offer.resources).toEqual([{ name: 'Roadmap', uri: 'tracker://roadmap' }]);
    expect((await call('mcp__s__list_resources')).content).toContain('tracker://roadmap');
    expect((await call('mcp__s__read_resource', { uri: 'tracker://roadmap' })).content).toBe('Ship sign-in in May.');
  });
});

describe('an older server', () => {
  it.each(['deaf', 'strict'])('connects although it is %s to the question about its version', async (mode) => {
    expect((await running(odd(mode))).server().version).toBe('2025-11-25');
  });

  it('connects although it answers that question with HTTP 500', async () => {
    const older = await olderOverHttp({
      intercept: ({ method }, response) => method === 'server/discover' && response.writeHead(500).end(),
    });
    expect((await running({ url: older.url })).server().version).toBe('2025-11-25');
  });

  it.each([{ type: 'sse' }, {}])('connects over SSE with %j, and again after its stream has ended', async (type) => {
    let transport;
    const listener = await listen(async (request, response) => {
      if (request.url.startsWith('/messages')) return transport.handlePostMessage(request, response);
      if (request.method !== 'GET') return response.writeHead(405).end();
      transport = new SSEServerTransport('/messages', response);
      const { server, cleanup } = createServer();
      response.on('close', () => cleanup());
      await server.connect(transport);
    });
    onTestFinished(listener.stop);
    const { call } = await running({ ...type, url: `${listener.origin}/sse` });
    expect((await call('mcp__s__echo', { message: 'a' })).content).toBe('Echo: a');
    const first = transport;
    await first.close();
    await until(() => expect(transport).not.toBe(first));
    expect((await call('mcp__s__echo', { message: 'b' })).content).toBe('Echo: b');
  });

  /** Two chats call the server, and only the first call leads to a question. */
  async function twoChats(definition) {
    const { serverList, host } = await running(definition);
    const turn = new AbortController();
    onTestFinished(() => turn.abort());
    const call = async (chat: string, name: string, context) => {
      const tools = await serverList.tools(host.policy(), turn.signal, () => ({ id: chat, entries: 0 }));
      const tool = tools.find((each) => each.name === `mcp__s__${name}`)!;
      return (await tool.prepare({}, { signal: turn.signal, progress() {}, ...context })).run();
    };
    const other = vi.fn((_, withdrawn) => new Promise((resolve) => (withdrawn.onabort = () => resolve(undefined))));
    await new Promise((progress) => void call(randomUUID(), 'hang', { ask: other, progress }).catch(() => undefined));
    const ask = answers({ action: 'accept', content: { name: 'main' } });
    expect((await call(randomUUID(), 'ask', { ask })).content).toContain('main');
    return { ask, other };
  }

  it('asks over HTTP in the chat that made the call', async () => {
    const { ask, other } = await twoChats({ url: (await olderOverHttp()).url });
    expect(ask.mock.lastCall?.[0].form.shared).toBeUndefined();
    expect(other).not.toHaveBeenCalled();
  });

  it('asks over stdio in each chat that is calling it, until one answers', async () => {
    const { ask, other } = await twoChats(odd('asking'));
    expect(ask.mock.lastCall?.[0].form.shared).toBe(true);
    expect(other.mock.lastCall?.[1].aborted).toBe(true);
  });

  it('is told when the folders change', async () => {
    const older = await olderOverHttp();
    const { host, setUser, folder } = await running({ url: older.url });
    host.folders.mockReturnValue([{ name: 'api', path: path.join(folder, 'api') }]);
    await setUser({ s: { url: older.url } });
    await until(() => expect(older.roots).toMatchObject([{ name: 'api' }]));
  });
});

describe("a prompt's arguments", () => {
  const prompt = (...names) => ({ name: 'p', arguments: names.map((name, at) => ({ name, required: at === 0 })) });

  it.each([
    ['7', { issue: '7' }],
    [`"SHOP 7" what's slow, and why`, { issue: 'SHOP 7', focus: "what's slow, and why" }],
    ['focus="the cache" 7', { issue: '7', focus: 'the cache' }],
  ])('reads %s', (typed, values) => {
    expect(argumentsOf(prompt('issue', 'focus'), typed)).toEqual(values);
  });

  it('keeps the lines of a single argument, and names one that is missing', () => {
    expect(argumentsOf(prompt('code'), 'if (a)\n  b("c")')).toEqual({ code: 'if (a)\n  b("c")' });
    expect(() => argumentsOf(prompt('issue', 'focus'), '')).toThrow('needs issue. It takes: <issue> [focus]');
  });
});
