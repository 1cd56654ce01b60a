import fs from 'node:fs/promises';
import * as z from 'zod';
import { advising, ToolError } from '../../base/errors';
import { byteSize, count, head, tail, overLimit } from '../../base/text';
import type { PathUse } from '../../policy/permissions/effect';
import {
  bytesFromLine,
  decodeFile,
  EDITABLE_BYTES,
  fileSize,
  hashText,
  unsavedText,
  withLf,
} from '../../workspace/files/text-file';
import { mediaKind } from '../../workspace/media/media';
import { textOfCell } from '../../workspace/notebook/cell-text';
import { isNotebook, notebookFault, parseNotebook } from '../../workspace/notebook/ipynb';
import { confirmPath, resolvePath } from '../../workspace/paths';
import type { Workspace } from '../../workspace/workspace';
import { CAPS } from '../caps';
import { refuseDenied } from '../denial';
import { pathInput } from '../inputs';
import { invalidInput } from '../read-input';
import { defineTool, type CallContext, type Tool, type ToolOutput } from '../tool';
import { withOutputs } from './notebook-outputs';
import { readMedia } from './read-media';
import { seenAfter } from './seen';

interface Range {
  start: number;
  end: number;
  column: number;
}

/** Lines of a file from the range's start on. `total` is unknown for a file that was not read whole. */
interface Excerpt {
  lines: string[];
  total?: number;
}

export function readFile(workspace: Workspace): Tool {
  return defineTool({
    name: 'read_file',
    description:
      'Reads a text file or notebook, unsaved changes included, or an image or PDF. ' +
      'Each line comes after its number and a tab, which are not part of the file.',
    readOnly: true,
    scriptOutput: 'the text itself, whole, with LF line breaks and no numbers. Over 5 MB it gets an error.',
    input: z.object({
      path: pathInput,
      start_line: z.int32().min(1).optional(),
      end_line: z.int32().min(1).optional().describe('Inclusive'),
      start_column: z.int32().min(1).optional().describe('To continue a very long line'),
    }),
    async prepare(input, context) {
      const range = { start: input.start_line ?? 1, end: input.end_line ?? Infinity, column: input.start_column ?? 1 };
      if (range.end < range.start) throw invalidInput('end_line comes before start_line.');
      const path = await resolvePath(workspace.roots(), input.path);
      return {
        effect: { kind: 'read', paths: [path] },
        summary: `Read ${path.shown}`,
        async run() {
          refuseDenied(path, context);
          await confirmPath(path);
          if (context.forScript) return readForScript(workspace, path, range);
          return read(workspace, path, range, context);
        },
      };
    },
  });
}

async function readForScript(workspace: Workspace, path: PathUse, { start, end }: Range): Promise<ToolOutput> {
  let text = unsavedText(workspace, path);
  if (text === undefined) {
    const size = await fileSize(path);
    if (size === undefined) throw new Error(`${path.shown} does not exist.`);
    if (size > CAPS.scriptFileBytes) {
      throw advising(
        `${path.shown} is ${overLimit(size, CAPS.scriptFileBytes, 'a script')}.`,
        'Search it, or ask the user to upload it.',
      );
    }
    text = withLf(await decodeFile(workspace, path, await fs.readFile(path.real)));
  }
  const content =
    start === 1 && end === Infinity
      ? text
      : text
          .split(/(?<=\n)/)
          .slice(start - 1, end)
          .join('');
  return { content, meta: byteSize(Buffer.byteLength(content)), files: [{ path: path.shown }] };
}

