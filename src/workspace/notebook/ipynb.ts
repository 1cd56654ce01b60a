import * as z from 'zod';
import { errorText } from '../../base/errors';
import { parseJson } from '../../base/json-file';
import { oneLine } from '../../base/text';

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

/** Why `parseNotebook` does not take this text. */
export function notebookFault(json: string): string {
  try {
    const [issue] = notebook.safeParse(JSON.parse(json.replace(/^\uFEFF/, ''))).error?.issues ?? [];
    return oneLine([issue?.path.join('.'), issue?.message].filter(Boolean).join(': '), 200);
  } catch (error) {
    return oneLine(errorText(error), 200);
  }
}

export const toStoredLines = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];
