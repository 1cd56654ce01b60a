import type { RowStatus } from '../../batch-protocol';
import type { Job } from './job';

export function money(dollars: number): string {
  return `$${dollars.toLocaleString('en-US', { minimumFractionDigits: 2, maximumFractionDigits: dollars < 0.1 ? 4 : 2 })}`;
}

export const STATUS_WORDS: Record<RowStatus, string> = {
  done: 'done',
  running: 'running',
  unconfirmed: 'unconfirmed',
  waiting: 'not submitted yet',
  errored: 'errored',
  expired: 'expired',
  refused: 'refused',
  'cut off': 'cut off',
  cancelled: 'cancelled',
};

/** A row runs only once the API has said that it made its batch. */
export function statusOf(job: Job, index: number): RowStatus {
  const { status } = job.row(index);
  if (status !== 'sent') return status;
  for (const { id, rows } of job.flights.values()) if (id === undefined && rows.has(index)) return 'unconfirmed';
  return 'running';
}

/** How many rows have each status that any has. */
export function tally(job: Job): { status: RowStatus; rows: number }[] {
  const counts = new Map<RowStatus, number>();
  for (const index of job.rows.keys()) {
    const status = statusOf(job, index);
    counts.set(status, (counts.get(status) ?? 0) + 1);
  }
  const order = Object.keys(STATUS_WORDS);
  return Array.from(counts, ([status, rows]) => ({ status, rows })).sort(
    (a, b) => order.indexOf(a.status) - order.indexOf(b.status),
  );
}

/** Running rows that the API has finished. Their answers come when their whole batch has ended. */
export const processedRows = (job: Job) => [...job.flights.values()].reduce((sum, { processed }) => sum + processed, 0);

/** Such as "150 of 200 done · 40 running · 10 errored · $3.10 of $20.00". */
export function progressOf(job: Job): string {
  const number = (amount: number) => amount.toLocaleString('en-US');
  const others = tally(job).filter(({ status }) => status !== 'done');
  return [
    `${number(job.count('done'))} of ${number(job.rows.length)} done`,
    ...others.map(({ status, rows }) => `${number(rows)} ${STATUS_WORDS[status]}`),
    `${money(job.dollars)} of ${money(job.budget)}`,
  ].join(' · ');
}
