import type { Job } from './job';

export function money(dollars: number): string {
  return `$${dollars.toLocaleString('en-US', { minimumFractionDigits: 2, maximumFractionDigits: dollars < 0.1 ? 4 : 2 })}`;
}

/** Such as "150 of 200 done · 40 running · 10 errored · $3.10 of $20.00". */
export function progressOf(job: Job): string {
  const number = (amount: number) => amount.toLocaleString('en-US');
  const processed = [...job.flights.values()].reduce((sum, flight) => sum + flight.processed, 0);
  const running = processed > 0 ? `running (${number(processed)} processed)` : 'running';
  const others = (['sent', 'waiting', 'errored', 'expired', 'refused', 'cut off', 'cancelled'] as const).flatMap(
    (status) => {
      const amount = job.count(status);
      return amount > 0 ? `${number(amount)} ${status === 'sent' ? running : status}` : [];
    },
  );
  return [
    `${number(job.count('done'))} of ${number(job.rows.length)} done`,
    ...others,
    `${money(job.dollars)} of ${money(job.budget)}`,
  ].join(' · ');
}
