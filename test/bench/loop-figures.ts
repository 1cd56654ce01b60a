import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import Anthropic from '@anthropic-ai/sdk';
import * as z from 'zod';
import { createApi } from '../../src/api';
import { Chat } from '../../src/chat/chat';
import type { ChatServices } from '../../src/chat/services';
import { ViewFeed } from '../../src/chat/view/view-feed';
import { resolvePolicy } from '../../src/policy/policy';
import { ChatFolder } from '../../src/store/chat-folder';
import { listChats } from '../../src/store/chat-list';
import { Ledger } from '../../src/store/ledger';
import { defineTool } from '../../src/tools/tool';
import { runSchedules } from '../chaos/schedules';
import { remove, temporaryFolder } from '../rig/profile';
import { interleaved, ratio, type Row } from './measure';

const ANSWER = 'A line of the file that was asked for.\n'.repeat(50);

function product(url: string, root: string) {
  const values = { baseUrl: url, 'limits.steps': 1000, 'limits.dollarsPerTurn': 1e6 };
  const policy = resolvePolicy({ scopes: [{ kind: 'user', label: 'User', values }], trusted: true });
  const ledger = new Ledger(path.join(root, 'ledger'), assert.fail);
  const look = defineTool({
    name: 'look',
    description: 'Reads a file.',
    readOnly: true,
    scriptOutput: 'text.',
    input: z.object({ name: z.string() }),
    prepare: async () => ({
      effect: { kind: 'read', paths: [] },
      summary: 'Look',
      run: async () => ({ content: ANSWER }),
    }),
  });
  const services: ChatServices = {
    policy: () => policy,
    secrets: new Set(['dummy-key']),
    workspace: { roots: () => [], shell: () => 'sh' } as never,
    tools: async () => [look],
    logError: assert.ifError,
    connect: async () =>
      createApi({ key: 'dummy-key', baseUrl: url, policy: () => policy, report: (request) => ledger.record(request) }),
  };
  const store = { root: path.join(root, 'chats'), maySave: () => true, onProblem: assert.fail };
  return {
    store,
    open: async (id: string) => new Chat(await ChatFolder.open(store, id), services),
    /** With the gate, the ledger, the log on disk and the panel's feed. */
    async turn(job: string) {
      const chat = new Chat(new ChatFolder(store), services);
      const feed = new ViewFeed(chat, (message) => JSON.stringify(message));
      chat.send(job);
      await chat.idle;
      feed.dispose();
      assert.match(JSON.stringify(chat.log.entries.at(-2)), /Done\./);
      return chat;
    },
  };
}

/** The least that does the same job: the same system prompt and tools, and nothing kept or checked. */
async function bareTurn(url: string, { model, system, tools }, job: string) {
  const client = new Anthropic({ apiKey: 'dummy-key', baseURL: url, maxRetries: 0, openTelemetry: false });
  const messages = [{ role: 'user', content: job }];
  for (let container; ;) {
    const reply = await client.beta.messages
      .stream({ model, system, tools, container, messages, max_tokens: 32_000 })
      .finalMessage();
    if (reply.stop_reason !== 'tool_use') return;
    container = reply.container?.id ?? container;
    const results = reply.content
      .filter(({ type }) => type === 'tool_use')
      .map(({ id }) => ({ type: 'tool_result', tool_use_id: id, content: ANSWER }));
    messages.push({ role: 'assistant', content: reply.content }, { role: 'user', content: results });
  }
}

/** Copies of one short chat's turn, with ids of their own. */
function storeChat(root: string, id: string, turn: Chat, entries: number): void {
  const lines = turn.log.entries.map((entry) => `${JSON.stringify(entry)}\n`).join('');
  const turns = Array.from({ length: entries / turn.log.entries.length }, (_, n) =>
    lines.replaceAll('toolu_', `toolu_${n}`),
  );
  fs.mkdirSync(path.join(root, id), { recursive: true });
  fs.writeFileSync(path.join(root, id, 'log.jsonl'), `{"format":1}\n${turns.join('')}`);
  fs.writeFileSync(path.join(root, id, 'meta.json'), '{"format":1,"title":"A chat"}');
}

export async function loopFigures(apiProcess: string): Promise<Row[]> {
  const server = fork(apiProcess);
  const [url] = await once(server, 'message');
  const root = temporaryFolder();
  const ours = product(url, root);
  const sample = await ours.turn('steps 3');
  const against = (job: string, times: number) =>
    interleaved({ ours: () => ours.turn(job), bare: () => bareTurn(url, sample.log.history.setup, job) }, times);
  const [steps, rounds] = [await against('steps 200', 25), await against('rounds 500', 11)];
  const input = await interleaved(
    { large: () => ours.turn('input 1000000'), small: () => ours.turn('input 100000') },
    5,
  );
  server.disconnect();

  storeChat(ours.store.root, 'long', sample, 10_000);
  storeChat(ours.store.root, 'short', sample, 1000);
  const load = await interleaved({ long: () => ours.open('long'), short: () => ours.open('short') });
  for (const [name, entries] of [
    ['big', 200],
    ['small', 10],
  ] as const) {
    for (let n = 0; n < 1000; n++) storeChat(path.join(root, name), String(n), sample, entries);
  }
  const list = await interleaved({
    big: () => listChats(path.join(root, 'big')),
    small: () => listChats(path.join(root, 'small')),
  });
  remove(root);
  const { extensions, failures } = await runSchedules(1, 300, 300);
  return [
    ratio('A 200-step turn, against the bare SDK', steps.ours, steps.bare, 1.2),
    ratio('500 script rounds, against the bare SDK', rounds.ours, rounds.bare, 1.2),
    ratio('A 1 MB tool input, against 100 KB', input.large, input.small, 12),
    ratio('Loading 10,000 entries, against 1,000', load.long, load.short, 12),
    ratio('Listing 1,000 chats, against ones a twentieth as long', list.big, list.small, 1.5),
    {
      measure: `Schedules that failed, with ${extensions} requests that had to extend the last`,
      value: failures.length,
      target: 0,
    },
  ];
}
