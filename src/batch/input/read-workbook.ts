import {
  dateToSerial,
  EncryptedFileError,
  readXlsx,
  type Cell,
  type CellValue,
  type MergeRange,
  type Workbook,
} from 'hucre';
import { format, getFormatInfo } from 'numfmt';
import { errorText } from '../../base/errors';
import type { Layout } from '../../store/batch-format';
import { LIMITS } from '../limits';
import { yieldToEventLoop } from '../pace';
import type { Grid, SheetFacts, TypedCell } from './grid';
import { findHeader, HEAD_RECORDS, splitAtHeader } from './header';

/** Excel shows these two in the reader's own order of day and month, which the file does not tell. */
const LOCAL_DATES: Partial<Record<string, string>> = { 'm/d/yyyy': 'yyyy-mm-dd', 'm/d/yyyy h:mm': 'yyyy-mm-dd hh:mm' };
const EXCEL_DIGITS = 15;

/**
 * The sheet that the layout names, with each value as Excel shows it. Without one, it is the first that has the
 * `wanted` columns and a row under them, so that a cover sheet is passed over, or else the first with any value.
 */
export async function readWorkbook(bytes: Uint8Array, name: string, wanted: string[], layout: Layout): Promise<Grid> {
  const chosen = layout.sheet;
  let first: Grid | undefined;
  for (let turn = 0; ; turn++) {
    const { workbook, sheets } = await parse(bytes, name, chosen ?? turn);
    const sheet = workbook.sheets[0]?.name;
    if (sheet === undefined) {
      if (chosen !== undefined) throw new Error(`${name} has no sheet "${chosen}". It has ${sheets.join(', ')}.`);
      break;
    }
    const { all, ...facts } = await valuesOf(workbook);
    const { index, named } = findHeader(all, wanted);
    const grid: Grid = { format: 'xlsx', sheet, sheets, ...facts, ...splitAtHeader(all, layout.header ?? index) };
    if (chosen !== undefined || (named === wanted.length && grid.records.length > 0)) return grid;
    if (all.length > 0) first ??= grid;
  }
  if (!first) throw new Error(`${name} is empty.`);
  return first;
}

/** Of the one sheet that was parsed. */
async function valuesOf(workbook: Workbook): Promise<{ all: string[][] } & Omit<SheetFacts, 'sheet' | 'sheets'>> {
  const { rows = [], cells, rowDefs = [], merges = [] } = workbook.sheets[0] ?? {};
  const uncomputed: SheetFacts['uncomputed'] = [];
  for (const [place, { formula, value }] of cells ?? []) {
    if (formula === undefined || value !== null) continue;
    const [row = 0, column = 0] = place.split(',').map(Number);
    uncomputed.push({ row, column });
  }
  // Formatting alone makes a cell, so a sheet often reaches far beyond its values.
  const usedRows = rows.slice(0, rows.findLastIndex((row) => row.some(hasValue)) + 1);
  const all: string[][] = [];
  const typed: SheetFacts['typed'] = [];
  for (const [at, row] of usedRows.entries()) {
    const values = row.slice(0, row.findLastIndex(hasValue) + 1);
    const typedRow = values.map((value, column) => typedCell(value, cells?.get(`${at},${column}`), workbook));
    typed.push(typedRow);
    all.push(values.map((value, column) => (typeof value === 'string' ? value : shown(typedRow[column]))));
    await yieldToEventLoop();
  }
  for (const merge of merges) fillDown(all, typed, merge);
  const hidden = [...rowDefs].flatMap(([row, { hidden }]) => (hidden ? [row] : []));
  return { all, typed, hidden, uncomputed };
}

/** A merged cell is stored in its first row alone, but belongs to every row beside it that has values of its own. */
function fillDown(all: string[][], typed: SheetFacts['typed'], { startRow, endRow, startCol }: MergeRange): void {
  const value = all[startRow]?.[startCol];
  if (!value) return;
  for (let row = startRow + 1; row <= Math.min(endRow, all.length - 1); row++) {
    const [record = [], typedRow = []] = [all[row], typed[row]];
    if (record.length === 0) continue;
    while (record.length < startCol) record.push('');
    record[startCol] = value;
    typedRow[startCol] = typed[startRow]?.[startCol];
  }
}

const hasValue = (value: CellValue) => value !== null && value !== '';

/** Lists the sheets that are not hidden, and parses the one with this name or this place among them. */
async function parse(bytes: Uint8Array, name: string, which: string | number) {
  const sheets: string[] = [];
  try {
    const workbook = await readXlsx(bytes, {
      readStyles: true,
      maxRows: LIMITS.rows + HEAD_RECORDS + 1,
      sheets(sheet) {
        if (sheet.hidden || sheet.veryHidden) return false;
        sheets.push(sheet.name);
        return which === sheet.name || which === sheets.length - 1;
      },
    });
    return { workbook, sheets };
  } catch (cause) {
    // A chart on a sheet of its own has no cells, which the library takes for a missing part.
    const chart = /missing worksheet file for sheet "(.*)"/.exec(errorText(cause))?.[1];
    if (chart !== undefined) return { workbook: { sheets: [{ name: chart, rows: [] }] }, sheets };
    const why =
      cause instanceof EncryptedFileError
        ? 'It has a password, or is in an older format. Save it as .xlsx without one.'
        : `${errorText(cause)}. Open it in a spreadsheet, and save it as .xlsx.`;
    throw new Error(`${name} cannot be read as a workbook. ${why}`, { cause });
  }
}

function typedCell(value: CellValue, cell: Cell | undefined, { dateSystem }: Workbook): TypedCell | undefined {
  if (value === null || typeof value === 'string') return undefined;
  const pattern = cell?.style?.numFmt;
  if (!(value instanceof Date)) return { value, format: pattern };
  // A time of day or a duration counts from the workbook's own first day. Dates are brought to the usual one.
  const isTime = pattern !== undefined && getFormatInfo(pattern).type === 'time';
  return { value: dateToSerial(value, isTime && dateSystem === '1904'), format: pattern ?? 'm/d/yyyy' };
}

function shown(cell: TypedCell | undefined): string {
  if (!cell) return '';
  const { value, format: pattern = 'General' } = cell;
  if (typeof value === 'boolean') return value ? 'TRUE' : 'FALSE';
  // In a narrow column Excel shortens a long id to 1.23E+12, which is of no use in a prompt.
  const plain = String(Number(value.toPrecision(EXCEL_DIGITS)));
  if (/^(general|@)$/i.test(pattern)) return plain;
  return format(LOCAL_DATES[pattern] ?? pattern, value, { throws: false, invalid: plain, nbsp: false }).trim();
}
