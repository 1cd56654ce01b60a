import { oneLine } from '../../base/text';
import type { Layout } from '../../store/batch-format';
import { withLf } from '../../workspace/files/text-file';
import { LIMITS } from '../limits';
import { isFilled, tooManyRows, type Grid } from './grid';
import { headersAndTotals } from './odd-rows';
import { checkWidths, readCsv } from './read-csv';
import { readJsonLines } from './read-json-lines';
import { readWorkbook } from './read-workbook';
import { nameKey, placeholders, render } from './template';

/** A workbook's bytes, or any other table's text. */
export type TableContent = string | Uint8Array;

/** A grid bound to a prompt. */
export interface Table {
  grid: Grid;
  /** The indexes of the records that are sent. A job's rows are numbered by their place here. */
  sent: number[];
  /** The indexes of the columns that the prompt names. */
  used: number[];
  prompt(row: number): string;
}

export const isJsonLines = (name: string) => /\.(jsonl|ndjson)$/i.test(name);

/** What the layout leaves open is worked out from the content, and from `wanted`, the prompt's placeholders. */
export async function readGrid(content: TableContent, name: string, wanted: string[], layout: Layout): Promise<Grid> {
  let grid: Grid;
  if (typeof content !== 'string') grid = await readWorkbook(content, name, wanted, layout);
  else if (!content.trim()) throw new Error(`${name} is empty.`);
  else grid = await (isJsonLines(name) ? readJsonLines(content, name) : readCsv(content, name, wanted, layout));
  if (grid.records.length > LIMITS.rows) throw tooManyRows(name);
  return grid;
}

function listColumns(grid: Grid): string {
  const names = grid.columns.filter(isFilled).map((column) => `{{${column.trim()}}}`);
  const where = grid.format === 'xlsx' && grid.sheets.length > 1 ? ` on the chosen sheet, "${grid.sheet}"` : '';
  return (oneLine(names.join(', '), 400) || 'no columns') + where;
}

export async function readTable(
  content: TableContent,
  name: string,
  prompt: string,
  layout: Layout = {},
): Promise<Table> {
  const grid = await readGrid(content, name, placeholders(prompt), layout);
  return bindTable(grid, name, prompt, new Set(layout.leftOut ?? headersAndTotals(grid)));
}

export function bindTable(grid: Grid, name: string, prompt: string, leftOut: ReadonlySet<number>): Table {
  checkWidths(grid, name, leftOut);
  const wanted = placeholders(prompt);
  if (wanted.length === 0)
    throw new Error(
      `The prompt names no column, so every row would be asked the same. ${name} has ${listColumns(grid)}.`,
    );
  const indexes = new Map(wanted.map((placeholder) => [placeholder, findColumn(grid, placeholder, name)]));
  const used = [...indexes.values()];
  checkFormulas(grid, name, used, leftOut);
  const sent: number[] = [];
  grid.records.forEach((record, index) => {
    if (used.some((column) => isFilled(record[column])) && !leftOut.has(index)) sent.push(index);
  });
  if (sent.length === 0) throw new Error(`${name} has no row with a value for the prompt's columns.`);
  const cell = (row: number, placeholder: string) =>
    grid.records[sent[row] ?? -1]?.[indexes.get(placeholder) ?? -1] ?? '';
  return { grid, sent, used, prompt: (row) => render(prompt, (placeholder) => withLf(cell(row, placeholder).trim())) };
}

/** Excel would compute such a formula on opening the file, so the user sees a value where the prompt would get none. */
function checkFormulas(grid: Grid, name: string, used: number[], leftOut: ReadonlySet<number>): void {
  if (grid.format !== 'xlsx') return;
  const first = grid.above.length + 1;
  const found = grid.uncomputed.find(
    ({ row, column }) => row >= first && used.includes(column) && !leftOut.has(row - first),
  );
  if (found)
    throw new Error(
      `Row ${found.row + 1} of ${name} has a formula for {{${grid.columns[found.column] ?? ''}}} whose value was never saved. ` +
        'Open the workbook in a spreadsheet, and save it.',
    );
}

function findColumn(grid: Grid, placeholder: string, name: string): number {
  const { columns } = grid;
  const alike = [...columns.keys()].filter(
    (index) => placeholder && nameKey(columns[index] ?? '') === nameKey(placeholder),
  );
  const exact = alike.filter((index) => columns[index]?.trim() === placeholder);
  const [found, other] = exact.length > 0 ? exact : alike;
  if (found === undefined) throw new Error(`{{${placeholder}}} matches no column. ${name} has ${listColumns(grid)}.`);
  if (other !== undefined)
    throw new Error(`{{${placeholder}}} matches columns ${found + 1} and ${other + 1} of ${name}. Rename one of them.`);
  return found;
}
