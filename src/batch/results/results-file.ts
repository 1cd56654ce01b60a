import fs from 'node:fs/promises';
import path from 'node:path';
import { errorCode, errorText } from '../../base/errors';
import { renameWhenFree } from '../../base/rename';
import { noteOutputs, stampOf } from '../../store/batch-outputs';
import type { Job } from '../job/job';
import { Stopped } from '../job/services';
import { yieldToEventLoop } from '../pace';
import { reportText } from './write-report';
import { tableText } from './write-table';
import { workbookBytes } from './write-workbook';

const CHUNK_CHARS = 200_000;

export function numbered(file: string, number: number): string {
  const { dir, name, ext } = path.parse(file);
  return number === 1 ? file : path.join(dir, `${name}-${number}${ext}`);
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
export function writeResults(job: Job): Promise<void> {
  return write(job, undefined, async (place) => {
    const { output } = job;
    const found = output && (await stampOf(output));
    if (output && job.written.some((written) => written.path === output && written.stamp === found)) {
      try {
        await place(output);
        return;
      } catch {
        // On Windows, a file that Excel has open cannot be replaced.
      }
    }
    for (let number = 1; ; number++) {
      const file = numbered(job.destination, number);
      if (await claim(file)) return place(file);
    }
  });
}

/** Writes the results where the user wants them, now and from here on. A table can go into a workbook. */
export async function saveResultsAs(job: Job, file: string): Promise<void> {
  const real = (each: string) => fs.realpath(each).catch(() => each);
  const inputs = await Promise.all(job.spec.paths.map(real));
  if (inputs.includes(await real(file))) throw new Error(`${file} is the job's input. Choose another name.`);
  const allowed = resultExtensions(job);
  if (!allowed.includes(path.extname(file).slice(1).toLowerCase()))
    throw new Error(`These results can be saved as .${allowed.join(' or .')}.`);
  await write(job, file, (place) => place(file));
  // A job's journal is searched for its results only where they were first meant to go.
  await noteOutputs(job.folder.root, job.outputs());
}

export function resultExtensions({ spec }: Job): string[] {
  const own = path.extname(spec.output).slice(1).toLowerCase();
  return spec.kind === 'table' ? [...new Set([own, 'xlsx'])] : [own];
}

/** Writes a temporary file, which `settle` puts in its place. One write of a job runs at a time. */
function write(
  job: Job,
  chosen: string | undefined,
  settle: (place: (file: string) => Promise<void>) => Promise<void>,
): Promise<void> {
  const run = async () => {
    const target = chosen ?? job.destination;
    const temporary = path.join(path.dirname(target), `.outrider-${job.spec.id}.tmp`);
    const content = await contentOf(job, target);
    job.stale = false;
    try {
      await fs.writeFile(temporary, content);
      const stamp = (await stampOf(temporary)) ?? '';
      // Recorded first, so that after a crash on either side of the rename the file is still known as this job's.
      await settle((file) => {
        job.record({ type: 'written', path: file, stamp, chosen: chosen === undefined ? undefined : true });
        return renameWhenFree(temporary, file);
      });
    } catch (error) {
      job.stale = true;
      throw noPlace(path.dirname(target), error);
    } finally {
      await fs.rm(temporary, { force: true }).catch(() => undefined);
    }
  };
  const done = job.writing.then(run);
  job.writing = done.catch(() => undefined);
  return done;
}

export function noPlace(folder: string, error: unknown): Stopped {
  const why = errorCode(error) === 'ENOENT' ? 'it was moved, renamed or deleted' : errorText(error);
  return new Stopped({ cause: 'place', text: `The results are kept, but cannot be written to ${folder}: ${why}.` });
}

async function contentOf(job: Job, file: string): Promise<AsyncIterable<string | Uint8Array>> {
  if (job.spec.kind === 'files') return inChunks(reportText(job, path.dirname(file)));
  const table = await job.table();
  const { grid } = table;
  if (grid.format === 'xlsx' || /\.xlsx$/i.test(file)) return workbookBytes(job, table, path.dirname(file));
  return inChunks(tableText(job, { ...table, grid }, path.dirname(file)));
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
