import fs from 'node:fs';
import { expect, test } from 'vitest';
import { systemPrompt } from '../../../src/agent/prompt/system-prompt';
import { builtInTools } from '../../../src/tools';
import { changedSince, undoFiles } from '../../../src/undo/undo';
import { text, toolUse } from '../../fake-api';
import { sampleNotebook } from '../tools/notebook';
import { blocksOf, startChat } from './harness';

const done = { content: [text('Done.')] };
const edit = (path: string, old_text: string, new_text: string) =>
  toolUse('edit_file', { path, edits: [{ old_text, new_text }] });

async function start(files, settings = {}) {
  const rig = await startChat({ files, tools: builtInTools, settings: { 'permissions.mode': 'edit', ...settings } });
  const parts = () => ({ workspace: rig.workspace, folder: rig.chat.folder, log: rig.chat.log });
  return Object.assign(rig, {
    turn(...content) {
      rig.api.play({ content }, done);
      return rig.say('Go');
    },
    conflicts: async (from = 0) =>
      (await changedSince(parts(), rig.chat.log.changes.between(from))).map(({ path }) => path),
    async undo(from = 0, only?: string) {
      const files = rig.chat.log.changes.between(from).filter(({ path }) => path === (only ?? path));
      const { failures } = await rig.chat.undo(() => undoFiles(parts(), from, files));
      await rig.chat.idle;
      return failures;
    },
  });
}

test('edits, new, moved and deleted files are listed, and undone byte for byte after a reload', async () => {
  const files = { 'a.txt': '\ufeffone\r\ntwo\n', 'run.sh': 'x\n', 'pic.bin': Uint8Array.of(0, 255, 1) };
  const rig = await start(files);
  fs.chmodSync(rig.workspace.at('run.sh'), 0o755);
  await rig.turn(
    edit('a.txt', 'one', '1'),
    edit('a.txt', 'two', '2'),
    edit('a.txt', 'absent', 'x'),
    toolUse('write_file', { path: 'new/deep/b.txt', content: 'b\n' }),
    toolUse('move_file', { from: 'pic.bin', to: 'new/pic.bin' }),
    toolUse('delete_file', { path: 'run.sh' }),
  );
  await rig.crash();
  expect(
    rig.items('changes')[0].files.map((file) => `${file.status} ${file.path} +${file.added} -${file.removed}`),
  ).toEqual([
    'edited a.txt +2 -2',
    'created new/deep/b.txt +1 -0',
    'deleted pic.bin +0 -0',
    'created new/pic.bin +0 -0',
    'deleted run.sh +0 -1',
  ]);
  expect(await rig.conflicts()).toEqual([]);
  await rig.undo();
  expect(fs.readdirSync(rig.workspace.folder).sort()).toEqual(['a.txt', 'pic.bin', 'run.sh']);
  for (const [name, content] of Object.entries(files))
    expect(fs.readFileSync(rig.workspace.at(name))).toEqual(Buffer.from(content));
  if (process.platform !== 'win32') expect(fs.statSync(rig.workspace.at('run.sh')).mode & 0o100).toBe(0o100);
  expect(rig.items('changes')[0].files.every((file) => file.undone)).toBe(true);

  rig.api.play(done);
  await rig.say('Next');
  expect(blocksOf(rig.last).at(-3).text).toMatch(/undid your changes to: a\.txt, .*shell commands/);
});

test('one file, or one turn, can be undone by itself', async () => {
  const rig = await start({ 'a.txt': 'a1\n', 'b.txt': 'b1\n' });
  await rig.turn(edit('a.txt', 'a1', 'a2'), edit('b.txt', 'b1', 'b2'));
  await rig.turn(edit('a.txt', 'a2', 'a3'));
  await rig.undo(rig.items('user')[1].entry);
  await rig.undo(0, 'b.txt');
  expect([rig.workspace.read('a.txt'), rig.workspace.read('b.txt')]).toEqual(['a2\n', 'b1\n']);
  expect(await rig.conflicts()).toEqual([]);
});

