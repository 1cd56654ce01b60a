import { count } from '../../base/text';
import { LIMITS } from '../limits';

/** A workbook's cell that is not text: a number, a date as its serial number, or a truth value. */
export interface TypedCell {
  value: number | boolean;
  format?: string;
}

export interface SheetFacts {
  sheet: string;
  /** The workbook's sheets that are not hidden. */
  sheets: string[];
  /** By the row of the sheet, like `hidden`, and then by column. */
  typed: (TypedCell | undefined)[][];
  hidden: number[];
  /** Formulas without a saved value, as scripts write them. */
  uncomputed: { row: number; column: number }[];
}

/** A table file's records, with all that it takes to write them back. */
export type Grid = {
  above: string[][];
  columns: string[];
  /** Below the header, empty ones included. */
  records: string[][];
} & (
  | { format: 'csv'; lineBreak: string; separator: string }
  | { format: 'jsonl'; lineBreak: string; lines: string[] }
  | ({ format: 'xlsx' } & SheetFacts)
);

export const isFilled = (cell: string | undefined) => cell !== undefined && cell.trim() !== '';

export function tooManyRows(name: string): Error {
  return new Error(
    `${name} has more than ${count(LIMITS.rows, 'row')}, which is the limit. Split it into several files.`,
  );
}

/** The number that an editor or a spreadsheet shows beside a record. */
export const rowNumber = ({ format, above }: Grid, record: number) =>
  format === 'jsonl' ? record + 1 : above.length + record + 2;
