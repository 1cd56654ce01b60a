import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { errorCode } from '../base/errors';

const HEARTBEAT_MS = 60_000;

/** Makes this process the one writer of a folder. Returns the release, or nothing if a live process has it. */
export function tryLock(folder: string): (() => void) | undefined {
  const file = path.join(folder, 'lock');
  const remove = () => fs.rmSync(file, { force: true });
  for (let attempt = 0; attempt < 2; attempt++) {
    try {
      fs.writeFileSync(file, `${process.pid} ${os.hostname()}`, { flag: 'wx', mode: 0o600 });
      const touch = () => fs.utimes(file, new Date(), new Date(), () => undefined);
      const heartbeat = setInterval(touch, HEARTBEAT_MS).unref();
      return () => {
        clearInterval(heartbeat);
        remove();
      };
    } catch (error) {
      if (errorCode(error) !== 'EEXIST') throw error;
      if (isLocked(folder)) return undefined;
      remove();
    }
  }
  return undefined;
}

/** Set while a window is at work in the folder. `host` is named if it is another machine. */
export function lockHolder(folder: string): { host?: string } | undefined {
  try {
    const { host, age } = readLock(folder);
    // Without a heartbeat, the process that has that id now is not the one that wrote it.
    if (age >= 5 * HEARTBEAT_MS || !isLocked(folder)) return undefined;
    return host === os.hostname() ? {} : { host };
  } catch {
    return undefined;
  }
}

function readLock(folder: string) {
  const file = path.join(folder, 'lock');
  const [pid, host] = fs.readFileSync(file, 'utf8').split(' ');
  return { pid, host, age: Date.now() - fs.statSync(file).mtimeMs };
}

export function isLocked(folder: string): boolean {
  try {
    const { pid, host, age } = readLock(folder);
    // Only its heartbeat tells of a process under another host name. After a restart, a process id is someone else's.
    if (host !== os.hostname()) return host !== undefined && age < 5 * HEARTBEAT_MS;
    return age < os.uptime() * 1000 && process.kill(Number(pid), 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}
