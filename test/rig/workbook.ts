import { writeXlsx, type CellValue, type MergeRange } from 'hucre';

/** A value, or a number with its format. */
type Given = CellValue | [number, string];

/** The bytes of an .xlsx file with these sheets. `hidden` are rows, counted from 0. */
export function workbook(
  sheets: Record<string, Given[][]>,
  { hidden = [] as number[], merges = [] as MergeRange[], dateSystem = '1900' as '1900' | '1904' } = {},
) {
  return writeXlsx({
    dateSystem,
    sheets: Object.entries(sheets).map(([name, rows]) => ({
      name,
      merges,
      rows: rows.map((row) => row.map((cell) => (Array.isArray(cell) ? cell[0] : cell))),
      rowDefs: new Map(hidden.map((row) => [row, { hidden: true }])),
      cells: new Map(
        rows.flatMap((row, at) =>
          row.flatMap((cell, column) =>
            Array.isArray(cell) ? [[`${at},${column}`, { value: cell[0], style: { numFmt: cell[1] } }] as const] : [],
          ),
        ),
      ),
    })),
  });
}
