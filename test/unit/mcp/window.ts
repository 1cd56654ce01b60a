import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { withoutSecrets } from '../../../src/log/redact';
import { ServerList } from '../../../src/mcp/server-list';
import type { CallContext } from '../../../src/tools/tool';
import { hostTracker } from '../../rig/mcp/hosted-tracker';
import { hostOlderServer } from '../../rig/mcp/older-server';
import { policyOf } from '../policy/scopes';

export const KEY = 'dummy-key-of-this-window';
export const everything = {
  command: process.execPath,
  args: [path.resolve('node_modules/@modelcontextprotocol/server-everything/dist/index.js'), 'stdio'],
};
export const odd = (mode = 'plain') => ({
  command: process.execPath,
  args: ['--import', 'tsx', path.join(import.meta.dirname, 'odd-server.ts'), mode],
  cwd: process.cwd(),
});
export const until = (check) => vi.waitFor(check, { timeout: 15_000 });

export async function openTracker(options = { open: true }) {
  const tracker = await hostTracker(options);
  onTestFinished(tracker.stop);
  return tracker;
}

export async function olderOverHttp(options = {}) {
  const older = await hostOlderServer(options);
  onTestFinished(older.stop);
  return older;
}

/** The servers of a window with one folder, whose user agrees to everything unless a test says otherwise. */
export function openWindow({ environment = {}, allowTools = [] as string[], secrets = new Map() } = {}) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'outrider-mcp-'));
  const [state, logged, ledger] = [new Map(), [] as string[], [] as Record<string, unknown>[]];
  const host = {
    environment: { PATH: process.env.PATH, ...environment },
    knownSecrets: new Set([KEY]),
    state: { get: (key) => state.get(key), update: (key, value) => Promise.resolve(void state.set(key, value)) },
    secrets: {
      get: (key) => Promise.resolve(secrets.get(key)),
      store: (key, value) => Promise.resolve(void secrets.set(key, value)),
      delete: (key) => Promise.resolve(void secrets.delete(key)),
    },
    policy: vi.fn(() => policyOf({ user: { 'permissions.allowTools': allowTools } })),
    confirm: vi.fn().mockResolvedValue(true),
    ask: vi.fn().mockResolvedValue('typed-secret-1'),
    changed: vi.fn(),
    folders: vi.fn(() => [{ name: 'my app', path: folder }]),
    record(sent) {
      ledger.push(sent);
      return (answer) => Object.assign(sent, answer);
    },
    externalUrl: vi.fn((local) => Promise.resolve(local)),
    // The sign-in pages of these tests agree at once, and redirect.
    openBrowser: vi.fn(async (url) => void (await (await fetch(url)).text())),
    log: (text) => logged.push(text),
    redact: (text): string => withoutSecrets(text, host.knownSecrets),
  };
  const serverList = new ServerList(host);
  onTestFinished(async () => {
    await serverList.dispose();
    fs.rmSync(folder, { recursive: true });
  });
  const tools = (signal = new AbortController().signal) => serverList.tools(host.policy(), signal);
  const status = () => serverList.statuses()[0]!;
  return {
    ...{ folder, host, serverList, state, secrets, logged, ledger, tools, status },
    server: () => serverList.all()[0]!.server,
    setUser: (servers) => serverList.update([{ label: 'outrider.mcp.servers', folder, servers }]),
    setFile: (content, name = '.mcp.json') =>
      serverList.update([{ label: name, folder, file: path.join(folder, name), text: JSON.stringify(content) }]),
    reaches: (wanted) => until(() => expect(status()).toMatchObject({ state: wanted })),
    async call(name, input = {}, context = {}) {
      const tool = (await tools()).find((one) => one.name === name)!;
      return run(tool, input, context);
    },
  };
}

/** A window whose one server, `s`, is ready. */
export async function running(definition, options = {}) {
  const window = openWindow(options);
  await window.setUser({ s: definition });
  if (window.status().state === 'off') await window.serverList.restart('s');
  await window.reaches('ready');
  return window;
}

export async function run(tool, input = {}, context = {}) {
  const base: Partial<CallContext> = { signal: new AbortController().signal, forScript: false, progress: vi.fn() };
  return (await tool.prepare(input, { ...base, ...context })).run();
}
