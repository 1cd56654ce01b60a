import { writeXlsxStream, type CellValue, type ColumnDef } from 'hucre';
import type { Grid, TypedCell } from '../input/grid';
import type { Table } from '../input/table';
import type { Job } from '../job/job';
import { yieldToEventLoop } from '../pace';
import { addedColumns, fitCell } from './added-columns';

/** How many rows tell a column's format and width. Widths are in characters. */
const SAMPLE = 200;
const WIDTH = { least: 10, most: 50, added: 24 };

/** One sheet: the input's values, with the results added as text cells, which no spreadsheet computes or converts. */
export function workbookBytes(job: Job, table: Table, folder: string): AsyncIterable<Uint8Array> {
  const { grid } = table;
  const { names, valuesFor, width } = addedColumns(job, table, folder);
  const typed = grid.format === 'xlsx' ? grid.typed : [];
  const header = grid.above.length;
  const sample = typed.slice(header + 1, header + 1 + SAMPLE);
  const own = Array.from({ length: width }, (_, column) => ({
    width: widthOf(grid, column),
    numFmt: usualFormat(sample.flatMap((row) => row[column] ?? [])),
  }));
  const columns: ColumnDef[] = [...own, ...names.map(() => ({ width: WIDTH.added, numFmt: '@' }))];

  const cells = (record: string[], at: number, added: string[] = []): CellValue[] => [
    ...Array.from({ length: added.length > 0 ? width : record.length }, (_, column) => {
      const cell = typed[at]?.[column];
      // A column has one format. A value that had another is written as the text that it showed.
      return cell && cell.format === own[column]?.numFmt ? cell.value : textCell(record[column] ?? '');
    }),
    ...added.map(textCell),
  ];
  async function* rows() {
    yield* grid.above.map((record, at) => cells(record, at));
    yield cells(grid.columns, header, names);
    for (const [index, record] of grid.records.entries()) {
      yield cells(record, header + 1 + index, valuesFor(index));
      await yieldToEventLoop();
    }
  }
  const name = grid.format === 'xlsx' ? grid.sheet : 'Results';
  return writeXlsxStream(rows(), { name, columns, freezePane: { rows: header + 1 } });
}

/** A spreadsheet reads `_x0020_` as a character's code, unless its first underscore is written as a code too. */
const textCell = (value: string) => fitCell(value).replace(/_(?=x[\dA-Fa-f]{4}_)/g, '_x005F_') || null;

function usualFormat(cells: TypedCell[]): string | undefined {
  const counts = new Map<string | undefined, number>();
  for (const { format } of cells) counts.set(format, (counts.get(format) ?? 0) + 1);
  return [...counts].sort(([, a], [, b]) => b - a)[0]?.[0];
}

function widthOf({ columns, records }: Grid, column: number): number {
  const lengths = [columns, ...records.slice(0, SAMPLE)].map((record) => record[column]?.length ?? 0);
  return Math.min(WIDTH.most, Math.max(WIDTH.least, ...lengths) + 2);
}
