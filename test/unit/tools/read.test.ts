import fs from 'node:fs';
import { expect, test } from 'vitest';
import { CAPS } from '../../../src/tools/caps';
import { diskWorkspace } from '../workspace/disk-workspace';
import { caller } from './caller';

const read = (content: string | Uint8Array, input = {}, path = 'f') =>
  caller(diskWorkspace({ [path]: content })).call('read_file', { path, ...input });

test('only a whole read counts as having seen the file', async () => {
  expect((await read('a\r\nb\r\n')).files).toEqual([{ path: 'f', hash: expect.any(String) }]);
  expect(await read('a\nb\nc', { start_line: 2, end_line: 2 })).toMatchObject({ text: '2\tb' });
  for (const part of [{ end_line: 1 }, { start_line: 2 }, { start_column: 2 }]) {
    const tools = caller(diskWorkspace({ f: 'a\nb' }));
    await tools.call('read_file', { path: 'f', ...part });
    await expect(tools.call('write_file', { path: 'f', content: '' })).rejects.toThrow('have not read all of it');
  }
});

test('a capped read says where to go on', async () => {
  expect((await read('x\n'.repeat(2500))).text).toMatch(/2000\tx\n\[Lines 1-2000 of 2500.*start_line=2001/);
});

test('a 600 KB line can be read to its end, and no part splits an emoji', async () => {
  const line = `a${'😀'.repeat(150_000)}`;
  const tools = caller(diskWorkspace({ f: line }));
  let [joined, column] = ['', 1];
  while (column) {
    const [part, note = ''] = (await tools.text('read_file', { path: 'f', start_column: column })).split('\n');
    expect(part!.isWellFormed() && part!.length <= CAPS.readChars + 2).toBe(true);
    joined += part!.slice(2);
    column = Number(/start_column=(\d+)/.exec(note)?.[1]);
  }
  expect(joined === line).toBe(true);
});

test('any lines of a very large file can be read', async () => {
  const tools = caller(diskWorkspace({ f: `${`${'x'.repeat(99)}\n`.repeat(120_000)}last\n` }));
  expect(await tools.text('read_file', { path: 'f', start_line: 120_001 })).toBe('120001\tlast');
  expect(await tools.text('read_file', { path: 'f', start_line: 5 })).toMatch(/x{99}\n.*start_line=611/);
  await expect(tools.call('read_file', { path: 'f', start_line: 120_002 })).rejects.toThrow('ends before line');
});

test('errors name their cause', async () => {
  const tools = caller(diskWorkspace({ 'src/a': 'a', '.env': 'KEY' }));
  await expect(tools.call('read_file', { path: 'src' })).rejects.toThrow('is a folder');
  await expect(tools.call('read_file', { path: 'b' })).rejects.toThrow('b does not exist');
  await expect(tools.call('read_file', { path: 'src/a', start_line: 9 })).rejects.toThrow('has only 1 line');
  await expect(tools.call('read_file', { path: '.env' })).rejects.toThrow('denyPaths');
});

test('a link that is redirected after the decision is not followed', async () => {
  const workspace = diskWorkspace({ 'app/a': 'a', secret: 's' }, ['app']);
  const prepared = await caller(workspace).prepare('read_file', { path: 'a' });
  fs.rmSync(workspace.at('app/a'));
  fs.symlinkSync('../secret', workspace.at('app/a'));
  await expect(prepared.run()).rejects.toThrow('now leads somewhere else');
});
