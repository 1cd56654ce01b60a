import fs from 'node:fs';
import { expect, test } from 'vitest';
import { diskWorkspace } from '../workspace/disk-workspace';
import { caller } from './caller';

function given(text: string) {
  const workspace = diskWorkspace({ f: text });
  return { workspace, tools: caller(workspace) };
}

test('preparing shows the diff and changes nothing', async () => {
  const { workspace, tools } = given('a\na\n');
  const edits = [{ old_text: 'a', new_text: '$&', replace_all: true }];
  const prepared = await tools.prepare('edit_file', { path: 'f', edits });
  const diff = { path: 'f', patch: '@@ -1,2 +1,2 @@\n-a\n-a\n+$&\n+$&', added: 2, removed: 2 };
  expect(prepared.detail).toEqual({ type: 'diff', files: [diff] });
  expect(workspace.read('f')).toBe('a\na\n');
  await tools.run(prepared);
  expect(workspace.read('f')).toBe('$&\n$&\n');
});

test('one bad edit keeps all from applying, and the error says where to look', async () => {
  const { workspace, tools } = given('x\nif (ready) {\n\tstart();\n}\nx\n');
  const edits = ['start', 'x'].map((old_text) => ({ old_text, new_text: 'y' }));
  await expect(tools.call('edit_file', { path: 'f', edits })).rejects.toThrow(/edit 2.*at lines 1, 5\./);
  await expect(tools.edit('f', 'if (ready) {\n  start();', '')).rejects.toThrow('2\tif (ready) {\n3\t\tstart();');
  expect(workspace.read('f')).toBe('x\nif (ready) {\n\tstart();\n}\nx\n');
});

test('an edit is checked again after the approval', async () => {
  const { workspace, tools } = given('old');
  const prepared = await tools.prepare('edit_file', { path: 'f', edits: [{ old_text: 'old', new_text: 'new' }] });
  workspace.write('f', 'other');
  await expect(tools.run(prepared)).rejects.toThrow('was not found');
});

test('write_file replaces only the version that the model knows', async () => {
  const { workspace, tools } = given('a\nb\n');
  const write = () => tools.call('write_file', { path: 'f', content: 'mine\n' });
  await tools.edit('f', 'a', 'x');
  await expect(write()).rejects.toThrow('have not read all of it');
  await tools.call('read_file', { path: 'f' });
  await tools.edit('f', 'b', 'y');
  await write();
  expect(workspace.read('f')).toBe('mine\n');
  workspace.write('f', 'theirs\n');
  await expect(write()).rejects.toThrow('has changed since');
});

test.each(['../outside', '.env'])('preparing tells nothing of what %s holds', async (path) => {
  const tools = caller(diskWorkspace({ outside: 'token = secret', 'app/.env': 'token = secret' }, ['app']));
  for (const old_text of ['token =', 'token = guess']) {
    const prepared = await tools.prepare('edit_file', { path, edits: [{ old_text, new_text: '' }] });
    expect(JSON.stringify(prepared)).not.toContain('secret');
  }
  expect(JSON.stringify(await tools.prepare('write_file', { path, content: '' }))).not.toContain('secret');
});

test('a folder that becomes a link after the approval is not written through', async () => {
  const workspace = diskWorkspace({ 'outside/keep': '' }, ['app']);
  const prepared = await caller(workspace).prepare('write_file', { path: 'out/new', content: 'x' });
  fs.symlinkSync('../outside', workspace.at('app/out'));
  await expect(prepared.run()).rejects.toThrow('now leads somewhere else');
  expect(fs.readdirSync(workspace.at('outside'))).toEqual(['keep']);
});

test('write_file replaces a long file once every page of it has been read', async () => {
  const { workspace, tools } = given('x\n'.repeat(4500));
  const write = () => tools.call('write_file', { path: 'f', content: 'mine\n' });
  const read = (start_line: number) => tools.call('read_file', { path: 'f', start_line });
  for (const line of [1, 4001]) await read(line);
  await expect(write()).rejects.toThrow('from line 2001');
  workspace.write('f', 'y\n'.repeat(4500));
  for (const line of [2001, 4001]) await read(line);
  await expect(write()).rejects.toThrow('Nothing was written');
  for (const line of [1, 2001, 4001, 1]) await read(line);
  await write();
  expect(workspace.read('f')).toBe('mine\n');
});

test('the nearest text shows where a long old_text goes wrong', async () => {
  const text = Array.from({ length: 60 }, (_, index) => `step${index + 1}();\n`).join('');
  await expect(given(text).tools.edit('f', text.replace('step45', 'stop45'), '')).rejects.toThrow('45\tstep45();');
});

test("a folder's path does not become a file", async () => {
  const { workspace, tools } = given('a');
  await expect(tools.call('move_file', { from: 'f', to: 'lib/' })).rejects.toThrow("file's name");
  await expect(tools.call('write_file', { path: 'lib/', content: '' })).rejects.toThrow("file's name");
  expect(fs.readdirSync(workspace.folder)).toEqual(['f']);
});
