import { errorText } from '../../base/errors';
import { sha256 } from '../../base/hash';
import type { Layout } from '../../store/batch-format';
import type { Grid } from '../input/grid';
import { allRecords, splitAtHeader } from '../input/header';
import type { Input } from '../input/input';
import { findOddRows, type OddRows } from '../input/odd-rows';
import { findOwnOutputs } from '../input/own-outputs';
import { readGrid } from '../input/table';

/** A draft's input as it has been read. A table that cannot be has a `problem` in place of its `grid`. */
export interface Source {
  input: Input;
  grid?: Grid;
  problem?: string;
  odd: OddRows[];
  /** The layout that was asked for, with what it left open filled in. */
  layout: Layout;
}

export function hashOf(input: Input): string {
  return sha256(input.kind === 'table' ? input.content : input.files.map(({ path }) => path.named).join('\n'));
}

/** `wanted` are the prompt's placeholders, which help to find a table's header. */
export async function readSource(root: string, input: Input, layout: Layout, wanted: string[]): Promise<Source> {
  if (input.kind === 'files') {
    const rows = await findOwnOutputs(root, input.files);
    const odd = rows.length > 0 ? [{ looksLike: 'written by an earlier batch', rows }] : [];
    return { input, odd, layout: { leftOut: layout.leftOut ?? rows } };
  }
  try {
    return withGrid(input, await readGrid(input.content, input.title, wanted, layout), layout.leftOut);
  } catch (error) {
    return { input, odd: [], layout, problem: errorText(error) };
  }
}

/** The same records under another header, without parsing them again. */
export function withHeader(source: Source, header: number): Source {
  const { input, grid } = source;
  return grid ? withGrid(input, { ...grid, ...splitAtHeader(allRecords(grid), header) }) : source;
}

function withGrid(input: Input, grid: Grid, leftOut?: number[]): Source {
  const odd = findOddRows(grid);
  const layout = {
    sheet: grid.format === 'xlsx' ? grid.sheet : undefined,
    separator: grid.format === 'csv' ? grid.separator : undefined,
    header: grid.above.length,
    leftOut: leftOut ?? odd.flatMap(({ rows }) => rows),
  };
  return { input, grid, odd, layout };
}
