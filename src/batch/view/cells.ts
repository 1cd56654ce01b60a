import { oneLine } from '../../base/text';
import type { Column } from '../../batch-protocol';

/** The grid draws every column of a row, so it gets no more than this. The results file has them all. */
export const MOST_COLUMNS = 60;
/** How many rows tell a column's width. */
export const SAMPLED_ROWS = 50;
const CELL_CHARS = 200;

export const gridCell = (value = '') => oneLine(value, CELL_CHARS);

export function columnOf(name: string, role: Column['role'], values: (string | undefined)[]): Column {
  const longest = Math.max(name.length + 3, ...values.map((value = '') => value.length));
  return { name: gridCell(name), role, width: Math.min(40, Math.max(6, longest)) };
}

export const columnName = (name: string | undefined, index: number) => name?.trim() || `Column ${index + 1}`;
