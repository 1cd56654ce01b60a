import { unavailable } from '../../policy/features';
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
