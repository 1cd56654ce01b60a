import { BatchFolder } from '../../store/batch-folder';
import type { JobSpec } from '../../store/batch-format';
import { Job } from './job';

type Work = Pick<JobSpec, 'paths' | 'prompt' | 'columns' | 'model' | 'layout'>;

const keyOf = ({ paths, prompt, columns, model, layout }: Work) =>
  JSON.stringify([paths, layout?.sheet, prompt, columns, model]);

/** A key pressed twice, or the same task in a second window, must not be paid for twice. */
export async function refuseTwin(root: string, work: Work): Promise<void> {
  for (const location of BatchFolder.list(root)) {
    const twin = await loadIfSame(location, work).catch(() => undefined);
    if (!twin?.started) continue;
    const { title } = twin.spec;
    if (twin.folder.active)
      throw new Error(`This prompt is running on ${title} already. Wait for it, or cancel it in Show Batches.`);
    if (twin.count('waiting') > 0)
      throw new Error(`This prompt has an unfinished job on ${title}. Continue or cancel it in Show Batches.`);
  }
}

async function loadIfSame(location: string, work: Work): Promise<Job | undefined> {
  const folder = new BatchFolder(location);
  return keyOf(folder.spec) === keyOf(work) ? Job.load(folder) : undefined;
}
