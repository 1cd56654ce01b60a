import path from 'node:path';
import type { Job } from '../job/job';

export interface RowResult {
  /** One for each named column, or the answer alone. */
  values: string[];
  sources: { title: string; url?: string }[];
  searches: string[];
  /** Absolute paths. */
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
    searches: ended?.searches ?? [],
    // Format 1 has them relative to the results.
    files: (saved?.files ?? []).map((file) => path.resolve(path.dirname(job.spec.output), file)),
    status: unfinished ? 'unfinished' : row.status,
    error: [unfinished ? job.stop?.text : ended?.error, ...(saved?.problems ?? [])].filter(Boolean).join(' '),
  };
}

export const relativeTo = (folder: string, file: string) => path.relative(folder, file).replaceAll(path.sep, '/');
