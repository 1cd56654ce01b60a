import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { ServerList } from '../../src/mcp/server-list';
import type { CallContext, Tool } from '../../src/tools/tool';
import { extension } from '../rig/host-context';
import { agreeingHost } from '../rig/mcp/agreeing-host';
import { median, ratio, type Row } from './measure';

const { signal } = new AbortController();

/** The server is another process, so its own time is not counted. */
async function cpuMs(tool: Tool, size: number) {
  const began = process.cpuUsage();
  const { content } = await (await tool.prepare({ size }, { signal } as CallContext)).run();
  const { user, system } = process.cpuUsage(began);
  assert.match(content as string, /^A line.*\[Cut short/s);
  return (user + system) / 1000;
}

export default async function () {
  const script = path.join(extension.extensionPath, 'test', 'bench', 'mcp-server.js');
  const hosted = fork(script, { execArgv: [] });
  const [origin] = await once(hosted, 'message');
  const transports = {
    stdio: { command: process.execPath, args: [script], env: { ELECTRON_RUN_AS_NODE: '1' } },
    'HTTP with JSON': { url: `${origin}/json` },
    'HTTP with events': { url: `${origin}/events` },
  };
  const host = agreeingHost();
  const list = new ServerList(host);
  const rows: Row[] = [];
  try {
    for (const [name, definition] of Object.entries(transports)) {
      await list.update([{ label: 'bench', servers: { s: definition } }]);
      await list.named('s').started;
      const [tool] = await list.tools(host.policy(), signal);
      const [small, large]: [number[], number[]] = [[], []];
      for (let round = 0; round < 5; round++) {
        small.push(await cpuMs(tool!, 3e6));
        large.push(await cpuMs(tool!, 30e6));
      }
      rows.push(ratio(`An MCP result of 30 MB against 3 MB, ${name}: CPU time`, median(large), median(small), 13));
    }
    return rows;
  } finally {
    hosted.disconnect();
    await list.dispose();
  }
}
