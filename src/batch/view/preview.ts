import { byteSize, count, oneLine } from '../../base/text';
import type { Column, DraftView, GridRow, LayoutChoice, RowPage } from '../../batch-protocol';
import type { Source } from '../draft/source';
import { isFilled, rowNumber } from '../input/grid';
import type { OddRows } from '../input/odd-rows';
import { SEPARATORS } from '../input/read-csv';
import { isJsonLines } from '../input/table';
import { nameKey, placeholders } from '../input/template';
import { columnName, columnOf, gridCell, MOST_COLUMNS, SAMPLED_ROWS } from './cells';

/** How many rows are offered as the header, how many odd rows are named, and how many skipped files are listed. */
const SHOWN = { headers: 20, oddRows: 5, files: 200 };

type Preview = Pick<DraftView, 'columns' | 'size' | 'layout' | 'oddRows' | 'skipped' | 'placeholders'>;

const lengthOf = ({ input, grid }: Source) =>
  input.kind === 'files' ? input.files.length : (grid?.records.length ?? 0);

function cellsOf({ input, grid }: Source, index: number): string[] {
  if (input.kind === 'table') return grid?.records[index] ?? [];
  const file = input.files[index];
  return file ? [file.path.shown, byteSize(file.bytes)] : [];
}

/** What a draft shows of its input. `odd` are the groups of rows that it points out. */
export function previewOf(source: Source, odd: OddRows[], prompt: string): Preview {
  const { input, grid } = source;
  const leftOut = new Set(source.layout.leftOut);
  const names = input.kind === 'files' ? ['File', 'Size'] : (grid?.columns ?? []);
  const named = new Set(placeholders(prompt).map(nameKey));
  const sample = Array.from({ length: SAMPLED_ROWS }, (_, index) => cellsOf(source, index));
  const columns = names.slice(0, MOST_COLUMNS).map((name, at): Column => {
    const role = named.has(nameKey(name)) ? 'prompted' : 'input';
    return columnOf(
      columnName(name, at),
      role,
      sample.map((cells) => cells[at]),
    );
  });
  const rows = grid?.records.reduce((sum, record) => sum + Number(record.some(isFilled)), 0) ?? 0;
  const cut = names.length > MOST_COLUMNS ? `, of which ${MOST_COLUMNS} are shown` : '';
  const denied = input.kind === 'files' ? input.denied : [];
  return {
    columns,
    size:
      input.kind === 'files'
        ? count(input.files.length, 'file')
        : `${count(rows, 'row')} · ${count(names.length, 'column')}${cut}`,
    layout: layoutChoices(source),
    oddRows: odd.map((group) => ({
      text: describe(source, group),
      sent: !group.rows.every((row) => leftOut.has(row)),
    })),
    skipped:
      denied.length > 0
        ? { text: `${count(denied.length, 'protected file')} skipped`, files: denied.slice(0, SHOWN.files) }
        : undefined,
    placeholders:
      input.kind === 'files' ? ['file'] : [...new Set(names.filter(isFilled).map((name) => oneLine(name, 500)))],
  };
}

export function previewRows(source: Source, from: number, most: number): RowPage {
  const { grid } = source;
  const total = lengthOf(source);
  const leftOut = new Set(source.layout.leftOut);
  const rows = Array.from({ length: Math.max(0, Math.min(most, total - from)) }, (_, at): GridRow => {
    const index = from + at;
    const cells = cellsOf(source, index);
    return {
      index,
      number: grid ? rowNumber(grid, index) : index + 1,
      cells: cells.slice(0, MOST_COLUMNS).map((cell) => gridCell(cell)),
      sent: cells.some(isFilled) ? !leftOut.has(index) : undefined,
    };
  });
  return { total, from, rows };
}

/** Such as "Rows 2, 3: more of the header". */
function describe(source: Source, { rows, looksLike }: OddRows): string {
  const { grid } = source;
  const names = rows.slice(0, SHOWN.oddRows).map((row) => (grid ? rowNumber(grid, row) : cellsOf(source, row)[0]));
  const more = rows.length > names.length ? ` and ${(rows.length - names.length).toLocaleString('en-US')} more` : '';
  const noun = rows.length === 1 ? 'Row ' : 'Rows ';
  return `${grid ? noun : ''}${names.join(', ')}${more}: ${looksLike}`;
}

function layoutChoices({ input, grid, layout }: Source): LayoutChoice[] {
  if (input.kind === 'files' || isJsonLines(input.title)) return [];
  const choices: LayoutChoice[] = [];
  if (grid?.format === 'xlsx')
    choices.push({ of: 'sheet', value: grid.sheet, options: grid.sheets.map((value) => ({ value, label: value })) });
  if (typeof input.content === 'string') {
    const value = layout.separator ?? '';
    const options = [...new Set([...Object.keys(SEPARATORS), value])].map((each) => ({
      value: each,
      label: SEPARATORS[each] ?? each,
    }));
    choices.push({ of: 'separator', value, options });
  }
  if (grid) {
    const top = [...grid.above, grid.columns, ...grid.records.slice(0, SHOWN.headers)];
    const options = top.flatMap((record, index) => {
      const label = `${index + 1}: ${oneLine(record.filter(isFilled).join(', '), 50)}`;
      return record.some(isFilled) || index === grid.above.length ? [{ value: String(index), label }] : [];
    });
    choices.push({ of: 'header', value: String(grid.above.length), options });
  }
  return choices;
}
