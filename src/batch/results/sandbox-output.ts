import fs from 'node:fs/promises';
import path from 'node:path';
import type { Fault } from '../../api/types';
import { errorCode, errorText } from '../../base/errors';
import { safeName } from '../../base/safe-name';
import { noteOutputs } from '../../store/batch-outputs';
import type { Job } from '../job/job';
import { Stopped, valueOf, type Services } from '../job/services';
import { noPlace, numbered } from './results-file';

/** Saves what the sandbox produced in a folder beside the results, with a folder in it for each row. */
export async function saveOutputs(job: Job, { api, signal }: Services): Promise<void> {
  for (const row of job.unsaved) {
    const folder = path.join(await filesFolder(job), String(row + 1));
    const [files, problems]: [string[], string[]] = [[], []];
    for (const id of job.read('ended', job.row(row).ended)?.fileIds ?? []) {
      try {
        const about = valueOf(await api.files.describe(id, signal));
        const saved = await saveNew(folder, safeName(about.name), valueOf(await api.files.download(id, signal)));
        files.push(saved);
      } catch (error) {
        if (signal.aborted || (error instanceof Stopped && (error.transient || error.stop.cause === 'policy')))
          throw error;
        problems.push(`The sandbox's file ${id} was not saved. ${errorText(error)}`);
      }
    }
    job.record({ type: 'saved', row, files, problems });
  }
}

/** The job's own folder. It is a new one, so that it holds nothing of another job's or of the user's. */
async function filesFolder(job: Job): Promise<string> {
  const made = job.filesFolder;
  if (made !== undefined && (await fs.lstat(made).catch(() => undefined))?.isDirectory()) return made;
  const { dir, name } = path.parse(job.output ?? job.destination);
  for (let number = 1; ; number++) {
    const folder = path.join(dir, number === 1 ? `${name}.files` : `${name}.files-${number}`);
    try {
      await fs.mkdir(folder);
    } catch (error) {
      if (errorCode(error) === 'EEXIST') continue;
      throw noPlace(dir, error);
    }
    job.record({ type: 'files', path: folder });
    await noteOutputs(job.folder.root, [{ path: folder }]);
    return folder;
  }
}

async function saveNew(folder: string, name: string, content: Uint8Array): Promise<string> {
  await fs.mkdir(folder, { recursive: true });
  // A checkout could have put a link here since, to have the sandbox's files land somewhere else.
  if ((await fs.lstat(folder)).isSymbolicLink()) throw new Error(`${folder} is a link.`);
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

/**
 * Deletes the files that ended rows have at Anthropic, or every row's. Those of a row with an unsaved file stay.
 * Resolves to the fault that kept any from being deleted.
 */
export async function deleteRemoteFiles(
  job: Job,
  { api, signal }: Services,
  which: 'ended' | 'all',
): Promise<Fault | undefined> {
  let last: Fault | undefined;
  for (const [fileId, index] of job.remoteFiles) {
    const { status, saved } = job.row(index);
    const needed =
      status === 'waiting' || status === 'sent' || job.unsaved.has(index) || job.read('saved', saved)?.problems.length;
    if (needed && which === 'ended') continue;
    const { fault } = await api.files.delete(fileId, signal);
    if (!fault) job.record({ type: 'deleted', fileId });
    // Only a rejection is about the one file. Any other fault would meet the rest too.
    else if (fault.kind === 'rejected') last = fault;
    else return fault;
  }
  return last;
}
