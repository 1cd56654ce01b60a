import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from '@playwright/test';
import { listChats } from '../../src/store/chat-list';
import { documentCitation, fetchResult, serverCall, startFakeApi, text, toolUse } from '../fake-api';
import { withEditor } from './in-editor';
import { median, ratio, type Benchmark } from './measure';

/** Every response takes the same time: this long to begin, and this long to end. */
const [BEGINS_MS, ENDS_MS] = [200, 300];
/** About 50,000 tokens. */
const PAGE = `It has partial indexes. ${'Some other sentence of a long page. '.repeat(5550)}`;

function fetched(n: number) {
  const url = `https://example.com/${n}`;
  const fetch = serverCall('web_fetch', { url });
  return [fetch, fetchResult(fetch, { url, text: PAGE })];
}

/** What each subagent of the latest chat was billed for its first request. */
async function firstUsages(root: string) {
  const [{ id }] = await listChats(root);
  const lines = fs
    .readFileSync(path.join(root, id, 'log.jsonl'), 'utf8')
    .trim()
    .split('\n');
  const responses = lines.map((line) => JSON.parse(line)).filter(({ entry }) => entry?.type === 'response');
  return [...new Map(responses.toReversed().map((each) => [each.id, each.entry.usage])).values()];
}

const benchmark: Benchmark = async () => {
  const api = await startFakeApi();
  let [began, ended] = [0, undefined as { ms: number; bytes: number } | undefined];
  const content = (body) => {
    const answered = body.messages.filter(({ role }) => role === 'assistant').length;
    if (JSON.stringify(body.system).includes('research subagent')) {
      const cited = text('It does.', [documentCitation({ document_index: 0, cited_text: 'It has partial indexes.' })]);
      return [[...fetched(0), toolUse('list_files')], [toolUse('list_files')], [cited]][answered];
    }
    const [, job, count] = /(Delegate|Fetch) (\d)/.exec(JSON.stringify(body.messages[0]));
    const each = Array.from({ length: Number(count) }, (_, n) => n);
    if (answered > 0) {
      ended = { ms: performance.now() - began, bytes: Buffer.byteLength(JSON.stringify(body)) };
      return [text('Done.')];
    }
    began = performance.now() + BEGINS_MS + ENDS_MS;
    if (job === 'Fetch') return [...each.flatMap(fetched), toolUse('list_files')];
    return each.map((n) => toolUse('delegate', { task: `Question ${n}` }));
  };
  api.respondWith(async (body) => {
    const reply = content(body);
    await sleep(BEGINS_MS);
    return { content: reply, holdAt: { block: 0, until: sleep(ENDS_MS) } };
  });

  return withEditor({ apiUrl: api.url, userSettings: { 'outrider.limits.dollarsPerTurn': 1000 } }, async (editor) => {
    const turn = async (message: string) => {
      ended = undefined;
      await editor.runCommand('Outrider: New Chat');
      await expect(editor.transcript).not.toContainText('Done.');
      await editor.send(message);
      await expect.poll(() => ended, { timeout: 60_000 }).toBeDefined();
      await editor.idle();
      return ended!;
    };
    await turn('Delegate 1');
    const [one, four] = [[], []];
    for (let round = 0; round < 5; round++) {
      one.push(await turn('Delegate 1'));
      four.push(await turn('Delegate 4'));
    }
    const alone = await turn('Fetch 4');
    // Past the cache's lifetime, so that the first subagent has to write the prefix anew.
    api.advanceClock(2 * 60 * 60_000);
    await turn('Delegate 4');
    const firsts = await firstUsages(path.join(editor.globalStorage, 'chats'));
    const ms = (runs) => median(runs.map((run) => run.ms));
    return [
      ratio('Four subagents, against one', ms(four), ms(one), 1.3),
      {
        measure: `The parent's next request, against one context's (${four[0].bytes} / ${alone.bytes} bytes)`,
        value: four[0].bytes / alone.bytes,
        target: 0.2,
      },
      {
        measure: 'Of four subagents, those that do not begin from the cache',
        value: 4 - firsts.filter((usage) => usage.cache_read_input_tokens > 0).length,
        target: 1,
      },
    ];
  }).finally(() => api.close());
};
export default benchmark;
