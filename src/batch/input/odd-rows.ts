import { isFilled, type Grid } from './grid';
import { nameKey } from './template';

/** Rows that are probably not data. They are left out unless the user wants them. */
export interface OddRows {
  /** Such as "a row of totals". */
  looksLike: string;
  rows: number[];
}

/** How many rows under the header, and at the end, are looked at, and how many others tell what a column holds. */
const EDGE = 3;
const SAMPLE = 200;

const IN_BRACKETS = /^(\(.{1,20}\)|\[.{1,20}\])$/;
/** What Qualtrics and SurveyMonkey put under the header. */
const SURVEY_HEADER = /^(\{\s*"ImportId"|(Open-Ended )?Response$)/;
const NO_VALUE = /^(n\/?a|#.*|nan|null|none|unknown|tb[acd]|missing|pending|[-–—?.]+)$/i;
const STARTS_AS_NUMBER = /^[-−+(<>~≈]?\s*\p{Sc}?\s*[.,]?\d/u;
const SUMMARY_LABEL = /^((grand |sub-?)?totals?|sum|average|mean):?$/i;
const NOTE_START = /^([*†©]|(sources?|notes?)\s*:)/i;

const cellsOf = (record: string[] = []) => record.filter(isFilled).map((cell) => cell.trim());
const hasLetters = (cell: string) => /\p{L}/u.test(cell);

export function findOddRows(grid: Grid): OddRows[] {
  if (grid.format === 'jsonl') return [];
  const used = [...grid.records.keys()].filter((index) => grid.records[index]?.some(isFilled));
  const certain = new Set(headersAndTotals(grid));
  const repeated = used.filter((index) => certain.has(index) && repeatsHeader(grid, grid.records[index] ?? []));
  const rest = used.filter((index) => !certain.has(index) || !repeatsHeader(grid, grid.records[index] ?? []));
  const headers = moreHeaders(grid, rest);
  const body = rest.slice(headers.length);
  const notes = footnotes(grid, body);
  const totals = [...summaries(grid, body.slice(0, body.length - notes.length), certain), ...notes];
  const isUsed = new Set(rest);
  const hidden = grid.format === 'xlsx' ? grid.hidden.map((row) => row - grid.above.length - 1) : [];
  return [
    { looksLike: 'more of the header, such as units or question texts', rows: headers },
    { looksLike: 'the header again', rows: repeated },
    { looksLike: 'totals, or a note under the table', rows: totals },
    { looksLike: 'hidden or filtered out in the workbook', rows: hidden.filter((index) => isUsed.has(index)) },
  ].filter(({ rows }) => rows.length > 0);
}

const repeatsHeader = ({ columns }: Grid, record: string[]) =>
  record.length > 1 && columns.every((column, index) => column === record[index]);

/**
 * The header again or, at the very end, a labelled row of totals or the fence of a pasted code block.
 * Jobs of format 1 number their rows without these, so the rule cannot change.
 */
export function headersAndTotals(grid: Grid): number[] {
  if (grid.format === 'jsonl') return [];
  const last = grid.records.findLastIndex((record) => record.some(isFilled));
  const [label = '', ...rest] = cellsOf(grid.records[last]);
  const isTotals =
    rest.length === 0 ? label === '```' : /^(grand )?(totals?|sum):?$/i.test(label) && !rest.some(hasLetters);
  return grid.records.flatMap((record, index) =>
    repeatsHeader(grid, record) || (index === last && isTotals) ? [index] : [],
  );
}

/** The columns in which nearly every value of these records passes the test. */
function columnsWhere({ columns, records }: Grid, rows: number[], test: (cell: string) => boolean): number[] {
  return [...columns.keys()].filter((column) => {
    const cells = cellsOf(rows.slice(0, SAMPLE).map((row) => records[row]?.[column] ?? ''));
    const values = cells.filter((cell) => !NO_VALUE.test(cell));
    return values.length > 0 && values.filter(test).length >= 0.9 * values.length;
  });
}

/** The rows down to the last one, near the top, that is plainly no data. */
function moreHeaders(grid: Grid, rows: number[]): number[] {
  const isHeader = (at: number) => {
    const record = grid.records[rows[at] ?? -1] ?? [];
    const cells = cellsOf(record);
    const echoes = record.filter(
      (cell, column) => isFilled(cell) && nameKey(cell) === nameKey(grid.columns[column] ?? ''),
    );
    const most = (some: string[]) => some.length > 0 && some.length > cells.length / 2;
    if (most(cells.filter((cell) => IN_BRACKETS.test(cell))) || most(cells.filter((cell) => SURVEY_HEADER.test(cell))))
      return true;
    if (echoes.length > 1 && most(echoes)) return true;
    // Words in every column that holds numbers or dates from here on.
    const numeric = columnsWhere(grid, rows.slice(at + 1), (cell) => STARTS_AS_NUMBER.test(cell));
    const instead = cellsOf(numeric.map((column) => record[column] ?? '')).filter((cell) => !NO_VALUE.test(cell));
    return instead.length > 0 && !instead.some((cell) => STARTS_AS_NUMBER.test(cell));
  };
  const top = rows.slice(0, Math.min(EDGE, rows.length - 1));
  return top.slice(0, top.findLastIndex((_, at) => isHeader(at)) + 1);
}

/** The lone cells at the end of a wider table, from the first that begins as a note does. */
function footnotes({ columns, records }: Grid, rows: number[]): number[] {
  if (cellsOf(columns).length < 2) return [];
  const lastFull = rows.findLastIndex((row) => cellsOf(records[row]).length > 1);
  const lone = lastFull < 0 ? [] : rows.slice(lastFull + 1);
  const first = lone.findIndex((row) => NOTE_START.test(cellsOf(records[row])[0] ?? ''));
  return first < 0 ? [] : lone.slice(first);
}

/** The rows at the end that sum up those above. */
function summaries(grid: Grid, rows: number[], certain: ReadonlySet<number>): number[] {
  const isSummary = (at: number) => {
    const [index, above] = [rows[at] ?? -1, rows.slice(0, at)];
    const record = grid.records[index] ?? [];
    const [label = '', ...rest] = cellsOf(record);
    if (certain.has(index) || (SUMMARY_LABEL.test(label) && rest.length > 0 && !rest.some(hasLetters))) return true;
    const numeric = columnsWhere(grid, above, (cell) => !hasLetters(cell) && STARTS_AS_NUMBER.test(cell));
    const given = numeric.filter((column) => isFilled(record[column]));
    const sums = given.filter((column) =>
      addsUp(
        above.map((row) => grid.records[row]?.[column] ?? ''),
        record[column] ?? '',
      ),
    );
    const isUnlabelled = ![label, ...rest].some(hasLetters) && given.length < grid.columns.length;
    // Under a label in any language, 1, 2, 3 may be mere ids, so it takes more rows and every number.
    return isUnlabelled
      ? above.length > 1 && sums.length > 0
      : above.length > 2 && sums.length > 0 && sums.length === given.length;
  };
  const found: number[] = [];
  for (let at = rows.length - 1; at > 0 && found.length < EDGE && isSummary(at); at--) found.unshift(rows[at] ?? 0);
  return found;
}

/** Whether it is their sum, with a decimal point or a decimal comma, as far as its digits go. */
function addsUp(cells: string[], total: string): boolean {
  return [/[^\d.-]/g, /[^\d,-]/g].some((others) => {
    const digits = (cell: string) => cell.replace(others, '').replace(',', '.');
    const sum = cells.reduce((all, cell) => all + (Number(digits(cell)) || 0), 0);
    const unit = 10 ** -(digits(total).split('.')[1]?.length ?? 0);
    const rounding = unit < 1 ? unit * Math.sqrt(cells.length) : 0.5;
    return sum !== 0 && Math.abs(sum - Number(digits(total))) <= rounding;
  });
}
