// test/stored holds what each released format wrote. Those files never change: every later release has to open them.
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Job } from '../../src/batch/job/job';
import { resultOf } from '../../src/batch/results/row-result';
import { Chat } from '../../src/chat/chat';
import { BatchFolder } from '../../src/store/batch-folder';
import { ChatFolder } from '../../src/store/chat-folder';
import { Ledger } from '../../src/store/ledger';
import { text } from '../fake-api';
import { fillDisk } from '../rig/full-disk';
import { PROJECT } from '../rig/project';
import { startChat } from './chat/harness';
import { diskWorkspace } from './workspace/disk-workspace';

const STORED = path.join(PROJECT, 'test/stored/1');

async function withSample(change: (folder: string) => void = () => undefined) {
  const rig = await startChat();
  fs.cpSync(path.join(STORED, 'chats'), rig.store.root, { recursive: true });
  change(path.join(rig.store.root, 'sample'));
  rig.chat = new Chat(await ChatFolder.open(rig.store, 'sample'), rig.services);
  return rig;
}

test('a chat of format 1, with every kind of entry, opens whole and goes on', async () => {
  const rig = await withSample();
  const { log, folder, policy } = rig.chat;
  expect(new Set(log.entries.map(({ type }) => type))).toEqual(
    new Set(
      'setup user note response start result change changed undo rollback rewind compaction sandbox-reset digest withhold upload file notice end'.split(
        ' ',
      ),
    ),
  );
  expect([folder.damagedLine, folder.meta.draft, policy.zeroDataRetention]).toEqual([undefined, 'A draft', true]);
  expect(rig.chat.status.attached).toMatchObject([{ kind: 'file', label: 'a.txt' }]);
  const [change] = log.changes.between(0);
  expect([change.path, String(await folder.getBlob(change.before.bytes))]).toEqual(['a.txt', 'old\n']);
  expect(String(await folder.getBlob(rig.items('file')[0].blob))).toBe('x,y\n');
  rig.api.play({ content: [text('Still here.')] });
  await rig.say('Hello again');
  expect([rig.chat.folder.id, rig.items('text').at(-1).text]).toEqual(['sample', 'Still here.']);
});

test('a damaged meta.json is set aside, and one of a newer format is left alone', async () => {
  const rig = await withSample((folder) => fs.writeFileSync(path.join(folder, 'meta.json'), '{"format":1,"dra'));
  rig.chat.setDraft('New');
  expect(fs.readdirSync(rig.chat.folder.path).filter((name) => name.startsWith('meta.json.damaged'))).toHaveLength(1);
  await expect(
    withSample((folder) => fs.writeFileSync(path.join(folder, 'meta.json'), '{"format":2}')),
  ).rejects.toThrow('newer version');
});

test("a draft does not undo another window's rename", async () => {
  const rig = await withSample();
  (await ChatFolder.open(rig.store, 'sample')).updateMeta({ title: 'Renamed' });
  rig.chat.setDraft('New');
  expect((await ChatFolder.open(rig.store, 'sample')).meta).toMatchObject({
    title: 'Renamed',
    draft: 'New',
    queued: [],
  });
});

test('a ledger of format 1 opens', async () => {
  const records = [];
  for await (const record of new Ledger(path.join(STORED, 'ledger'), expect.unreachable).read(
    '2026-12-25',
    '2026-12-25',
  ))
    records.push(record);
  expect(records).toMatchObject([
    { method: 'GET', status: 200 },
    { endpoint: '/v1/messages', status: 200, chat: 'sample' },
  ]);
});

test('a batch job of format 1 opens with its table and its answers', async () => {
  const { folder } = diskWorkspace();
  fs.cpSync(path.join(STORED, 'batches/sample'), folder, { recursive: true });
  const stored = new BatchFolder(folder);
  stored.lock();
  const job = await Job.load(stored);
  expect((await job.table()).prompt(2)).toBe('lib2');
  expect(job.rows.map((_, row) => resultOf(job, row))).toMatchObject([
    { status: 'done', values: ['About lib0'] },
    { status: 'expired' },
    { status: 'done', values: ['Found.'], sources: [{ url: 'https://example.com/a' }] },
  ]);
  stored.close();
});

const textless = { type: 'response', model: 'm', content: [{ type: 'text' }], stopReason: 'end_turn', usage: {} };
const editLog = (change: (log: string) => string) => (folder: string) => {
  const file = path.join(folder, 'log.jsonl');
  fs.writeFileSync(file, change(fs.readFileSync(file, 'utf8')));
};

function fillDiskForTest() {
  const free = fillDisk();
  onTestFinished(free);
  return free;
}

test.each([
  ['inside a block', (log: string) => `${log}${JSON.stringify(textless)}\n`],
  ['with no line left', (log: string) => `\uFEFF${log.replaceAll('\n', '\r')}`],
  ['by zeros at its end', (log: string) => log.slice(0, -20) + '\0'.repeat(20)],
])('a log that is damaged %s opens, goes on and is left as it is', async (_, damage) => {
  const rig = await withSample(editLog(damage));
  const file = path.join(rig.chat.folder.path, 'log.jsonl');
  const before = fs.readFileSync(file);
  rig.api.play({ content: [text('Still here.')] });
  await rig.say('Hello again');
  await rig.crash();
  expect(rig.notices()).toContain('damaged at line');
  expect(rig.items('text').at(-1).text).toBe('Still here.');
  expect(fs.readFileSync(file)).toEqual(before);
});

test('a chat that met a full disk is saved whole when it is left, with no half blob', async () => {
  const rig = await startChat();
  const free = fillDiskForTest();
  rig.api.play({ content: [text('Done.')] });
  await rig.say('One');
  const hash = rig.chat.folder.putBlob(Buffer.from('bytes'));
  expect(fs.readdirSync(path.join(rig.chat.folder.path, 'blobs'))).toEqual([]);
  free();
  await rig.chat.close();
  const saved = await ChatFolder.open(rig.store, rig.chat.folder.id);
  expect([saved.meta.title, saved.entries.length]).toEqual(['One', rig.chat.log.entries.length]);
  expect(String(await saved.getBlob(hash))).toBe('bytes');
  expect(rig.problems).toEqual([
    expect.stringMatching(/cannot be saved.*no space left/),
    expect.stringContaining('ledger'),
  ]);
});

test('a copy that began on a full disk keeps what undo needs', async () => {
  const rig = await withSample(editLog((log) => `${log}damaged\n`));
  const undoBytes = async () => String(await rig.chat.folder.getBlob(rig.chat.log.changes.between(0)[0].before.bytes));
  rig.api.respondWith(() => ({ content: [text('Done.')] }));
  const free = fillDiskForTest();
  await rig.say('One');
  expect(await undoBytes()).toBe('old\n');
  free();
  await rig.say('Two');
  await rig.crash();
  expect([await undoBytes(), rig.chat.folder.meta.copiedFrom]).toMatchObject(['old\n', [{ id: 'sample' }]]);
});
