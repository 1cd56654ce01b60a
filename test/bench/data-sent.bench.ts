import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { expect } from '@playwright/test';
import { DataSent } from '../../src/chat/data-sent/data-sent';
import { Log } from '../../src/log/log';
import { resolvePolicy } from '../../src/policy/policy';
import { dayOf, Ledger } from '../../src/store/ledger';
import { showDataSent } from '../rig/data-sent';
import type { Editor } from '../rig/editor';
import { remove, temporaryFolder } from '../rig/profile';
import { withEditor } from './in-editor';
import { interleaved, median, ratio, type Benchmark } from './measure';

const [FEW, MANY] = [600, 6000];
const MEASURE = 'Show Data Sent for 6,000 requests, against 600';

/** A chat in which each request brings another file, and every tenth a message too. */
function chatOf(requests: number) {
  const id = `chat-${requests}`;
  const entries: object[] = [
    { type: 'setup', model: 'claude-opus-5-5', system: '', tools: [], zeroDataRetention: false },
  ];
  const ledger: object[] = [];
  for (let n = 0; n < requests; n++) {
    const [call, file] = [`toolu_${n}`, `src/f${n}.ts`];
    if (n % 10 === 0) entries.push({ type: 'user', at: Date.now(), text: `Question ${n}`, context: [] });
    const content = [{ type: 'tool_use', id: call, name: 'read_file', input: { path: file } }];
    const usage = { input_tokens: 1, output_tokens: 1 };
    entries.push(
      { type: 'response', model: 'claude-opus-5-5', content, stopReason: 'tool_use', usage },
      { type: 'result', id: call, outcome: 'done', content: 'A line.\n'.repeat(50), files: [{ path: file }] },
    );
    const where = { method: 'POST', host: 'api.example.com', endpoint: '/v1/messages', bytes: 1000 * n };
    const what = { chat: id, entries: entries.length, models: ['claude-opus-5-5'], serverTools: [], policy: null };
    ledger.push(
      { format: 1, id: call, time: new Date().toISOString(), ...where, ...what },
      { format: 1, answers: call, status: 200 },
    );
  }
  return { id, requests, entries: [...entries, { type: 'end' }], ledger };
}
type StoredChat = ReturnType<typeof chatOf>;

function writeLines(file: string, lines: object[]) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
}

const writeLedger = (root: string, { ledger }: StoredChat) =>
  writeLines(path.join(root, `${dayOf(Date.now())}.jsonl`), ledger);

/** From the command until the page has its tables. */
async function openingMs(editor: Editor, chat: StoredChat) {
  const folder = path.join(editor.globalStorage, 'chats', chat.id);
  writeLines(path.join(folder, 'log.jsonl'), [{ format: 1 }, ...chat.entries]);
  writeLines(path.join(folder, 'meta.json'), [{ format: 1, title: `Of ${chat.requests} requests` }]);
  writeLedger(path.join(editor.globalStorage, 'ledger'), chat);
  await editor.runCommand('Outrider: Show History');
  await editor.page.locator('.quick-input-list').getByText(`Of ${chat.requests} requests`).click();
  await expect(editor.transcript).toContainText(`Question ${chat.requests - 10}`, { timeout: 60_000 });
  const times = [];
  for (let round = 0; round < 4; round++) {
    const page = await showDataSent(editor);
    const began = performance.now();
    await page.getByRole('article', { name: `Request ${chat.requests}`, exact: true }).waitFor();
    times.push(performance.now() - began);
    await editor.page
      .locator('.tab.active')
      .getByRole('button', { name: /^Close/ })
      .click();
  }
  return median(times.slice(1));
}

/** The start of a webview takes the same time for both, and could hide how the rest grows. */
function withoutWebview(scratch: string, stored: StoredChat) {
  const log = new Log({ write() {}, async sync() {} });
  log.load(stored.entries as never);
  const root = path.join(scratch, stored.id);
  writeLedger(root, stored);
  const chat = {
    log,
    folder: { id: stored.id, meta: { copiedFrom: [] } },
    policy: resolvePolicy({ scopes: [], trusted: true, chat: {} }),
    services: { workspace: { roots: () => [{ name: 'project', path: scratch, real: scratch }] } },
    onEvent: () => ({ dispose() {} }),
  };
  return async () => {
    const dataSent = new DataSent(chat as never, new Ledger(root, assert.fail));
    await dataSent.loaded;
    assert.equal(dataSent.view().files.length, stored.requests);
    dataSent.dispose();
  };
}

const benchmark: Benchmark = async () => {
  const [few, many] = [chatOf(FEW), chatOf(MANY)];
  const scratch = temporaryFolder();
  const alone = await interleaved({ few: withoutWebview(scratch, few), many: withoutWebview(scratch, many) }, 5);
  remove(scratch);
  const shown = await withEditor({}, async (editor) => ({
    few: await openingMs(editor, few),
    many: await openingMs(editor, many),
  }));
  return [
    ratio(`${MEASURE}, in the editor`, shown.many, shown.few, 13),
    ratio(`${MEASURE}, without the webview`, alone.many, alone.few, 13),
  ];
};
export default benchmark;
