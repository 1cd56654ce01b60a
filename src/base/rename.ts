import fs from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { errorCode } from './errors';

/** On Windows, a virus scanner or the indexer opens each new file for a moment, and no one can rename it meanwhile. */
const PAUSES_MS = [10, 20, 50, 100, 200, 400];

function isHeld(error: unknown, platform: NodeJS.Platform): boolean {
  return platform === 'win32' && ['EPERM', 'EACCES', 'EBUSY'].includes(String(errorCode(error)));
}

export async function renameWhenFree(from: string, to: string, platform = process.platform): Promise<void> {
  for (const pause of PAUSES_MS) {
    try {
      await fs.promises.rename(from, to);
      return;
    } catch (error) {
      if (!isHeld(error, platform)) throw error;
      await delay(pause);
    }
  }
  await fs.promises.rename(from, to);
}

export function renameWhenFreeSync(from: string, to: string, platform = process.platform): void {
  for (const pause of PAUSES_MS) {
    try {
      return fs.renameSync(from, to);
    } catch (error) {
      if (!isHeld(error, platform)) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
    }
  }
  fs.renameSync(from, to);
}
