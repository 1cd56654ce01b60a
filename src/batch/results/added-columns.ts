import { shorten } from '../../base/text';
import { isFilled, type Grid } from '../input/grid';
import type { Table } from '../input/table';
import { nameKey } from '../input/template';
import type { Job } from '../job/job';
import { answerColumns, relativeTo, resultOf } from './row-result';

/** Excel holds at most 32,767 characters in a cell. */
const CELL_CHARS = 32_000;

export const fitCell = (value: string) =>
  value.length > CELL_CHARS ? `${shorten(value, CELL_CHARS)} [cut to fit a cell]` : value;

/** What the results add to a table that is written to `folder`: their names, and their values for a record. */
export function addedColumns(job: Job, { grid, sent }: Table, folder: string) {
  const withFiles = job.spec.tools.includes('sandbox');
  const names = unusedNames(grid, [
    ...answerColumns(job),
    'sources',
    ...(withFiles ? ['files'] : []),
    'status',
    'error',
  ]);
  const rows = new Map(sent.map((record, row) => [record, row]));
  const valuesFor = (record: number): string[] | undefined => {
    const row = rows.get(record);
    if (row === undefined)
      return grid.records[record]?.some(isFilled)
        ? [...names.slice(2).fill(''), 'skipped', 'Not sent: left out, or no value for the prompt.']
        : undefined;
    const { values, sources, files, status, error } = resultOf(job, row);
    return [
      ...values,
      sources.map(({ url, title }) => url ?? title).join(' '),
      ...(withFiles ? [files.map((file) => relativeTo(folder, file)).join(', ')] : []),
      status,
      error,
    ];
  };
  /** The table's own width. A record is padded to it, so that the added values line up. */
  const width = grid.records.reduce((most, { length }) => Math.max(most, length), grid.columns.length);
  return { names, valuesFor, width };
}

function unusedNames({ columns }: Grid, wanted: string[]): string[] {
  const taken = new Set(columns.map(nameKey));
  return wanted.map((name) => {
    let free = name;
    for (let number = 2; taken.has(nameKey(free)); number++) free = `${name} ${number}`;
    taken.add(nameKey(free));
    return free;
  });
}
