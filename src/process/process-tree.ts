import { execFile } from 'node:child_process';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import { commandEnvironment } from './environment';

/** How long processes have to clean up before they are killed. */
const GRACE_MS = 1000;
const POLL_MS = 20;

export interface System {
  platform: NodeJS.Platform;
  /** Gives the program's output, or nothing if it fails. */
  run(program: string, args: string[]): Promise<string>;
  /** Whether there was a process to signal. A negative id names a group. */
  kill(id: number, signal: NodeJS.Signals | 0): boolean;
}

export const thisSystem: System = {
  platform: process.platform,
  async run(program, args) {
    const options = {
      env: commandEnvironment(process.env, process.platform),
      timeout: GRACE_MS * 5,
      windowsHide: true,
    };
    const result = await promisify(execFile)(program, args, options).catch(() => undefined);
    return result?.stdout ?? '';
  },
  kill(id, signal) {
    try {
      return process.kill(id, signal);
    } catch {
      return false;
    }
  },
};

/** The program and arguments that end whole trees on Windows. It finds a tree only while its root is alive. */
export function taskkill(pids: number[]): [string, string[]] {
  const program = path.win32.join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'taskkill.exe');
  return [program, [...pids.flatMap((pid) => ['/pid', String(pid)]), '/t', '/f']];
}

/** Ends a process and all that it started. Outside Windows, it must lead a process group. */
export async function endTree(pid: number, system = thisSystem): Promise<void> {
  if (system.platform === 'win32') {
    await system.run(...taskkill([pid]));
    return;
  }
  // These flags mean the same to the ps of Linux and of macOS.
  const table = await system.run('ps', ['-A', '-o', 'pid=', '-o', 'ppid=', '-o', 'pgid=']);
  let alive = [-pid, ...strays(table, pid)].filter((id) => system.kill(id, 'SIGTERM'));
  for (let waited = 0; alive.length > 0 && waited < GRACE_MS; waited += POLL_MS) {
    await delay(POLL_MS);
    alive = alive.filter((id) => system.kill(id, 0));
  }
  for (const id of alive) system.kill(id, 'SIGKILL');
}

/** Descendants that have left the group, as the workers of many test runners do. */
function strays(table: string, leader: number): number[] {
  const rows = [...table.matchAll(/(\d+) +(\d+) +(\d+)/g)].map((row) => ({
    pid: Number(row[1]),
    parent: Number(row[2]),
    group: Number(row[3]),
  }));
  const tree = new Set(rows.filter(({ group }) => group === leader));
  for (const { pid } of tree) for (const row of rows) if (row.parent === pid) tree.add(row);
  return [...tree].filter(({ group }) => group !== leader).map(({ pid }) => pid);
}
