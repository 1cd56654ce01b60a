import { isFilled, type Grid } from './grid';
import { nameKey } from './template';

/** How far down the header is looked for. */
export const HEAD_RECORDS = 100;

export const filled = (record: string[] = []) => record.filter(isFilled).length;
/** An unnamed first column, as for an index, counts towards this. */
export const span = (record: string[] = []) => record.findLastIndex(isFilled) + 1;
export const median = (values: number[]) => values.sort((a, b) => a - b)[(values.length - 1) >> 1] ?? 1;

/** `wanted` are the prompt's placeholders, if there is a prompt yet. `named` is how many of them the header has. */
export function findHeader(all: string[][], wanted: string[]): { index: number; named: number } {
  const records = all.slice(0, HEAD_RECORDS);
  const keys = wanted.map(nameKey);
  const named = records.map(
    (record) => keys.filter((key) => key && record.some((cell) => nameKey(cell) === key)).length,
  );
  const most = Math.max(0, ...named);
  const usual = median(records.map(span).filter(Boolean));
  const candidates = [...records.keys()].filter((index) => named[index] === most && filled(records[index]) > 0);
  if (most === 0 && usual === 1) return { index: candidates[0] ?? 0, named: most };
  // A title is narrower than the table, and may well be the name of one of its columns.
  const asWide = (least: number) => candidates.find((index) => span(records[index]) >= least);
  const index = asWide(Math.max(2, usual)) ?? asWide(Math.min(2, usual)) ?? candidates[0] ?? 0;
  return { index: most === 0 && namesGroups(records[index], records[index + 1]) ? index + 1 : index, named: most };
}

/** Whether a row with gaps only groups the columns, which the next row names: each one, and in words. */
function namesGroups(record: string[] = [], next: string[] = []): boolean {
  const names = next.slice(0, span(next));
  return names.length >= filled(record) + 2 && names.every((cell) => /^\s*\p{L}/u.test(cell));
}

export function splitAtHeader(all: string[][], header: number): Pick<Grid, 'above' | 'columns' | 'records'> {
  return { above: all.slice(0, header), columns: all[header] ?? [], records: all.slice(header + 1) };
}

export const allRecords = ({ above, columns, records }: Grid) => [...above, columns, ...records];
