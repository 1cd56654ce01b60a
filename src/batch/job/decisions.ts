import { errorText } from '../../base/errors';
import { count, oneLine } from '../../base/text';
import { unavailable } from '../../policy/features';
import { noteOutputs } from '../../store/batch-outputs';
import { deleteRemoteFiles } from '../results/sandbox-output';
import { findLost } from './collect';
import type { Job } from './job';
import type { Services } from './services';
import { declareTools, whyOff } from './tools';

/** Frees the rows of a submission that got no answer, after one more look for it. Only the user may ask for this. */
export async function resubmitLost(job: Job, services: Services): Promise<void> {
  for (const flight of [...job.flights.values()]) {
    if (flight.id === undefined && (await findLost(job, flight, services)) === 'absent')
      job.record({ type: 'dropped', key: flight.key });
  }
}

/** Declares the job's tools anew under the policy of today. If they differ, paused rows start again. */
export async function adoptPolicy(job: Job, services: Services): Promise<void> {
  const policy = services.policy();
  const model = await services.api.model(job.spec.model, services.signal);
  const reason =
    unavailable('batches', policy) ?? job.spec.tools.map((tool) => whyOff(tool, policy, model)).find(Boolean);
  if (reason !== undefined) throw new Error(`This job cannot go on. ${reason}`);
  const tools = declareTools(job.spec, policy, model);
  if (JSON.stringify(tools) === JSON.stringify(job.tools)) return;
  // Rows that are out may yet pause, and would come back bound to the old tools.
  if (job.flights.size === 0) job.record({ type: 'tools', tools });
}

/** Deletes all of a job's files at Anthropic. Says what remains and why, if any does. */
export async function clearRemoteFiles(job: Job, connect: () => Promise<Services>): Promise<string | undefined> {
  if (job.remoteFiles.size === 0) return undefined;
  let reason: string | undefined;
  try {
    const services = await connect();
    // Another host does not know the files, and would have them count as deleted.
    if (services.baseUrl !== job.spec.baseUrl) reason = `They were sent to ${job.spec.baseUrl}, which is not in use.`;
    else reason = (await deleteRemoteFiles(job, services, 'all'))?.text;
  } catch (error) {
    reason = errorText(error);
  }
  const ids = [...job.remoteFiles.keys()];
  if (ids.length === 0) return undefined;
  return `${count(ids.length, 'file')} could not be deleted at Anthropic (${oneLine(ids.join(', '), 600)}). ${reason ?? ''}`;
}

/** Removes the job from this machine. Its results stay in the workspace, and are still known as results. */
export async function removeJob(job: Job): Promise<void> {
  await noteOutputs(job.folder.root, job.outputs());
  job.folder.remove();
}
