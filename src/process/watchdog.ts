import { spawn } from 'node:child_process';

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
