import type { Job } from '../job/job';

export interface RowResult {
  /** One for each named column, or the answer alone. */
  values: string[];
  sources: { title: string; url?: string }[];
  files: string[];
  status: string;
  error: string;
}

export const answerColumns = ({ spec }: Job) => (spec.columns.length > 0 ? spec.columns : ['answer']);

export function resultOf(job: Job, index: number): RowResult {
  const row = job.row(index);
  const [ended, saved] = [job.read('ended', row.ended), job.read('saved', row.saved)];
  const unfinished = row.status === 'waiting' || row.status === 'sent';
  return {
    values: answerColumns(job).map((_, column) => ended?.values?.[column] ?? ''),
    sources: ended?.sources ?? [],
    files: saved?.files ?? [],
    status: unfinished ? 'unfinished' : row.status,
    error: [unfinished ? job.stop?.text : ended?.error, ...(saved?.problems ?? [])].filter(Boolean).join(' '),
  };
}
