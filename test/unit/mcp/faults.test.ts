import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { MessageLines } from '../../../src/mcp/client/message-lines';
import { callResult, outputOf } from '../../../src/mcp/result';
import { thisSystem } from '../../../src/process/process-tree';
import { odd, olderOverHttp, running, until } from './window';

describe('structured content', () => {
  const data = { issues: [7], open: true };
  const output = (texts: string[], structuredContent) =>
    outputOf(callResult.parse({ content: texts.map((text) => ({ type: 'text', text })), structuredContent }), 'model')
      .content;

  it.each([data, [1], 0, { result: 'ok' }])('%j follows a summary', (value) => {
    expect(output(['Found 1.'], value)).toBe(`Found 1.\n${JSON.stringify(value)}`);
  });

  it.each([
    [['Found 1.', '{\n  "open": true,\n  "issues": [7]\n}'], data],
    [['ok'], { result: 'ok' }],
    [['{"a": 1}', 'b'], { result: [{ a: 1 }, 'b'] }],
  ])('is not repeated after %j', (texts, value) => {
    expect(output(texts, value)).toBe(texts.join('\n'));
  });
});

describe('an HTTP server that restarts', () => {
  it.each([404, 400])('gets a new session after HTTP %i, and runs each call once', async (unknownSession) => {
    const older = await olderOverHttp({ unknownSession });
    const { call } = await running({ url: older.url });
    for (const calls of [3, 6]) {
      older.sessions.clear();
      await Promise.all([1, 2, 3].map(() => call('mcp__s__count')));
      expect([older.ran.length, older.sessions.size]).toEqual([calls, 1]);
    }
  });

  it('is not sent a call again that was under way, and is used again once it is back', async () => {
    const older = await olderOverHttp();
    const { call, reaches } = await running({ url: older.url });
    await expect(call('mcp__s__hang', {}, { progress: older.stop })).rejects.toThrow('may have run');
    await reaches('failed');
    await expect(call('mcp__s__count')).rejects.toThrow(/did not run.*cannot be reached/);
    const back = await olderOverHttp({ port: older.port });
    await call('mcp__s__count');
    expect([older.ran, back.ran]).toEqual([['hang'], ['count']]);
  });
});

it('loses no call to a server that closes an idle connection just as it is used again', async () => {
  const used = new WeakSet();
  const older = await olderOverHttp({
    json: true,
    intercept: (_, __, { socket }) => (used.has(socket) ? socket.destroy() : void used.add(socket)),
  });
  const { call } = await running({ url: older.url });
  for (const count of ['1', '2', '3']) expect((await call('mcp__s__count')).content).toBe(count);
});

describe('a call that is silent', () => {
  async function withClock(definition) {
    const window = await running(definition);
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => void vi.useRealTimers());
    return window;
  }

  it('ends after 10 minutes and no sooner, and does not go through fetch, which waits only 5', async () => {
    const fetch = vi.spyOn(globalThis, 'fetch');
    onTestFinished(() => fetch.mockRestore());
    let arrive;
    const arrived = new Promise((resolve) => (arrive = resolve));
    const { url } = await olderOverHttp({ intercept: ({ method }) => method === 'tools/call' && [arrive()] });
    const { call } = await withClock({ url });
    const failed = vi.fn();
    const ended = call('mcp__s__count').catch(failed);
    await arrived;
    await vi.advanceTimersByTimeAsync(599_000);
    expect(failed).not.toHaveBeenCalled();
    await vi.advanceTimersByTimeAsync(1000);
    await ended;
    expect(failed.mock.lastCall?.[0].message).toMatch(/may have run.*10 minutes/);
    expect(fetch).not.toHaveBeenCalled();
  });

  it('does not count the time that the user takes to answer', async () => {
    const { call } = await withClock(odd('asking'));
    async function ask() {
      await vi.advanceTimersByTimeAsync(3_600_000);
      return '{"action":"decline"}';
    }
    expect((await call('mcp__s__ask', {}, { ask })).content).toContain('decline');
  });
});

describe('a server that says too much', () => {
  it.each([
    ['stdio', async () => odd()],
    ['HTTP with events', async () => ({ url: (await olderOverHttp()).url })],
    ['HTTP with JSON', async () => ({ url: (await olderOverHttp({ json: true })).url })],
  ])('fails only the one call over %s', async (_, definition) => {
    const { call, status } = await running(await definition());
    await expect(call('mcp__s__big', { size: 33_000_000 })).rejects.toThrow('over 32 MB');
    expect((await call('mcp__s__big', { size: 2 })).content).toContain('xx');
    expect(status().state).toBe('ready');
  });

  it.each([
    '{"result":"BIG","jsonrpc":"2.0","id":7}\r',
    '{"jsonrpc": "2.0", "id": 7, "result": {"a": "BIG", "id": 1}}',
  ])('has the id found in %s', (line) => {
    const [onLine, onTooLong] = [vi.fn(), vi.fn()];
    const lines = new MessageLines(onLine, onTooLong);
    const bytes = Buffer.from(`${line.replace('BIG', 'x'.repeat(32_100_000))}\nnext é\n`);
    const end = bytes.length - 40;
    for (let at = 0; at < end; at += 65_536) lines.write(bytes.subarray(at, Math.min(end, at + 65_536)));
    for (const byte of bytes.subarray(end)) lines.write(Buffer.of(byte));
    expect([onTooLong.mock.calls, onLine.mock.calls]).toEqual([[[7]], [['next é']]]);
  });

  it('has only the start and the end of a flood kept', async () => {
    const { call, server, logged } = await running(odd());
    await call('mcp__s__a_b', { flood: 20_000_000 });
    await until(() => expect(server().log.text).toMatch(/The end\n$/));
    expect(server().log.text.length).toBeLessThanOrEqual(200_000);
    expect(logged.join().length).toBeLessThan(60_000);
  });
});

it.skipIf(process.platform === 'win32')('ends a server that ignores its input, when the host is killed', async () => {
  const launch = {
    command: process.execPath,
    args: ['-e', 'console.error(process.pid); setTimeout(() => {}, 30000)'],
    env: {},
  };
  const script = `import { ProcessTransport } from './src/mcp/client/process-transport';
    await new ProcessTransport(${JSON.stringify(launch)}, console.log).start();`;
  const host = spawn(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', script], {
    env: { PATH: process.env.PATH },
  });
  onTestFinished(() => void host.kill('SIGKILL'));
  const pid = String(await once(host.stdout, 'data')).trim();
  const isAlive = async () => /^\s*[^Z\s]/.test(await thisSystem.run('ps', ['-o', 'stat=', '-p', pid]));
  expect(await isAlive()).toBe(true);
  host.kill('SIGKILL');
  await until(async () => expect(await isAlive()).toBe(false));
});
