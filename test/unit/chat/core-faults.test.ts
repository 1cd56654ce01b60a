import fs from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { Chat } from '../../../src/chat/chat';
import { ChatFolder } from '../../../src/store/chat-folder';
import { builtInTools } from '../../../src/tools';
import { serverCall, text, thinking, toolUse } from '../../fake-api';
import { never, startChat, until } from './harness';

const done = { content: [text('Done.')] };
const editing = (files) => startChat({ files, tools: builtInTools, settings: { 'permissions.mode': 'edit' } });
const logFile = (rig) => path.join(rig.chat.folder.path, 'log.jsonl');
const edit = (file, old_text, new_text) => toolUse('edit_file', { path: file, edits: [{ old_text, new_text }] });

test('a secret that is an ordinary word is kept from the screen and the API, and undo data stays whole', async () => {
  const rig = await editing({ 'postgres/init.sql': 'user postgres\nport 1\n' });
  (rig.services.secrets as Set<string>).add('postgres');
  const read = toolUse('read_file', { path: 'postgres/init.sql' });
  rig.api.play({ content: [read] }, { content: [edit('postgres/init.sql', 'port 1', 'port 2')] }, done);
  await rig.say('Change the port');
  await rig.crash();

  expect(rig.card(read).output).toContain('user [secret]');
  expect(JSON.stringify(rig.api.messages[1].messages.at(-1))).not.toContain('postgres');
  const [change] = rig.chat.log.changes.between(0);
  expect([change.path, change.real]).toEqual(['postgres/init.sql', rig.workspace.at('postgres/init.sql')]);
  expect(String(await rig.chat.folder.getBlob(change.before.bytes))).toBe('user postgres\nport 1\n');
  expect(fs.readFileSync(change.real, 'utf8')).toBe('user postgres\nport 2\n');
});

test.each([null, 7, 'words', [null], {}])(
  'an unknown server result with the content %j is no damage',
  async (content) => {
    const rig = await startChat({ api: { validate: false } });
    const call = serverCall('hologram', {});
    rig.api.play({ content: [call, { type: 'hologram_tool_result', tool_use_id: call.id, content }, text('Seen.')] });
    await rig.say('Go');
    await rig.crash();
    expect([rig.chat.folder.damagedLine, rig.notices(), rig.items('text')[0].text]).toEqual([undefined, '', 'Seen.']);
  },
);

test('an entry from a newer version is skipped and kept, and the chat goes on', async () => {
  const rig = await startChat();
  rig.api.play({ content: [thinking('Hm.'), text('One.')] }, done);
  await rig.say('First');
  fs.appendFileSync(logFile(rig), '{"type":"bookmark","name":"x"}\n');
  await rig.crash();
  const { id } = rig.chat.folder;
  await rig.say('Second');
  expect(rig.items('text').map((item) => item.text)).toEqual(['One.', 'Done.']);
  expect(rig.notices()).toContain('newer version');
  expect([rig.chat.folder.id, fs.readFileSync(logFile(rig), 'utf8')]).toEqual([
    id,
    expect.stringContaining('bookmark'),
  ]);
});

test('a chat that is closed during an undo starts no turn, and keeps what was typed', async () => {
  const rig = await startChat();
  let finish;
  const undoing = rig.chat.undo(() => new Promise((resolve) => (finish = resolve)));
  rig.chat.send('Typed during the undo');
  const closing = rig.chat.close();
  finish({});
  await Promise.all([undoing, closing]);
  rig.chat.send('Typed afterwards');
  rig.chat.resume();
  await rig.chat.idle;
  expect([rig.chat.state, rig.api.messages]).toEqual(['closed', []]);
  expect(rig.chat.folder.meta.draft).toBe('Typed during the undo\nTyped afterwards');
});

test('a save that outlasts Stop still gets its undo record', async () => {
  const rig = await editing({ 'a.txt': 'one\n' });
  const save = rig.workspace.edit;
  let finish;
  vi.spyOn(rig.workspace, 'edit').mockImplementation(async (...args) => {
    await new Promise((resolve) => (finish = resolve));
    return save(...args);
  });
  rig.api.play({ content: [edit('a.txt', 'one', 'two')] });
  void rig.say('Go');
  await until(() => finish);
  rig.chat.stop();
  await rig.chat.idle;
  finish();
  await until(() => rig.chat.log.entries.some(({ type }) => type === 'changed'));
  await rig.crash();
  expect(rig.items('changes')[0].files).toMatchObject([{ path: 'a.txt', added: 1, removed: 1 }]);
});

test('after a compaction in the middle of a turn, the model still knows the mode, the shell and the folders', async () => {
  const rig = await startChat({ settings: { 'permissions.mode': 'plan' } });
  rig.api.play(
    { content: [toolUse('look', { name: 'a' })], usage: { input_tokens: 900_000 } },
    { content: [text('A summary.')] },
    done,
  );
  await rig.say('Go');
  const sent = JSON.stringify(rig.last.messages);
  for (const fact of ['A summary.', 'Mode: plan', rig.workspace.shell(), rig.workspace.folder])
    expect(sent).toContain(JSON.stringify(fact).slice(1, -1));
});

test('a read in the same response does not let a file be overwritten', async () => {
  const rig = await editing({ 'a.txt': 'one\n' });
  const [early, late] = [1, 2].map(() => toolUse('write_file', { path: 'a.txt', content: 'two\n' }));
  rig.api.play({ content: [toolUse('read_file', { path: 'a.txt' }), early] }, { content: [late] }, done);
  await rig.say('Go');
  expect([rig.card(early).state, rig.card(late).state]).toEqual(['failed', 'done']);
});

test.each([
  ['plain', [text('A long answer that is stopped.')]],
  ['after thinking', [thinking('Hm.'), text('A long answer that is stopped.')]],
])('an answer that is stopped halfway stays on screen, also after a reload: %s', async (_, content) => {
  const rig = await startChat();
  rig.api.play({ content, chunk: 6, holdAt: { event: content.length === 1 ? 5 : 9, until: never } });
  void rig.say('Go');
  await until(() => rig.items('text')[0]?.text.length >= 12);
  rig.chat.stop();
  await rig.chat.idle;
  const stopped = [{ text: expect.stringMatching(/^A long answe/), unfinished: true }];
  expect(rig.items('text')).toMatchObject(stopped);
  await rig.crash();
  expect(rig.items('text')).toMatchObject(stopped);
  expect(rig.notices()).toBe('Stopped.');
});

test('a chat that another window has added to says that it goes on as a copy', async () => {
  const rig = await startChat();
  rig.api.respondWith(() => done);
  await rig.say('First');
  const other = new Chat(await ChatFolder.open(rig.store, rig.chat.folder.id), rig.services);
  other.send('From the other window');
  await other.idle;
  await rig.say('Second');
  await rig.crash();
  expect(rig.chat.folder.id).not.toBe(other.folder.id);
  expect(rig.notices()).toMatch(/^Another window has added to this chat, so it goes on here as a copy/);
});
