import { spawnSync } from 'node:child_process';

/** Prints the id of a child, and waits for it. */
export const WITH_CHILD = 'sleep 100 & echo $!; wait';

/** A zombie has ended, though nothing has collected it yet. */
export function isAlive(pid: number): boolean {
  return /^\s*[^Z\s]/.test(spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).stdout);
}
