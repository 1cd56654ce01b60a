import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { diskWorkspace } from '../workspace/disk-workspace';
import { caller } from './caller';
import { isAlive, WITH_CHILD } from './processes';

async function start(command: string) {
  const workspace = diskWorkspace();
  const counts: number[] = [];
  const turn = caller(workspace);
  const { background } = turn;
  background.onChange(() => counts.push(background.list().length));
  onTestFinished(() => background.dispose());
  const id = /bg-\w+/.exec(await turn.text('run_command', { command, background: true }))![0];
  turn.stop();
  return {
    background,
    counts,
    id,
    read: (input = {}) => caller(workspace, { background }).text('command_output', { id, ...input }),
  };
}

describe.skipIf(process.platform === 'win32')('a background command', () => {
  test('outlives its turn, gives each line once, and stops with its children', async () => {
    const { background, counts, id, read } = await start(WITH_CHILD);
    const first = await read({ wait_seconds: 10 });
    expect(first).toMatch(/^\d+\n\[Still running\]$/);
    expect(await read()).toBe('[No new output]\n[Still running]');
    expect(background.list()).toEqual([{ id, command: WITH_CHILD }]);
    expect(await read({ stop: true })).toBe('[No new output]\n[Stopped]');
    expect(isAlive(parseInt(first))).toBe(false);
    expect(counts).toEqual([1, 0]);
  });

  test('keeps its capped output and exit code once it has ended', async () => {
    const { counts, read } = await start('yes line | head -c 5000000; echo last; exit 3');
    await vi.waitFor(() => expect(counts).toEqual([1, 0]), 10_000);
    const text = await read();
    expect(text).toMatch(/characters left out.*last\n\[Exit code 3\]$/s);
    expect(text.length).toBeLessThan(31_000);
    await expect(read({ id: 'bg-0' })).rejects.toThrow('no background command bg-0');
  });

  test('that floods is read slowly, and loses nothing by it', async () => {
    const began = performance.now();
    const { counts, read } = await start('yes line | head -c 9000000; echo last');
    await vi.waitFor(() => expect(counts).toEqual([1, 0]), 10_000);
    // The last megabyte takes a second, less what the pipe holds.
    expect(performance.now() - began).toBeGreaterThan(700);
    expect(await read()).toMatch(/\[8,970,0\d\d characters left out.*last\n\[Exit code 0\]$/s);
  });

  test('ends when the host is killed', { timeout: 30_000 }, async () => {
    const script = `const { runShell } = await import('./src/shell/run-shell.ts');
      await runShell({ command: '${WITH_CHILD}', shell: '/bin/sh', cwd: '.', signal: new AbortController().signal }, console.log);`;
    const host = spawn(process.execPath, ['--import=tsx', '--input-type=module', '-e', script], {
      env: { PATH: process.env.PATH },
    });
    onTestFinished(() => void host.kill());
    const child = parseInt(String(await once(host.stdout, 'data')));
    expect(isAlive(child)).toBe(true);
    host.kill('SIGKILL');
    await vi.waitFor(() => expect(isAlive(child)).toBe(false), 10_000);
  });
});
