import * as z from 'zod';
import { count, head, tail } from '../../base/text';
import { CELL_RULE, textOfCell } from '../../workspace/notebook/cell-text';
import { storedText, type Notebook } from '../../workspace/notebook/ipynb';
import { CAPS } from '../caps';
import { cleanOutput } from '../command/output-capture';
import { imageResult, type ResultBlock } from '../image-result';

const IMAGE_TYPES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp'];
const TEXT_TYPES = ['text/plain', 'text/markdown', 'text/latex', 'text/html'];

const output = z
  .object({
    text: storedText.optional(),
    ename: z.string().optional(),
    evalue: z.string().optional(),
    traceback: z.array(z.string()).optional(),
    data: z.record(z.string(), storedText.optional().catch(undefined)).optional(),
  })
  .catch({});

/** One output as text, or as an image in base64. */
function describeOutput(stored: unknown): { text: string; image?: string } {
  const { text, ename, evalue = '', traceback = [], data = {} } = output.parse(stored);
  if (text !== undefined) return { text };
  if (ename !== undefined) return { text: [`${ename}: ${evalue}`, ...traceback].join('\n') };
  const first = (types: string[]) => types.map((type) => data[type]).find(Boolean);
  const image = first(IMAGE_TYPES);
  if (image) return { text: '', image };
  return { text: first(TEXT_TYPES) ?? `[An output of type ${Object.keys(data).join(', ') || 'unknown'}]` };
}

/** The outputs of each cell that has some, by the number of the cell's last line. */
function outputsByLine({ cells }: Notebook): Map<number, unknown[]> {
  const outputs = new Map<number, unknown[]>();
  let line = 0;
  for (const cell of cells) {
    line += textOfCell(cell).split('\n').length - 1;
    if (cell.outputs?.length) outputs.set(line, cell.outputs);
  }
  return outputs;
}

/**
 * Puts each cell's outputs after it, in the numbered lines of a notebook. The cells that were read share the room.
 * `keep` takes an output that has to be cut, and says how to get it.
 */
export function withOutputs(notebook: Notebook, numbered: string, keep: (text: string) => string): ResultBlock[] {
  const outputs = outputsByLine(notebook);
  const lines = numbered.split('\n').map((text) => ({ text, number: parseInt(text) }));
  const share = Math.floor(CAPS.notebookOutputChars / lines.filter(({ number }) => outputs.has(number)).length);
  const room = { images: CAPS.notebookImages as number, bytes: CAPS.imageBytes as number };
  const blocks: ResultBlock[] = [];
  let pending: string[] = [];
  const endText = () => {
    if (pending.length > 0) blocks.push({ type: 'text', text: pending.join('\n') });
    pending = [];
  };

  for (const { text, number } of lines) {
    pending.push(text);
    const described = outputs.get(number)?.map(describeOutput);
    if (!described) continue;
    const printed = cleanOutput(described.flatMap(({ text }) => text.trimEnd() || []).join('\n'));
    pending.push('[Output]', ...(printed ? [bothEnds(printed, share, keep)] : []));
    const advice = share < CAPS.notebookOutputChars ? ` Read start_line=${number}, end_line=${number} alone.` : '';
    for (const bytes of described.flatMap(({ image }) => (image ? [Buffer.from(image, 'base64')] : []))) {
      const fits = room.images > 0 && bytes.length <= room.bytes;
      const block = fits ? imageResult(bytes) : `This read has no room for it.${advice}`;
      if (typeof block === 'string') {
        pending.push(`[An image was left out. ${block}]`);
        continue;
      }
      room.images--;
      room.bytes -= bytes.length;
      endText();
      blocks.push(block);
    }
  }
  pending.push(`[A notebook. edit_file changes the numbered lines, and can add or remove cells. ${CELL_RULE}]`);
  endText();
  return blocks;
}

function bothEnds(text: string, length: number, keep: (text: string) => string): string {
  if (text.length <= length) return text;
  const half = Math.floor(length / 2);
  return `${head(text, half)}\n[${count(text.length - 2 * half, 'character')} left out. ${keep(text)}]\n${tail(text, half)}`;
}
