import type { Column, GridRow, Query, RowPage } from '../../batch-protocol';
import { rowNumber } from '../input/grid';
import type { Table } from '../input/table';
import type { Job } from '../job/job';
import { STATUS_WORDS, statusOf } from '../job/progress';
import { yieldToEventLoop } from '../pace';
import { answerColumns, resultOf, type RowResult } from '../results/row-result';
import { columnName, columnOf, gridCell, MOST_COLUMNS, SAMPLED_ROWS } from './cells';
import { fileName } from './row-detail';

interface Part {
  name: string;
  role: Column['role'];
  value(row: number, result: () => RowResult): string;
}

const collator = new Intl.Collator('en', { numeric: true, sensitivity: 'base' });
const ANSWER_WIDTH = { one: 40, several: 14 };

/** A job's rows, sorted and filtered. Answers stay on disk, and only the rows that are in sight are read. */
export class ResultGrid {
  readonly #parts: Part[];
  #order?: { of: string; rows: Promise<number[]> };

  constructor(
    readonly job: Job,
    readonly table: Table | undefined,
  ) {
    const input = ({ grid, sent }: Table, column: number, role: Part['role']): Part => ({
      name: columnName(grid.columns[column], column),
      role,
      value: (row) => grid.records[sent[row] ?? -1]?.[column] ?? '',
    });
    const others = table && [...table.grid.columns.keys()].filter((column) => !table.used.includes(column));
    const parts: Part[] = [
      ...(table?.used.map((column) => input(table, column, 'prompted')) ?? [
        { name: 'File', role: 'prompted', value: (row) => fileName(job, row) },
      ]),
      ...answerColumns(job).map((name, column): Part => ({
        name,
        role: 'answer',
        value: (_, result) => result().values[column] ?? '',
      })),
      { name: 'Status', role: 'status', value: (row, result) => this.#status(row, result) },
      ...(table && others ? others.map((column) => input(table, column, 'input')) : []),
    ];
    this.#parts = parts.slice(0, MOST_COLUMNS);
  }

  columns(): Column[] {
    const sample = this.job.rows.slice(0, SAMPLED_ROWS).map((_, row) => this.#cells(row));
    const least = this.job.spec.columns.length > 0 ? ANSWER_WIDTH.several : ANSWER_WIDTH.one;
    return this.#parts.map(({ name, role }, at) => {
      const column = columnOf(
        name,
        role,
        sample.map((cells) => cells[at]),
      );
      // These fill as the job runs, and should not jump when they do.
      if (role === 'status') return { ...column, width: 24 };
      return role === 'answer' ? { ...column, width: Math.max(least, column.width) } : column;
    });
  }

  async page(query: Query, from: number, count: number): Promise<RowPage> {
    const of = JSON.stringify([query, this.job.revision]);
    if (this.#order?.of !== of) this.#order = { of, rows: this.#select(query) };
    const order = await this.#order.rows;
    const { table } = this;
    const rows = order.slice(from, from + count).map((index): GridRow => ({
      index,
      number: table ? rowNumber(table.grid, table.sent[index] ?? 0) : index + 1,
      cells: this.#cells(index).map((cell) => gridCell(cell)),
      status: statusOf(this.job, index),
    }));
    return { total: order.length, from, rows };
  }

  async #select({ text, status, sort }: Query): Promise<number[]> {
    const all = [...this.job.rows.keys()];
    const rows = status ? all.filter((row) => statusOf(this.job, row) === status) : all;
    const words = text.toLowerCase().split(/\s+/).filter(Boolean);
    if (words.length === 0 && !sort) return rows;
    const found: { row: number; key: string; number: number }[] = [];
    for (const row of rows) {
      await yieldToEventLoop();
      const cells = this.#cells(row);
      const whole = words.length > 0 ? cells.join('\n').toLowerCase() : '';
      if (!words.every((word) => whole.includes(word))) continue;
      const key = sort ? gridCell(cells[sort.column]) : '';
      found.push({ row, key, number: numberIn(key) });
    }
    if (sort) {
      // Only a column of nothing but amounts is sorted by value: in any other, 1.10 is a version that follows 1.9.
      const isAmounts = found.every(({ key, number }) => key === '' || !Number.isNaN(number));
      const sign = sort.descending ? -1 : 1;
      found.sort(
        (a, b) =>
          Number(a.key === '') - Number(b.key === '') ||
          sign * ((isAmounts ? a.number - b.number : collator.compare(a.key, b.key)) || 0),
      );
    }
    return found.map(({ row }) => row);
  }

  #cells(row: number): string[] {
    let result: RowResult | undefined;
    return this.#parts.map((part) => part.value(row, () => (result ??= resultOf(this.job, row))));
  }

  #status(row: number, result: () => RowResult): string {
    const words = STATUS_WORDS[statusOf(this.job, row)];
    const { error } = result();
    return error && this.job.row(row).ended ? `${words}: ${error}` : words;
  }
}

/** The value of an amount such as -1,200.5, $30 or 12%. */
function numberIn(cell: string): number {
  const bare = cell.replace(/[\p{Sc}%\s]|,(?=\d{3}\b)/gu, '');
  return /^-?\d*\.?\d+$/.test(bare) ? Number(bare) : NaN;
}
