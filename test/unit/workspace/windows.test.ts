// Windows cannot run here, so these give the code what Windows would: its paths, its errors and its file names.
import childProcess from 'node:child_process';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import path from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { renameWhenFree, renameWhenFreeSync } from '../../../src/base/rename';
import { endAllProcesses, needsCrossSpawn, startProcess } from '../../../src/process/supervisor';
import { endTreeOnExit } from '../../../src/process/watchdog';
import { builtInTools } from '../../../src/tools';
import { undoFiles } from '../../../src/undo/undo';
import { droppedPath } from '../../../src/workspace/dropped-path';
import { describeEnvironment } from '../../../src/workspace/environment';
import { absolutePath, describePath } from '../../../src/workspace/paths';
import { text, toolUse } from '../../fake-api';
import { startChat } from '../chat/harness';
import { isAlive, WITH_CHILD } from '../tools/processes';
import { diskWorkspace } from './disk-workspace';

afterEach(() => {
  vi.restoreAllMocks();
  syncBuiltinESMExports();
});

test.each([
  ['C:\\Windows\\System32\\WindowsPowerShell\\v1.0\\powershell.exe', true],
  ['C:\\Users\\a\\AppData\\Local\\Microsoft\\WindowsApps\\Microsoft.PowerShell_8wekyb3d8bbwe\\pwsh.exe', false],
])('the model is told whether %s lacks &&', (shell, lacks) => {
  const told = describeEnvironment({ ...diskWorkspace(), shell: () => shell }, 'win32');
  expect(told.includes('5.1, which has no &&')).toBe(lacks);
});

test('only what may be a script goes through cmd.exe, and never with several lines', () => {
  expect(needsCrossSpawn('npx', ['-y', 'server'])).toBe(true);
  expect(needsCrossSpawn('C:\\Users\\a\\AppData\\Local\\Microsoft\\WindowsApps\\pwsh.EXE', ['-c', 'a'])).toBe(false);
  expect(needsCrossSpawn('pwsh', ['-c', 'a\nb'])).toBe(false);
});

test.skipIf(process.platform === 'win32')("a closing window waits for a command's children to end", async () => {
  const shell = await startProcess('/bin/sh', ['-c', WITH_CHILD], { env: { PATH: process.env.PATH } });
  const child = Number(await new Promise((resolve) => shell.child.stdout.once('data', resolve)));
  expect(isAlive(child)).toBe(true);
  await endAllProcesses();
  expect(isAlive(child)).toBe(false);
  shell.release();
});

test('an exit without deactivation ends the trees that still run', () => {
  const spawnSync = vi.spyOn(childProcess, 'spawnSync').mockReturnValue(undefined);
  syncBuiltinESMExports();
  const before = process.listeners('exit');
  const callOffs = [11, 12, 13, 14].map((pid) => endTreeOnExit(pid, () => pid !== 12));
  callOffs[2]();
  for (const listener of process.listeners('exit')) if (!before.includes(listener)) listener(0);
  expect(spawnSync.mock.calls.map(([, args]) => args.join(' '))).toEqual(['/pid 11 /pid 14 /t /f']);
  for (const callOff of callOffs) callOff();
  expect(process.listeners('exit')).toEqual(before);
});

test.each([
  ['Z:\\app', '\\\\nas\\work\\app', '//NAS/work/app/src/a.ts'],
  ['Z:\\', '\\\\nas\\work\\', '\\\\nas\\work\\src\\a.ts'],
])('the folder %s on a mapped drive holds its files under their UNC names', (folder, real, input) => {
  const roots = [{ name: 'app', path: folder, real }];
  const absolute = absolutePath(roots, input, path.win32);
  expect(describePath(roots, absolute, absolute, path.win32, [])).toMatchObject({ shown: 'src/a.ts', inside: true });
  for (const other of ['//other/work/app/a.ts', '//nas/workshop/a.ts', '\\\\.\\pipe\\a'])
    expect(() => absolutePath(roots, other, path.win32)).toThrow('network or device path');
});

