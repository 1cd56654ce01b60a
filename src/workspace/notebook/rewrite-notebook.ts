import { randomUUID } from 'node:crypto';
import { diffArrays } from 'diff';
import { findNodeAtLocation, parseTree, type Node } from 'jsonc-parser';
import type { Rewrite } from '../files/rewrite-file';
import { withLf } from '../files/text-file';
import { cellsOfText, textOfCell, type CellSource } from './cell-text';
import { parseNotebook, toStoredLines } from './ipynb';

const EMPTY = `${JSON.stringify({ cells: [], metadata: {}, nbformat: 4, nbformat_minor: 5 }, null, 1)}\n`;

/** Lets a rewrite work on a notebook's cells as text. If it gives a whole notebook in JSON, that is taken as it is. */
export function throughCells(rewrite: Rewrite): Rewrite {
  return (json) => {
    const stored = json?.trim() ? json : EMPTY;
    const notebook = parseNotebook(stored);
    if (!notebook) return rewrite(json);
    const before = notebook.cells.map(textOfCell).join('');
    const after = withLf(rewrite(json === undefined ? undefined : before));
    if (after === before) return stored;
    if (parseNotebook(after)) return after;
    const cells = cellsOfText(after);
    const origins = originsOf(notebook.cells, cells);
    return withCells(stored, (nodes, print) =>
      cells.map((cell, index) => {
        const origin = origins[index] ?? -1;
        const node = nodes[origin];
        if (!node) return print(newCell(cell, notebook.nbformat_minor), 2);
        const source = findNodeAtLocation(node, ['source']);
        if (!source || notebook.cells[origin]?.source === cell.source) return stored.slice(node.offset, end(node));
        const lines = print(toStoredLines(cell.source), 3);
        return stored.slice(node.offset, source.offset) + lines + stored.slice(end(source), end(node));
      }),
    );
  };
}

const end = (node: Node) => node.offset + node.length;

function newCell({ cell_type, source }: CellSource, minorVersion: number) {
  const isCode = cell_type === 'code';
  return {
    cell_type,
    ...(isCode && { execution_count: null }),
    ...(minorVersion >= 5 && { id: randomUUID().slice(0, 8) }),
    metadata: {},
    ...(isCode && { outputs: [] }),
    source: toStoredLines(source),
  };
}

/** Replaces the list of cells within the text. Printing all of it anew would change numbers such as 1.0 in outputs. */
function withCells(json: string, make: (old: Node[], print: (value: unknown, depth: number) => string) => string[]) {
  const tree = parseTree(json);
  const list = tree && findNodeAtLocation(tree, ['cells']);
  if (!list) throw new Error('The notebook has no list of cells.');
  const indent = /\n([ \t]+)"/.exec(json)?.[1] ?? '';
  const lineAt = (depth: number) => indent && `\n${indent.repeat(depth)}`;
  const cells = make(list.children ?? [], (value, depth) =>
    JSON.stringify(value, null, indent).replaceAll('\n', lineAt(depth)),
  );
  const printed = `[${cells.map((cell) => lineAt(2) + cell).join(',')}${lineAt(1)}]`;
  return json.slice(0, list.offset) + printed + json.slice(end(list));
}

/** For each cell, the old one whose id, metadata and outputs it keeps: the same one, or the one it was edited from. */
function originsOf(old: CellSource[], cells: CellSource[]): (number | undefined)[] {
  const [before, after] = [old.map(textOfCell), cells.map(textOfCell)];
  const origins: (number | undefined)[] = [];
  const stretches: { removed: number[]; added: number[] }[] = [{ removed: [], added: [] }];
  let [from, to] = [0, 0];
  for (const part of diffArrays(before, after)) {
    if (!part.added && !part.removed) stretches.push({ removed: [], added: [] });
    for (let left = part.count; left > 0; left--) {
      if (part.removed) stretches.at(-1)?.removed.push(from++);
      else if (part.added) stretches.at(-1)?.added.push(to++);
      else origins[to++] = from++;
    }
  }
  const free = new Set(stretches.flatMap(({ removed }) => removed));
  const pair = (index: number, origin: number | undefined) => {
    if (origin !== undefined && origins[index] === undefined && free.delete(origin)) origins[index] = origin;
  };
  for (const index of stretches.flatMap(({ added }) => added))
    pair(
      index,
      [...free].find((origin) => before[origin] === after[index]),
    );
  for (const { removed, added } of stretches) {
    const pairs = added.flatMap((index) =>
      removed
        .filter((origin) => old[origin]?.cell_type === cells[index]?.cell_type)
        .map((origin) => ({ index, origin, shared: sharedEnds(before[origin] ?? '', after[index] ?? '') })),
    );
    for (const { index, origin } of pairs.sort((a, b) => b.shared - a.shared)) pair(index, origin);
  }
  return origins;
}

/** How many characters two texts have in common at their beginning and at their end. */
function sharedEnds(a: string, b: string): number {
  const most = Math.min(a.length, b.length);
  let [first, last] = [0, 0];
  while (first < most && a[first] === b[first]) first++;
  while (first + last < most && a.at(-1 - last) === b.at(-1 - last)) last++;
  return first + last;
}