async function read(workspace: Workspace, path: PathUse, range: Range, context: CallContext): Promise<ToolOutput> {
  const unsaved = unsavedText(workspace, path);
  if (unsaved !== undefined) return fromWhole(path, unsaved, range, context);
  const size = await fileSize(path);
  if (size === undefined) throw new Error(`${path.shown} does not exist.`);
  const media = mediaKind(path.real);
  if (media) return readMedia(path, size, media);
  const decode = async (bytes: Uint8Array) => withLf(await decodeFile(workspace, path, bytes));
  if (size <= (isNotebook(path.real) ? EDITABLE_BYTES : CAPS.wholeFileBytes))
    return fromWhole(path, await decode(await fs.readFile(path.real)), range, context);

  // No encoding takes over four bytes a unit, so the answer is full before these bytes run out.
  const length = 4 * (range.column + CAPS.readChars + CAPS.readLines);
  if (length > CAPS.wholeFileBytes)
    throw new ToolError(
      'start_column is too far into so large a file. Use a command.',
      'The line is too long to read.',
    );
  const bytes = await bytesFromLine(path, range.start, length, context.signal);
  if (bytes.length === 0) throw new Error(`${path.shown} (${byteSize(size)}) ends before line ${range.start}.`);
  const { content, meta } = present({ lines: splitLines(await decode(bytes)) }, range);
  return { content, meta, files: [{ path: path.shown }] };
}

function splitLines(text: string): string[] {
  return text === '' ? [] : text.replace(/\n$/, '').split('\n');
}

function fromWhole(path: PathUse, text: string, range: Range, context: CallContext): ToolOutput {
  if (!isNotebook(path.real) || !text.trim()) return fromText(path, text, range, context);
  const notebook = parseNotebook(text);
  if (!notebook) {
    const plain = fromText(path, text, range, context);
    return {
      ...plain,
      content: `${plain.content}\n[Shown as text, since it is not a valid notebook. ${notebookFault(text)}]`,
    };
  }
  const output = fromText(path, notebook.cells.map(textOfCell).join(''), range, context);
  const keep = (cut: string) => context.cutOutputs.keep(cut, { files: [{ path: path.shown }] });
  return { ...output, content: withOutputs(notebook, output.content, keep) };
}

function fromText(path: PathUse, text: string, range: Range, context: CallContext) {
  const lines = splitLines(text);
  if (range.start > Math.max(lines.length, 1))
    throw new Error(`${path.shown} has only ${count(lines.length, 'line')}.`);
  const [{ start }, total] = [range, lines.length];
  const { content, meta, last } = present({ lines: lines.slice(start - 1), total }, range);
  const hash = seenAfter(context.seenHash(path.shown), hashText(text), { start, last: last ?? 0, total });
  const warning = content.includes('\uFFFD')
    ? '\n[\uFFFD may stand for bytes in another encoding than the "files.encoding" setting names.]'
    : '';
  return { content: content + warning, meta, files: [{ path: path.shown, hash }] };
}

/** `last` is the last line shown, if every line is shown in full. */
function present({ lines, total }: Excerpt, { start, end, column }: Range) {
  const [opening] = lines;
  if (opening === undefined) return { content: '[The file is empty.]', meta: 'empty', last: 0 };
  if (column > opening.length + 1) throw new Error(`Line ${start} has only ${count(opening.length, 'character')}.`);
  const first = tail(opening, opening.length - column + 1);
  if (first.length > CAPS.readChars) {
    const part = head(first, CAPS.readChars);
    const next = opening.length - first.length + part.length + 1;
    const note = `[Line ${start} goes on. Continue with start_line=${start}, start_column=${next}.]`;
    return { content: `${start}\t${part}\n${note}`, meta: `part of line ${start}` };
  }

  const wanted = Math.min(lines.length, end - start + 1);
  const shown = [`${start}\t${first}`];
  let room = CAPS.readChars - first.length;
  for (const line of lines.slice(1, Math.min(wanted, CAPS.readLines))) {
    room -= line.length;
    if (room < 0) break;
    shown.push(`${start + shown.length}\t${line}`);
  }
  const last = start + shown.length - 1;
  const whole = start === 1 && column === 1 && last === total;
  if (shown.length < wanted)
    shown.push(`[Lines ${start}-${last} of ${total ?? 'a very large file'}. Continue with start_line=${last + 1}.]`);
  const meta = whole ? count(last, 'line') : `lines ${start}–${last}`;
  return { content: shown.join('\n'), meta, last: column === 1 ? last : undefined };
}
