import { stringify } from 'csv-stringify/sync';
import { shorten } from '../../base/text';
import { isFilled, type Grid } from '../input/grid';
import type { Table } from '../input/table';
import { nameKey } from '../input/template';
import type { Job } from '../job/job';
import { answerColumns, resultOf } from './row-result';

/** Excel spills what a cell holds beyond 32,767 characters into the rows below. */
const CELL_CHARS = 32_000;

/** The input with the results added, a record at a time. */
export function* tableText(job: Job, { grid, sent }: Table): Generator<string> {
  const withFiles = job.spec.tools.includes('sandbox');
  const names = unusedNames(grid, [
    ...answerColumns(job),
    'sources',
    ...(withFiles ? ['files'] : []),
    'status',
    'error',
  ]);
  let row = 0;
  const addedTo = (record: string[], index: number): string[] | undefined => {
    if (sent[row] !== index)
      return record.some(isFilled)
        ? [...names.slice(2).fill(''), 'skipped', 'Not sent: a header, a total, or no value for the prompt.']
        : undefined;
    const { values, sources, files, status, error } = resultOf(job, row++);
    return [
      ...values,
      sources.map(({ url, title }) => url ?? title).join(' '),
      ...(withFiles ? [files.join(', ')] : []),
      status,
      error,
    ];
  };

  if (grid.format === 'jsonl') {
    for (const [index, line] of grid.lines.entries()) {
      const added = addedTo(grid.records[index] ?? [], index);
      const fields = added && JSON.stringify(Object.fromEntries(names.map((name, at) => [name, added[at]])));
      yield (fields ? `${line.trimEnd().slice(0, -1)},${fields.slice(1)}` : line) + grid.lineBreak;
    }
    return;
  }
  const width = grid.records.reduce((most, { length }) => Math.max(most, length), grid.columns.length);
  // Excel splits at the separator of its own locale, so a value that holds any of them is quoted.
  const options = {
    delimiter: grid.separator,
    record_delimiter: grid.lineBreak,
    quoted_match: grid.separator === '\t' ? /[\r\n]/ : /[\r\n;\t]/,
  };
  const line = (record: string[], added?: string[]) =>
    stringify(
      [added ? [...Array.from({ length: width }, (_, at) => record[at] ?? ''), ...added.map(asText)] : record],
      options,
    );
  // Without the byte order mark, Excel reads the file in a legacy encoding.
  yield `\uFEFF${grid.above.map((record) => line(record)).join('')}${line(grid.columns, names)}`;
  for (const [index, record] of grid.records.entries()) yield line(record, addedTo(record, index));
}

/**
 * A spreadsheet would run a cell that starts like a formula, and one that splits at another separator than the
 * file's makes a cell of what follows that. A negative number is no formula.
 */
function asText(value: string): string {
  const fitted = value.length > CELL_CHARS ? `${shorten(value, CELL_CHARS)} [cut to fit a cell]` : value;
  const cell = fitted.replace(/(?<=[,;\t]"?)(?=[=+\-@])|(?<=[\r\n]"?)(?=[=@]|[+-]\S)/g, "'");
  return /^\s*[=+\-@＝＋－＠]|^[\t\r]/.test(cell) && !/^-\d+([.,]\d+)?$/.test(cell) ? `'${cell}` : cell;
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
