import { count } from '../../base/text';
import { LIMITS } from '../limits';

/** A table file's records, with all that it takes to write them back. */
export type Grid = {
  columns: string[];
  /** Below the header, empty ones included. */
  records: string[][];
  lineBreak: string;
} & ({ format: 'csv'; separator: string; above: string[][] } | { format: 'jsonl'; lines: string[] });

export const isFilled = (cell: string | undefined) => cell !== undefined && cell.trim() !== '';

export function tooManyRows(name: string): Error {
  return new Error(
    `${name} has more than ${count(LIMITS.rows, 'row')}, which is the limit. Split it into several files.`,
  );
}
