import { dateToSerial, EncryptedFileError, readXlsx, type Cell, type CellValue, type Workbook } from 'hucre';
import { format, getFormatInfo } from 'numfmt';
import { errorText } from '../../base/errors';
import type { Layout } from '../../store/batch-format';
import { LIMITS } from '../limits';
import { yieldToEventLoop } from '../pace';
import type { Grid, TypedCell } from './grid';
import { findHeader, HEAD_RECORDS, splitAtHeader } from './header';

/** Excel shows these two in the reader's own order of day and month, which the file does not tell. */
const LOCAL_DATES: Partial<Record<string, string>> = { 'm/d/yyyy': 'yyyy-mm-dd', 'm/d/yyyy h:mm': 'yyyy-mm-dd hh:mm' };
const EXCEL_DIGITS = 15;

/** The sheet that the layout names, or else the first that has any value, with each value as Excel shows it. */
export async function readWorkbook(bytes: Uint8Array, name: string, wanted: string[], layout: Layout): Promise<Grid> {
  const sheets: string[] = [];
  await parse(bytes, name, (sheet, hidden) => {
    if (!hidden) sheets.push(sheet);
    return false;
  });
  const chosen = layout.sheet;
  if (chosen !== undefined && !sheets.includes(chosen))
    throw new Error(`${name} has no sheet "${chosen}". It has ${sheets.join(', ')}.`);

  for (const sheet of chosen === undefined ? sheets : [chosen]) {
    const workbook = await parse(bytes, name, (each) => each === sheet);
    const { rows = [], cells, rowDefs = [] } = workbook.sheets[0] ?? {};
    // Formatting alone makes a cell, so a sheet often reaches far beyond its values.
    const usedRows = rows.slice(0, rows.findLastIndex((row) => row.some(hasValue)) + 1);
    if (usedRows.length === 0 && chosen === undefined) continue;
    const all: string[][] = [];
    const typed: (TypedCell | undefined)[][] = [];
    for (const [at, row] of usedRows.entries()) {
      const values = row.slice(0, row.findLastIndex(hasValue) + 1);
      const typedRow = values.map((value, column) => typedCell(value, cells?.get(`${at},${column}`), workbook));
      typed.push(typedRow);
      all.push(values.map((value, column) => (typeof value === 'string' ? value : shown(typedRow[column]))));
      await yieldToEventLoop();
    }
    const hidden = [...rowDefs].flatMap(([row, { hidden }]) => (hidden ? [row] : []));
    const header = layout.header ?? findHeader(all, wanted).index;
    return { format: 'xlsx', sheet, sheets, typed, hidden, ...splitAtHeader(all, header) };
  }
  throw new Error(`${name} is empty.`);
}

const hasValue = (value: CellValue) => value !== null && value !== '';

async function parse(bytes: Uint8Array, name: string, wants: (sheet: string, hidden: boolean) => boolean) {
  try {
    return await readXlsx(bytes, {
      readStyles: true,
      maxRows: LIMITS.rows + HEAD_RECORDS + 1,
      sheets: (sheet) => wants(sheet.name, Boolean(sheet.hidden) || Boolean(sheet.veryHidden)),
    });
  } catch (cause) {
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
