import { oneLine } from '../../base/text';
import { withLf } from '../../workspace/files/text-file';
import { isFilled, type Grid } from './grid';
import { readCsv } from './read-csv';
import { readJsonLines } from './read-json-lines';
import { nameKey, placeholders, render } from './template';

/** A grid bound to a prompt. */
export interface Table {
  grid: Grid;
  /** The indexes of the records that are sent. A job's rows are numbered by their place here. */
  sent: number[];
  prompt(row: number): string;
}

export async function readGrid(text: string, name: string, wanted: string[] = []): Promise<Grid> {
  if (!text.trim()) throw new Error(`${name} is empty.`);
  return /\.(jsonl|ndjson)$/i.test(name) ? readJsonLines(text, name) : readCsv(text, name, wanted);
}

export function listColumns({ columns }: Grid): string {
  return oneLine(
    columns
      .filter(isFilled)
      .map((column) => `{{${column.trim()}}}`)
      .join(', '),
    400,
  );
}

export async function readTable(text: string, name: string, prompt: string): Promise<Table> {
  const wanted = placeholders(prompt);
  const grid = await readGrid(text, name, wanted);
  if (wanted.length === 0)
    throw new Error(
      `The prompt names no column, so every row would be asked the same. ${name} has ${listColumns(grid)}.`,
    );
  const indexes = new Map(wanted.map((placeholder) => [placeholder, findColumn(grid, placeholder, name)]));
  const used = [...indexes.values()];
  const last = grid.records.findLastIndex((record) => record.some(isFilled));
  const sent: number[] = [];
  grid.records.forEach((record, index) => {
    if (used.some((column) => isFilled(record[column])) && !isHeaderOrTotals(grid, record, index === last))
      sent.push(index);
  });
  if (sent.length === 0) throw new Error(`${name} has no row with a value for the prompt's columns.`);
  const cell = (row: number, placeholder: string) =>
    grid.records[sent[row] ?? -1]?.[indexes.get(placeholder) ?? -1] ?? '';
  return { grid, sent, prompt: (row) => render(prompt, (placeholder) => withLf(cell(row, placeholder).trim())) };
}

/** A row that is not data: the header again or, at the very end, a row of totals or the fence of a pasted code block. */
function isHeaderOrTotals({ format, columns }: Grid, record: string[], isLast: boolean): boolean {
  if (format !== 'csv') return false;
  if (record.length > 1 && columns.every((column, index) => column === record[index])) return true;
  if (!isLast) return false;
  const [label = '', ...rest] = record.filter(isFilled).map((cell) => cell.trim());
  if (rest.length === 0) return label === '```';
  return /^(grand )?(totals?|sum):?$/i.test(label) && rest.every((cell) => !/\p{L}/u.test(cell));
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
