import { spawn, spawnSync } from 'node:child_process';
import { taskkill } from './process-tree';

/** `read` fails when its pipe closes with no line, which the system sees to however this process ends. */
const SCRIPT = 'read -r _ || { kill -s TERM -- "-$1" && sleep 1 && kill -s KILL -- "-$1"; }';

/** Ends a process group when this process ends, even by a crash. Returns the function that calls it off. */
export function endGroupWithHost(leader: number): () => void {
  const watchdog = spawn('/bin/sh', ['-c', SCRIPT, 'outrider-watchdog', String(leader)], {
    cwd: '/',
    env: { PATH: process.env.PATH },
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  // The command is still worth running without it.
  watchdog.on('error', () => undefined).unref();
  watchdog.stdin.on('error', () => undefined);
  return () => void watchdog.stdin.end('\n');
}

const trees = new Set<{ pid: number; isRunning(): boolean }>();

function endTrees(): void {
  const pids = [...trees].filter((tree) => tree.isRunning()).map(({ pid }) => pid);
  if (pids.length > 0) spawnSync(...taskkill(pids), { stdio: 'ignore', timeout: 3000, windowsHide: true });
}

/**
 * Windows ends this process's own children with it, and leaves theirs running. So each tree is ended just before, also
 * where the editor exits without deactivating its extensions. Returns the function that calls it off.
 */
export function endTreeOnExit(pid: number, isRunning: () => boolean): () => void {
  const tree = { pid, isRunning };
  if (trees.size === 0) process.on('exit', endTrees);
  trees.add(tree);
  return () => {
    trees.delete(tree);
    if (trees.size === 0) process.off('exit', endTrees);
  };
}
