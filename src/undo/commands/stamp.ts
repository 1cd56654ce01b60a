import type { Stats } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';

/** The coarsest clock of a file system. Two writes this close together can leave the same times. */
const CLOCK_STEP_MS = 2000;
const SLICE_MS = 15;

type Marks = Pick<Stats, 'mtimeMs' | 'ctimeMs' | 'size' | 'ino'>;

/** What tells, without reading it, that a file or a folder is as it was. */
export interface Stamp extends Marks {
  /** It had only just changed, so a further change might not show. */
  isFresh: boolean;
}

export function stampOf({ mtimeMs, ctimeMs, size, ino }: Stats): Stamp {
  return { mtimeMs, ctimeMs, size, ino, isFresh: Math.abs(Date.now() - ctimeMs) < CLOCK_STEP_MS };
}

export const isSameStamp = (stamp: Stamp, now: Marks): boolean =>
  stamp.ctimeMs === now.ctimeMs && stamp.mtimeMs === now.mtimeMs && stamp.size === now.size && stamp.ino === now.ino;

export const isUnchanged = (stamp: Stamp | undefined, now: Marks): boolean =>
  stamp !== undefined && !stamp.isFresh && isSameStamp(stamp, now);

/** Synchronous calls are several times quicker for many small files. This keeps a run of them from holding up the editor. */
export class Pace {
  #since = performance.now();

  get isDue(): boolean {
    return performance.now() - this.#since > SLICE_MS;
  }

  async rest(): Promise<void> {
    await nextTurn();
    this.#since = performance.now();
  }
}
