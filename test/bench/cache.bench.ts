// What a day's chat costs under each `cache.lifetime`, in dollars by the fake API's cache. No clock is raced.
import assert from 'node:assert/strict';
import * as z from 'zod';
import { createApi } from '../../src/api';
import { Chat } from '../../src/chat/chat';
import type { ChatServices } from '../../src/chat/services';
import { resolvePolicy } from '../../src/policy/policy';
import { ChatFolder } from '../../src/store/chat-folder';
import { defineTool } from '../../src/tools/tool';
import { Dice } from '../chaos/dice';
import { startFakeApi, text, toolUse } from '../fake-api';
import { remove, temporaryFolder } from '../rig/profile';
import type { Benchmark, Row } from './measure';

const TURNS = 40;
const LUNCH_TURN = 20;

/** In minutes: mostly quick replies, every fourth or so after other work, and lunch. */
function workingDay(seed: number): number[] {
  const dice = new Dice(`day ${seed}`);
  const pause = () => (dice.chance(25) ? 6 + dice.below(35) : 1 + dice.below(3));
  return Array.from({ length: TURNS }, (_, turn) => (turn === LUNCH_TURN ? 75 : pause()));
}

const look = defineTool({
  name: 'look',
  description: 'Reads a file. '.repeat(1500),
  readOnly: true,
  input: z.object({}),
  prepare: async () => ({
    effect: { kind: 'read', paths: [] },
    summary: 'Look',
    run: async () => ({ content: 'A line of the file that was asked for.\n'.repeat(200) }),
  }),
});

/** Each turn reads one file of 2,000 tokens and answers in 300. */
async function dollars(lifetime: string, pauses: number[], root: string): Promise<number> {
  const api = await startFakeApi({ keepRequests: false });
  api.respondWith(({ messages }) => ({
    content: [messages.at(-1).content[0].type === 'tool_result' ? text('An answer. '.repeat(110)) : toolUse('look')],
    chunk: 2000,
  }));
  const values = { baseUrl: api.url, 'cache.lifetime': lifetime };
  const policy = resolvePolicy({ scopes: [{ kind: 'user', label: 'User', values }], trusted: true });
  const services: ChatServices = {
    policy: () => policy,
    secrets: new Set(),
    workspace: { roots: () => [], shell: () => 'sh' } as never,
    tools: async () => [look],
    logError: assert.ifError,
    connect: async () =>
      createApi({ key: 'dummy-key', baseUrl: api.url, policy: () => policy, report: () => () => {} }),
  };
  const chat = new Chat(new ChatFolder({ root, maySave: () => false, onProblem: assert.fail }), services);
  const realNow = Date.now;
  let ahead = 0;
  Date.now = () => realNow() + ahead;
  try {
    for (const minutes of pauses) {
      ahead += minutes * 60_000;
      chat.send('What about the next file?');
      await chat.idle;
    }
  } finally {
    Date.now = realNow;
    await chat.close();
    await api.close();
  }
  assert.deepEqual([api.rejections, chat.log.spending.turns.length], [[], TURNS]);
  return chat.log.spending.total.dollars;
}

const benchmark: Benchmark = async () => {
  const root = temporaryFolder();
  const days = {
    'no pauses': Array(TURNS).fill(1),
    'mixed pauses, day 1': workingDay(1),
    'mixed pauses, day 2': workingDay(2),
  };
  const rows: Row[] = [];
  for (const [name, pauses] of Object.entries(days)) {
    const costs: number[] = [];
    for (const lifetime of ['auto', '5m', '1h']) costs.push(await dollars(lifetime, pauses, root));
    const [auto, short, long] = costs.map((cost) => `$${cost.toFixed(2)}`);
    rows.push({
      measure: `Cache lifetime auto against the cheaper, ${name} (${auto}; 5m ${short}, 1h ${long})`,
      value: costs[0] / Math.min(costs[1], costs[2]),
      target: 1.15,
    });
  }
  remove(root);
  return rows;
};
export default benchmark;
