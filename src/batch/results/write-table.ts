import { stringify } from 'csv-stringify/sync';
import type { Grid } from '../input/grid';
import type { Table } from '../input/table';
import type { Job } from '../job/job';
import { addedColumns, fitCell } from './added-columns';

type TextTable = Table & { grid: Exclude<Grid, { format: 'xlsx' }> };

const FORMULA_START = /^\s*[=+\-@＝＋－＠]|^[\t\r]/;
/** A negative number, or several such as a pair of coordinates. */
const NUMBERS = /^-\d+(\.\d+)?([,;] ?-?\d+(\.\d+)?)*$/;
/** A separator or line break, before what could compute: an equals sign, or a sign and then a call or a DDE link. */
const INNER_FORMULA = /([,;\t\r\n])"?(?==[^=\s]|[=+\-@][^,;\t\r\n]{0,256}?(?:\w\(|\|[^,;\t\r\n]{0,256}!))/g;

/** The input with the results added, a record at a time. */
export function* tableText(job: Job, table: TextTable, folder: string): Generator<string> {
  const { grid } = table;
  const { names, valuesFor, width } = addedColumns(job, table, folder);
  if (grid.format === 'jsonl') {
    for (const [index, line] of grid.lines.entries()) {
      const added = valuesFor(index);
      const fields = added && JSON.stringify(Object.fromEntries(names.map((name, at) => [name, added[at]])));
      yield (fields ? `${line.trimEnd().slice(0, -1)},${fields.slice(1)}` : line) + grid.lineBreak;
    }
    return;
  }
  const { separator } = grid;
  // Excel splits at the separator of its own locale, so a value that holds any of them is quoted.
  const options = {
    delimiter: separator,
    record_delimiter: grid.lineBreak,
    quoted_match: separator === '\t' ? /[\r\n]/ : /[\r\n;\t]/,
  };
  const line = (record: string[], added?: string[]) => {
    if (!added) return stringify([record], options);
    const own = Array.from({ length: width }, (_, at) => record[at] ?? '');
    return stringify([[...own, ...added.map((value) => asText(fitCell(value), separator))]], options);
  };
  // Without the byte order mark, Excel reads the file in a legacy encoding.
  yield `\uFEFF${grid.above.map((record) => line(record)).join('')}${line(grid.columns, names)}`;
  for (const [index, record] of grid.records.entries()) yield line(record, valuesFor(index));
}

/**
 * A spreadsheet would run a cell that starts like a formula. One that splits at another separator than the file's
 * also makes a cell of what follows that, quoted or not, so a formula there is disarmed too.
 */
function asText(value: string, separator: string): string {
  const cell = value.replace(INNER_FORMULA, (before, mark) => (mark === separator ? before : `${before}'`));
  return FORMULA_START.test(cell) && !NUMBERS.test(cell) ? `'${cell}` : cell;
}
