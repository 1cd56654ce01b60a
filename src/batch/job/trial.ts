import { errorText } from '../../base/errors';
import { count } from '../../base/text';
import { BATCH_RATE, dollarsFor, takeResponse } from '../results/answer';
import type { Job } from './job';
import { requestFor } from './request';
import { valueOf, type Services } from './services';

export const TRIAL_ROWS = 3;

/** Runs the first rows at once, at the full price. `dollarsPerRow` is what they would have cost in a batch. */
export async function tryRows(
  job: Job,
  services: Services,
  onRow: () => void,
): Promise<{ dollarsPerRow?: number; failure?: string }> {
  const { api, signal } = services;
  const model = await api.model(job.spec.model, signal);
  const costs: number[] = [];
  const tryRow = async (row: number) => {
    let dollars = 0;
    while (job.row(row).status === 'waiting') {
      const params = await requestFor(job, row, model, services);
      if (!params) break;
      const options = { signal, containerTries: 4, onEvent: () => undefined, onBroken: () => undefined };
      const message = valueOf(await api.stream(params, options));
      dollars += dollarsFor(message, job.spec.model, services.policy(), BATCH_RATE);
      takeResponse(job, { row }, message, services.policy());
    }
    if (dollars > 0) costs.push(dollars);
    onRow();
  };
  const outcomes = await Promise.allSettled(job.rows.slice(0, TRIAL_ROWS).map((_, row) => tryRow(row)));
  const failed = signal.aborted ? [] : outcomes.filter((outcome) => outcome.status === 'rejected');
  return {
    dollarsPerRow: costs.length > 0 ? costs.reduce((sum, dollars) => sum + dollars) / costs.length : undefined,
    failure: failed[0] && `The trial failed for ${count(failed.length, 'row')}. ${errorText(failed[0].reason)}`,
  };
}
