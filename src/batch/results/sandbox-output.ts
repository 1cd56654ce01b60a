import fs from 'node:fs/promises';
import path from 'node:path';
import { errorCode, errorText } from '../../base/errors';
import { safeName } from '../../base/safe-name';
import type { Job } from '../job/job';
import { Stopped, valueOf, type Services } from '../job/services';
import { numbered } from './results-file';

/** Saves what the sandbox produced in a folder beside the results, with a folder in it for each row. */
export async function saveOutputs(job: Job, { api, signal }: Services): Promise<void> {
  for (const row of job.unsaved) {
    const { dir, name } = path.parse(job.output ?? job.spec.output);
    const folder = path.join(dir, `${name}.files`, String(row + 1));
    const [files, problems]: [string[], string[]] = [[], []];
    for (const id of job.read('ended', job.row(row).ended)?.fileIds ?? []) {
      try {
        const about = valueOf(await api.files.describe(id, signal));
        const saved = await saveNew(folder, safeName(about.name), valueOf(await api.files.download(id, signal)));
        files.push(path.relative(dir, saved).replaceAll(path.sep, '/'));
      } catch (error) {
        if (signal.aborted || (error instanceof Stopped && (error.transient || error.stop.cause === 'policy')))
          throw error;
        problems.push(`The sandbox's file ${id} was not saved. ${errorText(error)}`);
      }
    }
    job.record({ type: 'saved', row, files, problems });
  }
}

async function saveNew(folder: string, name: string, content: Uint8Array): Promise<string> {
  await fs.mkdir(folder, { recursive: true });
  // A repository could ship a link under this name, to have the sandbox's files land somewhere else.
  for (const each of [path.dirname(folder), folder])
    if ((await fs.lstat(each)).isSymbolicLink()) throw new Error(`${each} is a link.`);
  for (let number = 1; ; number++) {
    const file = numbered(path.join(folder, name), number);
    try {
      await fs.writeFile(file, content, { flag: 'wx' });
      return file;
    } catch (error) {
      if (errorCode(error) !== 'EEXIST') throw error;
    }
  }
}

/** Deletes the files that ended rows have at Anthropic, or every row's. Those of a row with an unsaved file stay. */
export async function deleteRemoteFiles(job: Job, { api, signal }: Services, which: 'ended' | 'all'): Promise<void> {
  for (const [fileId, index] of job.remoteFiles) {
    const { status, saved } = job.row(index);
    const needed =
      status === 'waiting' || status === 'sent' || job.unsaved.has(index) || job.read('saved', saved)?.problems.length;
    if (needed && which === 'ended') continue;
    if ((await api.files.delete(fileId, signal)).fault) return;
    job.record({ type: 'deleted', fileId });
  }
}
