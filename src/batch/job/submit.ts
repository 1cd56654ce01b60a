import type { BatchRequest } from '../../api/batches';
import { checkParams } from '../../api/gate/gate';
import { errorText } from '../../base/errors';
import { byteSize, count } from '../../base/text';
import { unavailable } from '../../policy/features';
import { attachablePath } from '../../workspace/attachments';
import { yieldToEventLoop } from '../pace';
import type { Job } from './job';
import { money } from './progress';
import { requestFor } from './request';
import { Stopped, type Services } from './services';

export interface BatchSize {
  requests: number;
  bytes: number;
}

/** Answers that show that no batch was made. After any other fault, one may have been. */
const NOT_CREATED = [400, 401, 402, 403, 404, 413, 429, 529];

const PROBE_ROWS = 200;
const SAFE_MARGIN = 10;

/** A request's `custom_id` is `<job id>-<batch number>-<row>`. */
export const idPrefix = (job: Job, key: number) => `${job.spec.id}-${key}-`;

/** Sends the waiting rows, follow-ups first, as far as the budget reaches. */
export async function submit(job: Job, services: Services, size: BatchSize): Promise<void> {
  const waiting = [...job.rows.keys()].filter((index) => job.row(index).status === 'waiting');
  // Whatever kept one answer from arriving would probably do the same to the next.
  if (waiting.length === 0 || [...job.flights.values()].some(({ id }) => id === undefined)) return;
  await checkPolicy(job, services);
  const room = job.budget - job.dollars - job.count('sent') * job.dollarsPerRequest;
  const affordable = room > 0 ? Math.floor(room / job.dollarsPerRequest) : 0;
  if (affordable === 0) {
    const text = `The budget of ${money(job.budget)} does not cover the remaining ${count(waiting.length, 'row')}.`;
    throw new Stopped({ cause: 'budget', text });
  }
  // A batch cannot be stopped at a budget, so where a poor guess could break it, a small one shows the real cost first.
  const probing = !job.measured && room < SAFE_MARGIN * waiting.length * job.dollarsPerRequest;
  if (probing && job.flights.size > 0) return;
  const isPaused = (index: number) => job.row(index).pauses !== undefined;
  const chosen = [...waiting.filter(isPaused), ...waiting.filter((index) => !isPaused(index))].slice(
    0,
    probing ? Math.min(affordable, PROBE_ROWS, size.requests) : affordable,
  );

  const model = await services.api.model(job.spec.model, services.signal);
  let [batch, bytes] = [new Map<number, BatchRequest['params']>(), 0];
  for (const row of chosen) {
    await yieldToEventLoop();
    if (job.cancelled) return;
    const params = await requestFor(job, row, model, services);
    if (!params) continue;
    const weight = Buffer.byteLength(JSON.stringify({ custom_id: 'x'.repeat(64), params }));
    if (weight > size.bytes) {
      job.record({
        type: 'ended',
        row,
        dollars: 0,
        status: 'cut off',
        error: `The row's request grew past ${byteSize(size.bytes)}.`,
      });
      continue;
    }
    if (batch.size === size.requests || bytes + weight > size.bytes) {
      await create(job, batch, services);
      [batch, bytes] = [new Map<number, BatchRequest['params']>(), 0];
    }
    batch.set(row, params);
    bytes += weight;
  }
  if (batch.size > 0) await create(job, batch, services);
}

/** The gate would refuse these too, but only after files had been read and uploaded. */
async function checkPolicy(job: Job, services: Services): Promise<void> {
  const { spec, tools } = job;
  const policy = services.policy();
  let reason =
    unavailable('batches', policy) ?? checkParams({ model: spec.model, max_tokens: 1, messages: [], tools }, policy);
  if (spec.kind === 'table')
    reason ??= await attachablePath(services.workspace, policy, spec.paths[0] ?? '').then(() => undefined, errorText);
  if (reason !== undefined)
    throw new Stopped({ cause: 'policy', text: `The policy has tightened since this job began. ${reason}` });
}

async function create(
  job: Job,
  batch: Map<number, BatchRequest['params']>,
  { batches, signal }: Services,
): Promise<void> {
  signal.throwIfAborted();
  if (job.cancelled) return;
  const key = job.nextKey;
  job.record({ type: 'intent', key, rows: [...batch.keys()], at: Date.now() });
  const outcome = await batches.create(
    Array.from(batch, ([row, params]) => ({ custom_id: `${idPrefix(job, key)}${row}`, params })),
  );
  if (!outcome.fault) {
    job.record({ type: 'created', key, id: outcome.value.id });
    return;
  }
  const { fault } = outcome;
  const flight = job.flights.get(key);
  if (flight && fault.kind !== 'refused' && !NOT_CREATED.includes(fault.status ?? 0)) {
    flight.fault = fault.text;
    throw Stopped.by({ ...fault, kind: 'transient' });
  }
  job.record({ type: 'dropped', key });
  throw Stopped.by({ ...fault, text: `Not submitted yet. ${fault.text}` });
}
