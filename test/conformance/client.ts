// The client that the conformance suite starts: Outrider's own server list, with a user who agrees to everything.
import os from 'node:os';
import type { CallContext } from '../../src/tools/tool';

const scenario = process.env.MCP_CONFORMANCE_SCENARIO ?? '';
// All scenarios run at once, and one of them times the client to a fifth of a second. The others give way to it.
if (scenario !== 'sse-retry') os.setPriority(19);
const { ServerList } = await import('../../src/mcp/server-list');
const { agreeingHost } = await import('../rig/mcp/agreeing-host');

const url = process.argv.at(-1);
const { client_id, client_secret } = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? '{}');
/** What a user would write under `oauth`. */
const oauth = {
  'auth/pre-registration': { clientId: client_id, clientSecret: client_secret },
  'auth/basic-cimd': { clientId: 'https://conformance-test.local/client-metadata.json' },
}[scenario];

const host = agreeingHost();
const streamOpened = new Promise<void>((resolve) => {
  host.record = (sent) => () => sent.method === 'GET' && resolve();
});
const list = new ServerList(host);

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
  if (server.status.state === 'failed') throw new Error(server.status.detail);
  // That server asks its question on the stream that opens just after the greeting, long before a model could call.
  if (scenario.startsWith('elicitation')) await streamOpened;
  for (const tool of await list.tools(host.policy(), signal)) {
    const input = tool.name.endsWith('add_numbers') ? { a: 2, b: 3 } : {};
    await (await tool.prepare(input, context as CallContext)).run();
  }
} finally {
  await list.dispose();
}
