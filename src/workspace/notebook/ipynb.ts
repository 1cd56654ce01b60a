import * as z from 'zod';
import { parseJson } from '../../base/json-file';

/** Jupyter stores a text whole or as a list of its lines. */
export const storedText = z.union([z.string(), z.array(z.string()).transform((lines) => lines.join(''))]);

const cell = z.looseObject({
  cell_type: z.enum(['code', 'markdown', 'raw']),
  source: storedText.transform((text) => text.replace(/\r\n?/g, '\n')),
  outputs: z.array(z.unknown()).optional().catch(undefined),
});

const notebook = z.looseObject({ cells: z.array(cell), nbformat_minor: z.number().catch(0) });

export type Cell = z.output<typeof cell>;
export type Notebook = z.output<typeof notebook>;

export const isNotebook = (name: string): boolean => /\.ipynb$/i.test(name);

/** Undefined for a text that is no notebook, such as one with conflict markers. That is then treated as plain text. */
export function parseNotebook(json: string): Notebook | undefined {
  return notebook.safeParse(parseJson(json.replace(/^\uFEFF/, ''))).data;
}

export const toStoredLines = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];
