import { ToolError } from '../../base/errors';
import { isNotebook, parseNotebook, type Cell } from './ipynb';

export type CellSource = Pick<Cell, 'cell_type' | 'source'>;

const MARKER = /^#%% cell: (code|markdown|raw)$/;
/** A line of a cell that looks like a marker gets one more backslash in front. */
const LIKE_MARKER = /(?<=^|\n)\\*#%% cell: /g;
const ESCAPED_MARKER = /^\\(\\*#%% cell: )/;

export const CELL_RULE = 'Each cell begins with a line "#%% cell: code", "#%% cell: markdown" or "#%% cell: raw".';

export function textOfCell({ cell_type, source }: CellSource): string {
  return `#%% cell: ${cell_type}\n${source.replace(LIKE_MARKER, '\\$&')}\n`;
}

/** A file as the model reads and edits it: a notebook as its cells' sources, and any other as it is. */
export function readableText(name: string, text: string): string {
  const notebook = isNotebook(name) ? parseNotebook(text) : undefined;
  return notebook ? notebook.cells.map(textOfCell).join('') : text;
}

/** The reverse of `readableText`, for a notebook. */
export function cellsOfText(text: string): CellSource[] {
  const cells: { cell_type: Cell['cell_type']; lines: string[] }[] = [];
  for (const line of text.replace(/\n$/, '').split('\n')) {
    const kind = MARKER.exec(line)?.[1] as Cell['cell_type'] | undefined;
    const current = cells.at(-1);
    if (kind) cells.push({ cell_type: kind, lines: [] });
    else if (line.startsWith('#%% cell: ') || (!current && line.trim()))
      throw new ToolError(
        `Nothing was changed. ${CELL_RULE}`,
        'Nothing was changed. The new text does not divide into cells.',
      );
    else current?.lines.push(line.replace(ESCAPED_MARKER, '$1'));
  }
  return cells.map(({ cell_type, lines }) => ({ cell_type, source: lines.join('\n') }));
}
