import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { decide, isDeniedPath } from '../../../src/policy/permissions/decide';
import { describeEnvironment } from '../../../src/workspace/environment';
import { absolutePath, describePath, resolvePath, toRoots } from '../../../src/workspace/paths';
import { policyOf } from '../policy/scopes';
import { caller } from '../tools/caller';
import { diskWorkspace } from './disk-workspace';

test('every way of naming a file gives one shown path', async () => {
  const workspace = diskWorkspace({ 'src/a.ts': '' });
  fs.symlinkSync('src', workspace.at('link'));
  for (const input of ['src/a.ts', './src//a.ts', 'x/../src/a.ts', workspace.at('src/a.ts'), 'link/a.ts'])
    expect(await resolvePath(workspace.roots(), input)).toMatchObject({ shown: 'src/a.ts', inside: true });
});

test('a path that leaves the workspace is shown by its real name', async () => {
  const workspace = diskWorkspace({ 'app-other/secret': '' }, ['app']);
  fs.symlinkSync('../app-other', workspace.at('app/out'));
  fs.symlinkSync('../app-other/new', workspace.at('app/dangling'));
  const cases = { '../app-other/secret': 'secret', 'out/secret': 'secret', 'out/a/b': 'a/b', dangling: 'new' };
  for (const [input, name] of Object.entries(cases)) {
    const real = workspace.at(`app-other/${name}`);
    expect(await resolvePath(workspace.roots(), input)).toMatchObject({ shown: real, real, inside: false });
  }
});

test('a workspace that is opened through a link contains its files', async () => {
  const workspace = diskWorkspace({ 'real/..a': '' });
  fs.symlinkSync('real', workspace.at('opened'));
  const roots = toRoots([{ name: 'opened', path: workspace.at('opened') }]);
  expect(await resolvePath(roots, '..a')).toMatchObject({ shown: '..a', inside: true });
});

test('with several roots a path begins with a name that is unique', async () => {
  const workspace = diskWorkspace({}, ['a/app', 'b/app', 'docs']);
  expect((await resolvePath(workspace.roots(), 'app-2/src/index.ts')).real).toBe(workspace.at('b/app/src/index.ts'));
  await expect(resolvePath(workspace.roots(), 'src/index.ts')).rejects.toThrow('app, app-2, docs');
  expect(describeEnvironment(workspace)).toContain(`app-2 (${workspace.at('b/app')})`);
});

test('with no folder open only absolute paths have a meaning', async () => {
  const workspace = diskWorkspace({}, []);
  await expect(resolvePath([], 'a.ts')).rejects.toThrow('No folder is open');
  expect((await resolvePath([], workspace.at('a.ts'))).inside).toBe(false);
  expect(describeEnvironment(workspace, 'darwin')).toMatch(/macOS.*\nNo folder is open/);
});

describe('on Windows', () => {
  const roots = [{ name: 'app', path: 'c:\\Work\\app', real: 'C:\\Work\\app' }];
  const shown = (input: string) => {
    const absolute = absolutePath(roots, input, path.win32);
    return describePath(roots, absolute, absolute, path.win32).shown;
  };

  test('slashes and the case of the root do not matter', () => {
    expect(['src\\a.ts', 'src/a.ts', 'C:/work/APP/src/a.ts'].map(shown)).toEqual(Array(3).fill('src/a.ts'));
  });

  test('another drive is outside, and a share is refused', () => {
    expect(shown('D:\\Work\\app\\a.ts')).toBe('D:/Work/app/a.ts');
    expect(() => shown('//host/share/a')).toThrow('network or device path');
  });
});

describe('a name that a rule covers, and that is itself a link', () => {
  const policy = policyOf({ user: { 'permissions.mode': 'auto', 'permissions.denyPaths': ['secrets'] } });

  test.each([
    ['.env', 'envs/dev', 'envs/dev', 'read', 'deny'],
    ['.env', 'envs/dev', 'envs/dev2', 'read', 'allow'],
    ['secrets', 'vault', 'vault/token', 'read', 'deny'],
    ['current', 'vault', 'vault/token', 'read', 'allow'],
    ['.vscode', 'cfg', 'cfg/tasks.json', 'edit', 'ask'],
    ['.vscode/tasks.json', '../cfg/tasks.json', 'cfg/tasks.json', 'edit', 'ask'],
    ['.mcp.json', 'not-yet.json', 'not-yet.json', 'edit', 'ask'],
  ] as const)('with %s leading to %s, %s to %s gets %s', async (link, target, file, kind, verdict) => {
    const workspace = diskWorkspace({ 'envs/dev': '', 'envs/dev2': '', 'vault/token': '', 'cfg/tasks.json': '' });
    fs.mkdirSync(path.dirname(workspace.at(link)), { recursive: true });
    fs.symlinkSync(target, workspace.at(link));
    expect(decide({ kind, paths: [await resolvePath(workspace.roots(), file)] }, policy).verdict).toBe(verdict);
  });

  test('hides its target from listing and search', async () => {
    const workspace = diskWorkspace({ 'envs/dev': 'TOKEN=1', 'envs/notes': 'TOKEN=?' });
    fs.symlinkSync('envs/dev', workspace.at('.env'));
    const tools = caller(workspace, { isDenied: (file) => isDeniedPath(file, policy) });
    expect(await tools.text('list_files', {})).toBe('envs/notes');
    expect(await tools.text('search_files', { pattern: 'TOKEN' })).toMatch(/^envs\/notes\W+1\W+TOKEN=\?$/);
  });
});
