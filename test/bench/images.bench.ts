import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { createApi } from '../../src/api';
import { Chat } from '../../src/chat/chat';
import { attachMedia } from '../../src/chat/composer/attach';
import type { ChatServices } from '../../src/chat/services';
import { resolvePolicy } from '../../src/policy/policy';
import { ChatFolder } from '../../src/store/chat-folder';
import { remove, temporaryFolder } from '../rig/profile';
import { screenshot } from '../unit/tools/screenshot';
import { median, ratio, type Benchmark } from './measure';

/** A chat with a screenshot of 300 KB in every third message. The fake API's own time is not counted. */
async function chatOf(turns: number, url: string, root: string) {
  const policy = resolvePolicy({ scopes: [{ kind: 'user', label: 'User', values: { baseUrl: url } }], trusted: true });
  let bytes = 0;
  const services = {
    policy: () => policy,
    secrets: new Set(['dummy-key']),
    workspace: { roots: () => [], shell: () => 'sh' },
    tools: async () => [],
    logError: assert.ifError,
    connect: async () =>
      createApi({
        key: 'dummy-key',
        baseUrl: url,
        policy: () => policy,
        report: (sent) => {
          bytes += sent.bytes;
          return () => undefined;
        },
      }),
  } as unknown as ChatServices;
  const chat = new Chat(new ChatFolder({ root, maySave: () => true, onProblem: assert.fail }), services);
  const began = process.cpuUsage();
  for (let turn = 0; turn < turns; turn++) {
    const attach = () => attachMedia('screen.png', 300_000, async () => screenshot(2880, turn, 300_000));
    chat.send('steps 0', turn % 3 === 0 ? [await attach()] : []);
    await chat.idle;
    assert.match(JSON.stringify(chat.log.entries.at(-2)), /Done\./);
  }
  const { user, system } = process.cpuUsage(began);
  await chat.close();
  return { ms: (user + system) / 1000, megabytes: bytes / 1e6 };
}

const benchmark: Benchmark = async () => {
  const server = fork(path.join(import.meta.dirname, 'api-process.ts'));
  const [url] = await once(server, 'message');
  const root = temporaryFolder();
  try {
    const short = () => chatOf(30, url, root);
    await short();
    const [first, long, ...rest] = [await short(), await chatOf(300, url, root), await short(), await short()];
    const subject = '300 turns with a screenshot in every third, against 30';
    const upload = `${subject}: upload (${long.megabytes.toFixed(0)} / ${first.megabytes.toFixed(0)} MB)`;
    return [
      ratio(`${subject}: CPU time`, long.ms, median([first, ...rest].map(({ ms }) => ms)), 13),
      { measure: upload, value: long.megabytes / first.megabytes, target: 13 },
    ];
  } finally {
    server.disconnect();
    remove(root);
  }
};
export default benchmark;
