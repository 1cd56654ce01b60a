import path from 'node:path';
import type { RowDetail } from '../../batch-protocol';
import { rowNumber } from '../input/grid';
import type { Table } from '../input/table';
import { UNANSWERED, type Job } from '../job/job';
import { STATUS_WORDS, statusOf } from '../job/progress';
import { answerColumns, relativeTo, resultOf } from '../results/row-result';
import { columnName } from './cells';

export const tableOf = async (job: Job) => (job.spec.kind === 'table' ? job.table() : undefined);

export const fileName = ({ spec }: Job, index: number) =>
  relativeTo(path.dirname(spec.output), spec.paths[index] ?? '');

/** While a cancellation is under way, a retry would undo it. */
export const mayRetry = (job: Job) => job.started && !(job.cancelled && job.flights.size > 0);

export function rowDetail(job: Job, table: Table | undefined, index: number): RowDetail {
  const { values, sources, searches, files, error } = resultOf(job, index);
  const status = statusOf(job, index);
  const record = table?.sent[index] ?? 0;
  const isProse = !table && job.spec.columns.length === 0;
  const answers = answerColumns(job).map((name, column) => ({ name, value: values[column] ?? '' }));
  const inputs = table?.used.map((column) => ({
    name: columnName(table.grid.columns[column], column),
    value: table.grid.records[record]?.[column] ?? '',
  }));
  return {
    ...{ index, status, statusWords: STATUS_WORDS[status], error, sources, searches },
    title: table ? `Row ${rowNumber(table.grid, record)}` : fileName(job, index),
    inputs: inputs ?? [],
    markdown: isProse ? values[0] : undefined,
    answers: isProse || !values.some(Boolean) ? [] : answers,
    files: files.map((file) => ({ name: path.basename(file), path: file })),
    canRetry: mayRetry(job) && UNANSWERED.includes(job.row(index).status),
  };
}
