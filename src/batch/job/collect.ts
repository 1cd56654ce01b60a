import type { BatchResult } from '../../api/batches';
import type { Outcome } from '../../api/types';
import { count, oneLine } from '../../base/text';
import { withoutSecrets } from '../../log/redact';
import { unavailable } from '../../policy/features';
import type { Ending } from '../../store/batch-format';
import { yieldToEventLoop } from '../pace';
import { takeResponse } from '../results/answer';
import type { Flight, Job } from './job';
import { Stopped, valueOf, type Services } from './services';
import { idPrefix } from './submit';

const DAY_MS = 24 * 3600_000;
const RESULTS_KEPT_MS = 29 * DAY_MS;

/** Takes a batch's results once it has ended. Taking them again after a crash changes nothing. */
export async function collect(job: Job, flight: Flight, id: string, services: Services): Promise<void> {
  const { key, rows } = flight;
  const end = (row: number, status: Ending, error?: string) =>
    job.record({ type: 'ended', row, key, dollars: 0, status, error });
  const endRest = (status: Ending, error: string) => [...rows].forEach((row) => end(row, status, error));
  // Sooner than that, a batch that is not found more likely belongs to another key, and is still to be had.
  const isGone = ({ fault }: Outcome<unknown>) =>
    fault?.status === 404 && (job.cancelled || Date.now() - flight.at > RESULTS_KEPT_MS);
  const gone = 'Anthropic no longer has the results. It keeps them for 29 days.';

  const retrieved = await services.batches.retrieve(id);
  if (isGone(retrieved)) {
    endRest('expired', gone);
    return;
  }
  const { processing_status, request_counts } = fetched(retrieved, services);
  flight.processed = flight.size - request_counts.processing;
  if (processing_status !== 'ended') return;

  const prefix = idPrefix(job, key);
  const take = ({ custom_id, result }: BatchResult) => {
    const row = Number(custom_id.slice(prefix.length));
    if (!custom_id.startsWith(prefix) || !rows.has(row)) return;
    if (result.type === 'succeeded') takeResponse(job, { row, key }, result.message, services.policy());
    else if (result.type === 'expired') end(row, 'expired', 'The API did not get to this row within 24 hours.');
    else if (result.type === 'canceled') end(row, 'cancelled');
    else end(row, 'errored', withoutSecrets(oneLine(result.error.error.message, 1000), services.secrets));
  };
  let failure: Error | undefined;
  const read = await services.batches.results(id, (result) => {
    try {
      take(result);
      return yieldToEventLoop();
    } catch (error) {
      // Such as a full disk, which must not pass for a broken connection and be tried for ever.
      failure = error as Error;
      return 'enough';
    }
  });
  if (failure) throw failure;
  if (isGone(read)) {
    endRest('expired', gone);
    return;
  }
  fetched(read, services);
  endRest('errored', "The batch's results left this row out.");
}

/** The gate's own words, that nothing was sent, would be taken to mean the rows. */
function fetched<Value>(outcome: Outcome<Value>, services: Services): Value {
  const off = outcome.fault?.kind === 'refused' ? unavailable('batches', services.policy()) : undefined;
  if (off === undefined) return valueOf(outcome);
  const text = `The unfinished rows were already sent, and their answers cannot be collected. ${off}`;
  throw new Stopped({ cause: 'policy', text });
}

/**
 * Looks for a batch whose creation got no answer. A batch shows its `custom_id`s only once it has ended, so one of
 * the right size that still runs has to be waited for. `others` remembers those that proved to be someone else's.
 */
export async function findLost(
  job: Job,
  flight: Flight,
  { batches }: Services,
  others = new Set<string>(),
): Promise<'found' | 'maybe' | 'absent'> {
  let verdict: 'maybe' | 'absent' = 'absent';
  // This machine's clock may be well off the API's.
  for (const { id, request_counts: counts, processing_status } of valueOf(
    await batches.listSince(flight.at - DAY_MS),
  )) {
    const size = counts.processing + counts.succeeded + counts.errored + counts.canceled + counts.expired;
    if (size !== flight.size || job.batchIds.has(id) || others.has(id)) continue;
    if (processing_status !== 'ended') {
      verdict = 'maybe';
      continue;
    }
    let customId = '';
    const read = await batches.results(id, (result) => {
      customId = result.custom_id;
      return 'enough';
    });
    if (read.fault && read.fault.status !== 404) throw Stopped.by(read.fault);
    if (customId.startsWith(idPrefix(job, flight.key))) {
      job.record({ type: 'created', key: flight.key, id });
      return 'found';
    }
    others.add(id);
  }
  return verdict;
}

export function lost({ size, fault = '' }: Flight): Stopped {
  const text = `A submission of ${count(size, 'row')} got no answer, and the API lists no such batch. It is sent again only if you ask. ${fault}`;
  return new Stopped({ cause: 'unknown', text: text.trim() });
}
