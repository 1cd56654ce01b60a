import path from 'node:path';
import { count } from '../../base/text';
import type { Decision, JobView } from '../../batch-protocol';
import { FAILED, type Job } from '../job/job';
import { money, processedRows, STATUS_WORDS, tally } from '../job/progress';
import { TOOL_LABELS } from '../job/tools';
import type { ResultGrid } from './result-grid';
import { mayRetry } from './row-detail';

/** Which window drives the job, if any does. */
export type Driver = 'here' | 'elsewhere' | 'none';

export function jobView(grid: ResultGrid, driver: Driver): JobView {
  const { job } = grid;
  const { id, title, kind, prompt, model, tools, rows } = job.spec;
  const open = job.count('waiting', 'sent');
  const decisions: (Decision | false)[] = [
    job.count(...FAILED) > 0 && mayRetry(job) && 'retryFailed',
    job.output !== undefined && 'open',
    'saveAs',
    open > 0 && !job.cancelled && 'cancel',
    driver === 'none' && (open === 0 || job.cancelled) && 'remove',
  ];
  return {
    state: open > 0 ? 'running' : 'results',
    ...{ id, title, prompt, rows, noun: kind === 'table' ? 'row' : 'file', columns: grid.columns() },
    about: [model, ...tools.map((tool) => TOOL_LABELS[tool])].join(' · '),
    tally: tally(job).map((each) => ({ ...each, words: STATUS_WORDS[each.status] })),
    processed: processedRows(job),
    cost: `${money(job.dollars)} ${open > 0 ? 'so far' : 'spent'}, of a budget of ${money(job.budget)}`,
    notice: noticeOf(job, driver),
    decisions: decisions.filter((each) => each !== false).filter((each) => driver !== 'elsewhere' || each === 'open'),
    output: job.output && path.basename(job.output),
  };
}

function noticeOf(job: Job, driver: Driver): JobView['notice'] {
  const info = (text: string) => ({ text, level: 'info' as const, decisions: [] });
  const warning = (text: string, ...offers: [Decision, string][]) => ({
    text,
    level: 'warning' as const,
    decisions: offers.map(([decision, label]) => ({ decision, label })),
  });
  const { stop } = job;
  const open = job.count('waiting', 'sent');
  if (driver === 'elsewhere') return info(`Another window is running this job. ${stop?.text ?? ''}`.trim());
  const lost = [...job.flights.values()].find(({ id, fault }) => id === undefined && fault !== undefined);
  if (lost && driver === 'here' && !job.cancelled && stop?.cause !== 'unknown')
    return warning(
      `It is not known whether ${count(lost.size, 'row')} arrived, so Outrider is looking for the batch. ${lost.fault ?? ''}`,
    );
  switch (stop?.cause) {
    case 'budget':
      return { ...warning(stop.text), budget: String(Math.ceil(1.2 * (job.dollars + open * job.dollarsPerRequest))) };
    case 'policy':
      return warning(job.cancelled ? `You cancelled this job. ${stop.text}` : stop.text, [
        'adoptPolicy',
        'Continue Under the Current Policy',
      ]);
    case 'unknown':
      return warning(
        `${stop.text} If the first did arrive, both are paid for.`,
        ['continue', 'Look Again'],
        ['resubmit', 'Submit Again'],
      );
    case 'place':
      return warning(stop.text, ['saveAs', 'Choose a Place…'], ['continue', 'Retry']);
    case 'fault':
      return warning(driver === 'here' ? `${stop.text} Outrider keeps trying.` : stop.text, ['continue', 'Retry']);
    case undefined:
      if (open === 0) return undefined;
      if (driver === 'none') return warning('No window is running this job.', ['continue', 'Continue']);
      return job.cancelled ? info('Cancelling. Rows that the API has finished keep their answers.') : undefined;
  }
}
