// The first release wrote these, for the files in test/stored/1/project. They name that folder /project.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { Job } from '../../src/batch/job/job';
import { Chat } from '../../src/chat/chat';
import { BatchFolder } from '../../src/store/batch-folder';
import { ChatFolder } from '../../src/store/chat-folder';
import { listChats } from '../../src/store/chat-list';
import { Ledger } from '../../src/store/ledger';
import { builtInTools } from '../../src/tools';
import { undoFiles } from '../../src/undo/undo';
import { text } from '../fake-api';
import { PROJECT } from '../rig/project';
import { batchWindow } from './batch/harness';
import { startChat } from './chat/harness';
import { diskWorkspace } from './workspace/disk-workspace';

const STORED = path.join(PROJECT, 'test/stored/1');

/** Copies something stored, as if it had been written for this test's workspace and API. */
function install(stored: string, to: string, { workspace, api }) {
  fs.cpSync(path.join(STORED, 'project'), workspace.folder, { recursive: true });
  fs.cpSync(path.join(STORED, stored), to, { recursive: true });
  for (const name of fs.readdirSync(to).filter((each) => each.includes('.json'))) {
    const json = fs
      .readFileSync(path.join(to, name), 'utf8')
      .replace(/\/project[\w/]*/g, (file) => JSON.stringify(workspace.at(`.${file.slice(8)}`)).slice(1, -1))
      .replaceAll('https://api.anthropic.com', api.url);
    fs.writeFileSync(path.join(to, name), json);
  }
}

test('a released chat is listed, goes on with its citation, and its edits are undone byte for byte', async () => {
  const rig = await startChat({ tools: builtInTools });
  install('chats/edits', path.join(rig.store.root, 'edits'), rig);
  expect(await listChats(rig.store.root)).toMatchObject([{ id: 'edits', folders: [] }]);
  rig.chat = new Chat(await ChatFolder.open(rig.store, 'edits'), rig.services);
  expect(rig.items('text')[0].citations).toMatchObject([{ url: 'https://example.com/tides' }]);

  rig.api.play({ content: [text('Still here.')] });
  await rig.say('Hello again');
  expect([rig.chat.folder.id, rig.items('text').at(-1).text]).toEqual(['edits', 'Still here.']);

  const { folder, log } = rig.chat;
  const parts = { workspace: rig.workspace, folder, log };
  const { failures } = await rig.chat.undo(() => undoFiles(parts, 0, log.changes.between(0)));
  expect(failures).toEqual([]);
  const names = fs.readdirSync(rig.workspace.folder).filter((name) => name !== 'libs.csv');
  expect(Object.fromEntries(names.map((name) => [name, fs.readFileSync(rig.workspace.at(name), 'utf8')]))).toEqual({
    'a.txt': '\ufeffone\r\ntwo\r\n',
    'b.txt': 'moved\n',
    'c.txt': 'deleted\n',
  });
});

test("a released ledger holds that chat's requests, and takes more", async () => {
  const { folder } = diskWorkspace();
  fs.cpSync(path.join(STORED, 'ledger'), folder, { recursive: true });
  const ledger = new Ledger(folder, expect.unreachable);
  const request = { method: 'POST', host: 'h', endpoint: '/v1/messages', bytes: 1, models: [], serverTools: [] };
  ledger.record({ ...request, chat: 'edits', policy: {} })({ status: 529 });
  const statuses = [];
  for await (const { chat, endpoint, status } of ledger.read('2000-01-01', '2999-01-01'))
    if (chat === 'edits' && endpoint === '/v1/messages') statuses.push(status);
  expect(statuses.sort()).toEqual([200, 200, 200, 529]);
});

test('a released batch job retries its expired row, and writes all its results', async () => {
  const window = await batchWindow({});
  const { folder } = diskWorkspace();
  install('batches/expired-row', folder, window);
  const stored = new BatchFolder(folder);
  stored.lock();
  const job = await Job.load(stored);
  job.record({ type: 'retry' });
  await window.run(job);
  stored.close();
  expect(window.sizes()).toEqual([1]);
  expect(window.results().map(({ answer }) => answer)).toEqual(['About lib0', 'About lib1', 'About lib2']);
});