test.each([
  ['file:///c%3A/My%20Work/%C3%A4%23.ts', false, 'win32', 'c:\\My Work\\ä#.ts'],
  ['file:///C:/Work/a.ts#L3', false, 'win32', 'C:\\Work\\a.ts'],
  ['file://nas/work/a.ts', false, 'win32', '\\\\nas\\work\\a.ts'],
  ['vscode-remote://ssh-remote%2Bbuild/c%3A/Work/a.ts', true, 'win32', 'c:\\Work\\a.ts'],
  ['vscode-remote://wsl%2Bubuntu/srv/my%20app/a.ts', true, 'linux', '/srv/my app/a.ts'],
] as const)('the dropped %s', (uri, isRemote, platform, expected) => {
  expect(droppedPath(uri, isRemote, platform)).toBe(expected);
});

test("a file of the user's own computer is not taken for one of the remote", () => {
  expect(() => droppedPath('file:///c%3A/Work/a.ts', true, 'linux')).toThrow('not a file on the machine');
});

test('a rename waits for a scanner to let go, on Windows alone', async () => {
  const { at, read } = diskWorkspace({ a: 'new', b: 'old' });
  const held = Object.assign(new Error('EPERM: operation not permitted'), { code: 'EPERM' });
  const fail = () => {
    throw held;
  };
  vi.spyOn(fs, 'renameSync').mockImplementationOnce(fail).mockImplementationOnce(fail).mockImplementationOnce(fail);
  expect(() => renameWhenFreeSync(at('a'), at('b'), 'linux')).toThrow('EPERM');
  renameWhenFreeSync(at('a'), at('b'), 'win32');
  vi.spyOn(fs.promises, 'rename').mockRejectedValueOnce(held);
  await renameWhenFree(at('b'), at('c'), 'win32');
  expect(read('c')).toBe('new');
  await expect(renameWhenFree(at('b'), at('c'), 'win32')).rejects.toThrow('ENOENT');
});

/** Makes the folder's files answer to their names in any letter case. */
function ignoreCase(folder: string) {
  const onDisk = (file) => {
    if (typeof file !== 'string' || path.dirname(file) !== folder) return file;
    const own = fs.readdirSync(folder).find((name) => name.toLowerCase() === path.basename(file).toLowerCase());
    return own ? path.join(folder, own) : file;
  };
  for (const name of ['realpath', 'stat', 'lstat', 'open', 'readFile', 'writeFile', 'rm'] as const) {
    const real = fs.promises[name];
    vi.spyOn(fs.promises, name).mockImplementation((file, ...rest) => real(onDisk(file), ...rest));
  }
}

test('a rename that changes only letter case is made, listed and undone', async () => {
  const files = { 'readme.md': 'Hello\n', 'other.md': 'Other\n' };
  const rig = await startChat({ files, tools: builtInTools, settings: { 'permissions.mode': 'edit' } });
  const { workspace, chat } = rig;
  ignoreCase(workspace.folder);
  const onto = toolUse('move_file', { from: 'other.md', to: 'Readme.md' });
  rig.api.play(
    { content: [toolUse('move_file', { from: 'readme.md', to: 'README.md' }), onto] },
    { content: [text('Done.')] },
  );
  await rig.say('Rename it');
  expect(fs.readdirSync(workspace.folder).sort()).toEqual(['README.md', 'other.md']);
  expect(JSON.stringify(rig.last.messages.at(-1))).toContain('README.md exists already');

  const changes = chat.log.changes.between(0);
  expect(changes.map((file) => `${file.status} ${file.path}`)).toEqual(['deleted readme.md', 'created README.md']);
  const { failures } = await undoFiles({ workspace, folder: chat.folder, log: chat.log }, 0, changes);
  expect(failures).toEqual([]);
  expect(fs.readdirSync(workspace.folder).sort()).toEqual(['other.md', 'readme.md']);
  expect(workspace.read('readme.md')).toBe('Hello\n');
});
