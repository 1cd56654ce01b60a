import { execFileSync } from 'node:child_process';
import { describe, expect, onTestFinished, test } from 'vitest';
import { commandEnvironment } from '../../../src/process/environment';
import { invocation, outputEncoding } from '../../../src/shell/invocation';
import { diskWorkspace } from '../workspace/disk-workspace';
import { caller } from './caller';

const numbers = (length: number) => Array.from({ length }, (_, index) => String(index + 1));

test('a search gives context lines, or only file names', async () => {
  const workspace = diskWorkspace({ 'a-1-b': '1\n2\nhit\n4\n5\n6\nhit', c: '', '.env': 'hit' });
  workspace.type('c', 'typed\nhit');
  const search = (input) => caller(workspace).text('search_files', { pattern: 'hit', ...input });
  expect((await search({ context_lines: 1 })).split('\n')).toEqual([
    'a-1-b-2-2',
    'a-1-b:3:hit',
    'a-1-b-4-4',
    'a-1-b-6-6',
    'a-1-b:7:hit',
    'c-1-typed',
    'c:2:hit',
  ]);
  expect(await search({ files_only: true, context_lines: 1 })).toBe('a-1-b\nc');
});

test.each([
  ['list_files', {}],
  ['search_files', { pattern: 'x', files_only: true }],
])('the pages of %s add up to every file, once', async (name, input) => {
  const files = numbers(520).map((number) => `${Number(number) % 7}/${number}`);
  const tools = caller(diskWorkspace(Object.fromEntries(files.map((file) => [file, 'x']))));
  const seen = [];
  for (let offset = '0'; offset;) {
    const page = await tools.text(name, { ...input, offset });
    seen.push(...page.split('\n').filter((line) => !line.startsWith('[')));
    offset = /offset=(\d+)/.exec(page)?.[1];
  }
  expect(seen.sort()).toEqual(files.sort());
  await expect(tools.call(name, { ...input, offset: 520 })).rejects.toThrow('only 520');
});

test('diagnostics go on at an offset', async () => {
  const workspace = diskWorkspace({ f: '' });
  const problem = (line: string) => ({
    file: workspace.at('f'),
    line: Number(line),
    severity: 'error' as const,
    message: 'No',
  });
  workspace.language.knownProblems = () => numbers(101).map(problem);
  expect(await caller(workspace).text('get_diagnostics', {})).toContain('[And 1 more. Continue with offset=100.]');
  expect(await caller(workspace).text('get_diagnostics', { offset: 100 })).toMatch(/^f:101: error: No\n\[Many/);
});

test("an edit's result gives the lines that changed, as they are now numbered", async () => {
  const edits = [
    { old_text: '\n2\n', new_text: '\ntwo\nmore\n' },
    { old_text: '\n11\n', new_text: '\n' },
  ];
  const text = await caller(diskWorkspace({ f: numbers(12).join('\n') })).text('edit_file', { path: 'f', edits });
  expect(text).toBe(
    'Edited f (+2 -2).\nChanged lines: 2-3, a removal before 12.\n1\t1\n2\ttwo\n3\tmore\n4\t3\n5\t4\n…\n10\t9\n11\t10\n12\t12',
  );
});

test("a Windows console writes in the encoding that its output is read in, and Windows' names ignore case", () => {
  expect(invocation('cmd.exe', 'a', outputEncoding('cmd.exe', 'gbk')).args.at(-1)).toContain('chcp 936');
  expect(invocation('pwsh', 'a', outputEncoding('pwsh', 'windows1251')).args.at(-1)).toContain('GetEncoding(1251)');
  expect([outputEncoding('pwsh', 'koi8r'), outputEncoding('sh', 'koi8r'), outputEncoding('sh', 'utf16le')]).toEqual([
    'utf-8',
    'koi8-r',
    'utf-8',
  ]);
  expect(commandEnvironment({ Path: 'a' }, 'win32', { PATH: 'b' })).not.toHaveProperty('Path');
});

describe.skipIf(process.platform === 'win32')('a command', () => {
  test('whose output was cut can be paged through, cleaned', async () => {
    const tools = caller(diskWorkspace());
    const cut = await tools.text('run_command', { command: String.raw`printf '\033[1m'; seq 60000` });
    const [, id, pages] = /read_more with id (\S+) gives the output in (\d+) pages/.exec(cut)!;
    const texts = await Promise.all(numbers(Number(pages)).map((page) => tools.text('read_more', { id, page })));
    expect(texts.flatMap((text) => text.split('\n').slice(0, -1))).toEqual(numbers(60_000));
    await expect(tools.call('read_more', { id, page: 99 })).rejects.toThrow(`only ${pages} pages`);
    await expect(tools.call('read_more', { id: 'output-0' })).rejects.toThrow('no longer kept');
  });

  test('in the background can be waited for until it ends, or the time is up', async () => {
    const workspace = diskWorkspace();
    const tools = caller(workspace);
    onTestFinished(() => tools.background.dispose());
    const command = 'echo a; until [ -e go ]; do sleep 0.05; done; echo b; sleep 0.3; echo c; exit 2';
    const id = /bg-\w+/.exec(await tools.text('run_command', { command, background: true }))![0];
    expect(await tools.text('command_output', { id, wait_seconds: 10 })).toBe('a\n[Still running]');
    expect(await tools.text('command_output', { id, until_exit: true, wait_seconds: 0.1 })).toContain('Still running');
    workspace.write('go', '');
    expect(await tools.text('command_output', { id, until_exit: true })).toBe('b\nc\n[Exit code 2]');
  });

  test('keeps a character that is split between two writes', async () => {
    const workspace = Object.assign(diskWorkspace(), { commandSettings: () => ({ variables: {}, encoding: 'gbk' }) });
    const command = String.raw`printf '\326'; sleep 0.1; printf '\320'`;
    expect(await caller(workspace).text('run_command', { command })).toBe('中\n[Exit code 0]');
  });

  test('does not wait for the editor that git has for a rebase', async () => {
    const workspace = diskWorkspace();
    const setUp = `git init && git config user.name Test && git config user.email test@example.com &&
      git config sequence.editor 'sleep 99 #' && git commit --allow-empty -m a && git commit --allow-empty -m b`;
    execFileSync('sh', ['-c', setUp], { cwd: workspace.folder, env: { PATH: process.env.PATH }, stdio: 'pipe' });
    const input = { command: 'git rebase -i HEAD~1', timeout_seconds: 4 };
    expect(await caller(workspace).text('run_command', input)).toMatch(/\[Exit code 0\]$/);
  });
});
