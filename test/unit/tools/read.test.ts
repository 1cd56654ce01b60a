import fs from 'node:fs';
import { expect, test } from 'vitest';
import { builtInTools } from '../../../src/tools';
import { CAPS } from '../../../src/tools/caps';
import { diskWorkspace } from '../workspace/disk-workspace';
import { caller } from './caller';

const read = (content: string | Uint8Array, input = {}, path = 'f') =>
  caller(diskWorkspace({ [path]: content })).call('read_file', { path, ...input });

test('the declarations leave room for the system prompt', () => {
  expect(JSON.stringify(builtInTools(diskWorkspace())).length).toBeLessThan(4500);
});

test('only a whole read counts as having seen the file', async () => {
  expect((await read('a\r\nb\r\n')).files).toEqual([{ path: 'f', hash: expect.any(String) }]);
  expect(await read('a\nb\nc', { start_line: 2, end_line: 2 })).toMatchObject({ text: '2\tb' });
  expect((await read('a\nb', { end_line: 1 })).files).toEqual([{ path: 'f' }]);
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

test('images and PDFs go as what their bytes are', async () => {
  const jpeg = await read(Buffer.from('ffd8ffe0', 'hex'), {}, 'misnamed.png');
  expect(jpeg.content).toMatchObject([{ type: 'image', source: { media_type: 'image/jpeg', data: '/9j/4A==' } }]);
  expect((await read('%PDF-1.7', {}, 'a.pdf')).content).toMatchObject([
    { type: 'document', citations: { enabled: true } },
  ]);
  await expect(read('version https://git-lfs', {}, 'a.png')).rejects.toThrow('its content is not one');
  await expect(read(Buffer.alloc(CAPS.imageBytes + 1), {}, 'a.png')).rejects.toThrow('the limit for an image');
  const wide = Buffer.from('89504e470d0a1a0a0000000d494844520000271000000001', 'hex');
  await expect(read(wide, {}, 'a.png')).rejects.toThrow('8000 pixels');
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
