import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

export function errorCode(error: unknown): unknown {
  return error instanceof Error && 'code' in error ? error.code : undefined;
}

/** Makes this process the one writer of a folder. Returns the release, or nothing if a live process has it. */
export function tryLock(folder: string): (() => void) | undefined {
  const file = path.join(folder, 'lock');
  const release = () => fs.rmSync(file, { force: true });
  for (let attempt = 0; attempt < 2; attempt++) {
    try {
      fs.writeFileSync(file, `${process.pid} ${os.hostname()}`, { flag: 'wx', mode: 0o600 });
      return release;
    } catch (error) {
      if (errorCode(error) !== 'EEXIST') throw error;
      if (isLocked(folder)) return undefined;
      release();
    }
  }
  return undefined;
}

export function isLocked(folder: string): boolean {
  try {
    const [pid, host] = fs.readFileSync(path.join(folder, 'lock'), 'utf8').split(' ');
    // Whether a process on another machine is alive cannot be known from here.
    return host !== undefined && (host !== os.hostname() || process.kill(Number(pid), 0));
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}