test("the user's typing after an edit, saved or not, or between two edits, is a conflict", async () => {
  const rig = await start({ a: 'x\n', b: 'x\n', c: 'x\n', d: 'x\n' });
  await rig.turn(...['a', 'b', 'c', 'd'].map((name) => edit(name, 'x', 'y')));
  rig.workspace.write('a', 'y mine\n');
  rig.workspace.type('b', 'y mine\n');
  rig.workspace.write('c', 'y mine\n');
  await rig.turn(edit('c', 'y', 'z'));
  expect(await rig.conflicts()).toEqual(['a', 'b', 'c']);
});

test('unsaved typing that an edit removed comes back, though the bytes on disk never changed', async () => {
  const rig = await start({ a: 'x\n' });
  rig.workspace.type('a', 'x mine\n');
  await rig.turn(edit('a', ' mine', ''));
  await rig.undo();
  expect(rig.workspace.unsavedFiles().map((file) => file.text())).toEqual(['x mine\n']);
});

test('a moved file is kept if its old place cannot be restored, and so is one that was just typed in', async () => {
  const rig = await start({ a: 'only copy', c: 'x' });
  await rig.turn(edit('c', 'x', 'y'), toolUse('move_file', { from: 'a', to: 'b' }));
  fs.mkdirSync(rig.workspace.at('a'));
  rig.workspace.write('c', 'mine');
  expect(await rig.undo()).toHaveLength(3);
  expect([rig.workspace.read('b'), rig.workspace.read('c')]).toEqual(['only copy', 'mine']);
});

test('a turn that was continued is one turn, and a message sent during undo waits for it', async () => {
  const rig = await start({ a: 'x', b: 'x' }, { 'limits.steps': 1 });
  rig.api.play(
    { content: [edit('a', 'x', 'y')] },
    { content: [edit('b', 'x', 'y')] },
    { content: [edit('a', 'x', 'z')] },
  );
  await rig.say('Go');
  await rig.resume();
  expect(rig.items('changes').at(-1).files).toHaveLength(2);
  const undoing = rig.undo(rig.chat.log.changes.latest.turnStart);
  rig.chat.send('Again');
  await undoing;
  expect([rig.workspace.read('a'), rig.workspace.read('b'), rig.chat.log.changes.between(0).length]).toEqual([
    'z',
    'x',
    1,
  ]);
});

test('a file that is denied after it was read is no longer sent', async () => {
  const rig = await start({ 's.yaml': 'hush', 'b.txt': 'open' });
  await rig.turn(toolUse('read_file', { path: 's.yaml' }), toolUse('read_file', { path: 'b.txt' }));
  rig.configure({ 'permissions.denyPaths': ['${workspaceFolder}/s.yaml'] });
  await rig.turn(toolUse('list_files'));
  expect(JSON.stringify(rig.last.messages).match(/hush|\\topen/g)).toEqual(['\\topen']);
  expect(rig.notices()).toContain('now protects s.yaml');
});

test('with saving off, undo works from memory', async () => {
  const rig = await start({ a: 'x\n' }, { 'history.save': false });
  await rig.turn(edit('a', 'x', 'y'));
  await rig.undo();
  expect([rig.workspace.read('a'), fs.readdirSync(rig.store.root)]).toEqual(['x\n', []]);
});

test("a notebook's lines are counted in its cells, as on the edit's card", async () => {
  const rig = await start({ 'n.ipynb': sampleNotebook() });
  await rig.turn(edit('n.ipynb', '#%% cell: code\nplot(x)\n', ''));
  expect(rig.items('changes')[0].files).toMatchObject([{ added: 0, removed: 2 }]);
});

test('the system prompt', () => expect(systemPrompt('agent', '', [])).toMatchSnapshot());
