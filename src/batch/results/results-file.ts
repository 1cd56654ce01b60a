import fs from 'node:fs/promises';
import path from 'node:path';
import { errorCode } from '../../base/errors';
import type { Job } from '../job/job';
import { yieldToEventLoop } from '../pace';
import { reportText } from './write-report';
import { tableText } from './write-table';

const CHUNK_CHARS = 200_000;

export function numbered(file: string, number: number): string {
  const { dir, name, ext } = path.parse(file);
  return number === 1 ? file : path.join(dir, `${name}-${number}${ext}`);
}

async function stampOf(file: string): Promise<string | undefined> {
  const stats = await fs.lstat(file).catch(() => undefined);
  return stats && `${stats.size} ${stats.mtimeMs}`;
}

async function* inChunks(pieces: Iterable<string>): AsyncGenerator<string> {
  let chunk = '';
  for (const piece of pieces) {
    chunk += piece;
    await yieldToEventLoop();
    if (chunk.length < CHUNK_CHARS) continue;
    yield chunk;
    chunk = '';
  }
  yield chunk;
}

/** Replaces only a file that this job wrote and nobody has changed since. Otherwise it takes the next free name. */
export async function writeResults(job: Job): Promise<void> {
  const { spec, output } = job;
  const temporary = path.join(path.dirname(spec.output), `.outrider-${spec.id}.tmp`);
  job.stale = false;
  try {
    await fs.writeFile(
      temporary,
      inChunks(spec.kind === 'table' ? tableText(job, await job.table()) : reportText(job)),
    );
    const stamp = (await stampOf(temporary)) ?? '';
    // Recorded first, so that after a crash on either side of the rename the file is still known as this job's.
    const place = (file: string) => {
      job.record({ type: 'written', path: file, stamp });
      return fs.rename(temporary, file);
    };
    const found = output && (await stampOf(output));
    const isOurs = job.written.some((written) => written.path === output && written.stamp === found);
    // On Windows, a file that Excel has open cannot be replaced.
    if (
      output &&
      isOurs &&
      (await place(output).then(
        () => true,
        () => false,
      ))
    )
      return;
    for (let number = 1; ; number++) {
      const file = numbered(spec.output, number);
      if (await claim(file)) {
        await place(file);
        return;
      }
    }
  } catch (error) {
    job.stale = true;
    throw error;
  } finally {
    await fs.rm(temporary, { force: true });
  }
}

async function claim(file: string): Promise<boolean> {
  try {
    await fs.writeFile(file, '', { flag: 'wx' });
    return true;
  } catch (error) {
    if (errorCode(error) !== 'EEXIST') throw error;
    return false;
  }
}
