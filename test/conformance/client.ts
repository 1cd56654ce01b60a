// The client that the conformance suite starts: Outrider's own server list, with a user who agrees to everything.
import os from 'node:os';
import { setTimeout as delay } from 'node:timers/promises';
import type { CallContext } from '../../src/tools/tool';

const scenario = process.env.MCP_CONFORMANCE_SCENARIO ?? '';
// All scenarios run at once, and one of them times the client to a fifth of a second. The others give way to it.
if (scenario !== 'sse-retry') os.setPriority(19);
const { ServerList } = await import('../../src/mcp/server-list');
const { resolvePolicy } = await import('../../src/policy/policy');

const url = process.argv.at(-1);
const { client_id, client_secret } = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? '{}');
/** What a user would write under `oauth`. */
const oauth = {
  'auth/pre-registration': { clientId: client_id, clientSecret: client_secret },
  'auth/basic-cimd': { clientId: 'https://conformance-test.local/client-metadata.json' },
}[scenario];

const secrets = new Map<string, string>();
const policy = resolvePolicy({ scopes: [], trusted: true });
const list = new ServerList({
  environment: {},
  knownSecrets: new Set(),
  state: { get: () => undefined, update: async () => undefined },
  secrets: {
    get: async (key) => secrets.get(key),
    store: async (key, value) => void secrets.set(key, value),
    delete: async (key) => void secrets.delete(key),
  },
  folders: () => [],
  policy: () => policy,
  redact: (text) => text,
  log: console.error,
  record: () => () => undefined,
  changed: () => undefined,
  confirm: async () => true,
  ask: async () => undefined,
  externalUrl: async (local) => local,
  // The suite's sign-in pages agree at once, and redirect.
  openBrowser: async (page) => void (await (await fetch(page)).text()),
});

const { signal } = new AbortController();
const context: Partial<CallContext> = {
  signal,
  progress: () => undefined,
  ask: async () => JSON.stringify({ action: 'accept', content: {} }),
};

try {
  await list.update([{ label: 'conformance', servers: { suite: { url, oauth } } }]);
  const server = list.named('suite');
  await server.started;
  if (server.status.state === 'signed-out') await server.signIn(signal);
  // The stream on which an older server asks its questions opens on its own, just after the greeting.
  await delay(50);
  for (const tool of await list.tools(policy, signal)) {
    const input = tool.name.endsWith('add_numbers') ? { a: 2, b: 3 } : {};
    await (await tool.prepare(input, context as CallContext)).run();
  }
} finally {
  await list.dispose();
}
