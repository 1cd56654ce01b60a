import { expect, test, vi } from 'vitest';
import { commandEnvironment } from '../../../src/process/environment';
import { endTree } from '../../../src/process/process-tree';
import { invocation } from '../../../src/shell/invocation';

test.each(['/bin/zsh', '/opt/homebrew/bin/fish', 'C:\\Program Files\\Git\\bin\\bash.exe'])('%s takes -c', (shell) => {
  expect(invocation(shell, 'a "b"')).toEqual({ args: ['-c', 'a "b"'] });
});

test('PowerShell does not prompt, and passes the exit code on', () => {
  const { args } = invocation('C:\\Windows\\System32\\WindowsPowerShell\\v1.0\\PowerShell.EXE', 'npm test # all');
  expect(args).toContain('-NonInteractive');
  expect(args.at(-1)).toMatch(/\nnpm test # all\n.*exit \$LASTEXITCODE/);
});

test('cmd.exe gets its one line unescaped', () => {
  const args = ['/d', '/s', '/c', '"chcp 65001 >nul & echo "a""'];
  expect(invocation('cmd.exe', 'echo "a"')).toEqual({ args, verbatim: true });
  expect(() => invocation('cmd.exe', 'a\nb')).toThrow('first line only');
});

test('the environment has no API variables and no pager', () => {
  const inherited = {
    Path: 'p',
    PAGER: 'less',
    ANTHROPIC_API_KEY: 'k',
    Anthropic_Auth_Token: 'k',
    ANTHROPIC_CUSTOM_HEADERS: 'k',
  };
  for (const platform of ['darwin', 'win32'] as const) {
    expect(commandEnvironment(inherited, platform)).toMatchObject({ Path: 'p', GIT_PAGER: 'cat' });
    expect(Object.values(commandEnvironment(inherited, platform))).not.toContain('k');
  }
  expect(commandEnvironment(inherited, 'darwin').PAGER).toBe('cat');
});

test('a key goes under any name, and a path that only resembles one stays', () => {
  const PATH = '/home/kim/flask-ant-design/bin:/usr/bin';
  const environment = commandEnvironment({ PATH, KEY: 'sk-ant-a', HEADER: 'Bearer sk-ant-a' }, 'linux');
  expect([environment.PATH, environment.KEY, environment.HEADER]).toEqual([PATH, undefined, undefined]);
});

test('Windows ends a tree with taskkill', async () => {
  const system = { platform: 'win32' as const, run: vi.fn(async () => ''), kill: vi.fn() };
  await endTree(42, system);
  expect(system.run).toHaveBeenCalledWith(expect.stringMatching(/System32\\taskkill\.exe$/), [
    '/pid',
    '42',
    '/t',
    '/f',
  ]);
  expect(system.kill).not.toHaveBeenCalled();
});

test('macOS signals the group and its strays, and kills only what stays', async () => {
  const sent: string[] = [];
  await endTree(42, {
    platform: 'darwin',
    run: async () => '    7     1     7\n   42     7    42\n   51    50    50\n   50    42    50\n   60     7     7\n',
    kill: (id, signal) => (signal === 0 ? id === 51 : sent.push(`${signal} ${id}`) > 0),
  });
  expect(sent).toEqual(['SIGTERM -42', 'SIGTERM 50', 'SIGTERM 51', 'SIGKILL 51']);
});
