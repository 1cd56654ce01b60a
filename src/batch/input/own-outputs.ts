import path from 'node:path';
import { BatchFolder } from '../../store/batch-folder';
import { notedOutputs, stampOf, type Output } from '../../store/batch-outputs';
import { Job } from '../job/job';
import type { InputFile } from './input';

/** The indexes of the files that a job wrote. A results file that has been changed since is the user's own. */
export async function findOwnOutputs(root: string, files: InputFile[]): Promise<number[]> {
  const outputs = await notedOutputs(root);
  const folders = new Set(files.map((file) => path.dirname(file.path.named)));
  for (const folder of BatchFolder.list(root)) outputs.push(...(await outputsIn(folder, folders)));
  const sandboxFolders = new Set(outputs.filter(({ stamp }) => stamp === undefined).map((output) => output.path));
  const paths = new Set(outputs.map((output) => output.path));
  const own: number[] = [];
  for (const [index, file] of files.entries()) {
    const { named } = file.path;
    // A sandbox file lies in its row's folder, inside the job's.
    const isSandboxFile = sandboxFolders.has(path.resolve(named, '../..'));
    const stamp = paths.has(named) && (await stampOf(named));
    if (isSandboxFile || (stamp && outputs.some((output) => output.path === named && output.stamp === stamp)))
      own.push(index);
  }
  return own;
}

/** A job's journal is read only if it writes to one of these folders. A damaged job tells nothing. */
async function outputsIn(location: string, folders: ReadonlySet<string>): Promise<Output[]> {
  try {
    const folder = new BatchFolder(location);
    return folders.has(path.dirname(folder.spec.output)) ? (await Job.load(folder)).outputs() : [];
  } catch {
    return [];
  }
}
