import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { CutOutputs } from '../../../src/log/cut-outputs';
import { Capture } from '../../../src/tools/command/output-capture';
import { diskWorkspace } from '../workspace/disk-workspace';
import { caller } from './caller';
import { isAlive } from './processes';

const isRunning = (pid: string) => isAlive(Number(pid));

function captured(...chunks: string[]) {
  const capture = new Capture();
  for (const chunk of chunks) capture.add(chunk);
  return capture.take(new CutOutputs());
}

test('colour codes go, and a progress bar leaves its last state', () => {
  expect(captured('\x1b[3', '1mred\x1b[0m\r\n10%\r', '100%\r\n')).toBe('red\n100%');
});

test('backspaces redraw, and titles and links leave only their text', () => {
  expect(captured('at 10%\b\b\b', '99%\b\b\b\n😀\bok')).toBe('at 99%\nok');
  expect(captured('\x1b]0;my title\x07\x1b]8;;file:///a (1)\x1b\\a\x1b]8;;\x1b\\ \x1b[4:3mb\x1b(B')).toBe('a b');
});

test.each([20_000, 400_000])('a cap on %i emoji splits none', (amount) => {
  const text = captured('a', ...Array(amount / 1000).fill('😀'.repeat(1000)), 'z');
  expect(text).toMatch(/^a(😀)+\n\[[\d,]+ characters left out.*\n(😀)+z$/u);
});

describe.skipIf(process.platform === 'win32')('run_command', () => {
  test('runs in the given folder and reports a failure with its code', async () => {
    const output = await caller(diskWorkspace({ 'sub/a': '' })).call('run_command', {
      command: 'ls >&2; exit 3',
      cwd: 'sub',
    });
    expect(output).toMatchObject({ text: 'a\n[Exit code 3]', isError: true, detail: { cwd: 'sub', exitCode: 3 } });
  });

  test.runIf(process.platform === 'linux')('output keeps its order, and can be opened by name', async () => {
    const command = 'echo a; echo b >&2; echo c >/dev/stdout; echo d | tee /dev/stderr';
    expect(await caller(diskWorkspace()).text('run_command', { command })).toBe('a\nb\nc\nd\nd\n[Exit code 0]');
  });

  test('runs without a temporary folder', async () => {
    const workspace = diskWorkspace();
    vi.stubEnv('TMPDIR', workspace.at('gone'));
    onTestFinished(() => void vi.unstubAllEnvs());
    expect(await caller(workspace).text('run_command', { command: 'echo a >&2' })).toBe('a\n[Exit code 0]');
  });

  test('a crash is not shown as a stop', async () => {
    const output = await caller(diskWorkspace()).call('run_command', { command: 'kill -KILL $$' });
    expect(output).toMatchObject({ isError: true, meta: 'SIGKILL' });
  });

  test('a timeout returns the output so far', async () => {
    const output = await caller(diskWorkspace()).call('run_command', {
      command: 'echo a; sleep 99',
      timeout_seconds: 1,
    });
    expect(output).toMatchObject({ text: expect.stringMatching(/^a\n\[Timed out/), isError: true, meta: 'timed out' });
  });

  test('Stop ends children that ignore the signal or have left the group', async () => {
    const tools = caller(diskWorkspace());
    const running = tools.call('run_command', {
      command: `(trap '' TERM; sleep 99) & echo $!; set -m; sleep 99 & echo $!; wait`,
    });
    await vi.waitUntil(() => tools.progress.join('').match(/\d+\n/g)?.length === 2, 10_000);
    const pids = tools.progress.join('').match(/\d+/g)!;
    expect(pids.filter(isRunning)).toEqual(pids);
    tools.stop();
    expect((await running).text).toContain(`${pids.join('\n')}\n`);
    await vi.waitUntil(() => !pids.some(isRunning), 10_000);
  });

  test('a child that keeps the output open does not keep the call open', async () => {
    const output = await caller(diskWorkspace()).text('run_command', { command: 'sleep 99 & echo $!' });
    expect(output).toMatch(/^\d+\n.*Exit code 0\. It left processes running/);
    await vi.waitUntil(() => !isRunning(output.split('\n')[0]!), 10_000);
  });

  test('a missing shell or folder is named', async () => {
    const tools = caller(Object.assign(diskWorkspace(), { shell: () => '/no/such/zsh' }));
    await expect(tools.call('run_command', { command: 'ls' })).rejects.toThrow('/no/such/zsh did not start');
    await expect(tools.call('run_command', { command: 'ls', cwd: 'gone' })).rejects.toThrow('no folder gone');
  });
});
