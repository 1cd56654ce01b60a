import { createReadStream } from 'node:fs';
import fs from 'node:fs/promises';
import { advising } from '../../base/errors';
import { sha256 } from '../../base/hash';
import { overLimit } from '../../base/text';
import type { PathUse } from '../../policy/permissions/effect';
import { isMissing } from '../paths';
import type { Workspace } from '../workspace';

/** VS Code keeps larger documents from extensions. */
export const EDITABLE_BYTES = 50_000_000;

/** The editor takes CRLF, CR and LF alike for a line break. */
export function withLf(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}

export function hashText(text: string): string {
  return sha256(text).slice(0, 32);
}

export function unsavedText(workspace: Workspace, path: PathUse): string | undefined {
  const file = workspace.unsavedFiles().find(({ real }) => real === path.real);
  return file && withLf(file.text());
}

/** Undefined when there is no such file. Refuses pipes and devices, which a read would wait on for ever. */
export async function fileSize(path: PathUse): Promise<number | undefined> {
  const stats = await fs.stat(path.real).catch((error: unknown) => {
    if (!isMissing(error)) throw error;
  });
  if (!stats) return undefined;
  if (stats.isDirectory()) throw new Error(`${path.shown} is a folder, not a file.`);
  if (!stats.isFile()) throw new Error(`${path.shown} is not a regular file.`);
  return stats.size;
}

export async function decodeFile(workspace: Workspace, path: PathUse, bytes: Uint8Array): Promise<string> {
  try {
    return await workspace.decode(bytes, path);
  } catch (cause) {
    if (!/binary/i.test(String(cause))) throw cause;
    throw advising(`${path.shown} is a binary file.`, 'Inspect it with a command, such as file or xxd.', { cause });
  }
}

export interface EditableFile {
  /** What the user sees, with LF line breaks. */
  text: string;
  unsaved: boolean;
  mixedLineBreaks: boolean;
}

/** Undefined when there is no such file. Refuses a file that saving would damage. */
export async function readEditable(workspace: Workspace, path: PathUse): Promise<EditableFile | undefined> {
  const size = await fileSize(path);
  if (size !== undefined && size > EDITABLE_BYTES)
    throw new Error(`${path.shown} is ${overLimit(size, EDITABLE_BYTES, 'edits')}.`);
  const stored = size === undefined ? undefined : await readLossless(workspace, path);
  const unsaved = unsavedText(workspace, path);
  if (unsaved !== undefined) return { text: unsaved, unsaved: true, mixedLineBreaks: false };
  if (stored === undefined) return undefined;
  const kinds = [/\r\n/, /\r(?!\n)/, /(?<!\r)\n/].filter((lineBreak) => lineBreak.test(stored));
  return { text: withLf(stored), unsaved: false, mixedLineBreaks: kinds.length > 1 };
}

async function readLossless(workspace: Workspace, path: PathUse): Promise<string> {
  const bytes = await fs.readFile(path.real);
  const text = await decodeFile(workspace, path, bytes);
  if (!text.includes('\uFFFD')) return text;
  // The file may really hold that character. Comparing from the end leaves a byte order mark out of it.
  const again = await workspace.encode(text, path);
  if (bytes.subarray(-again.length).equals(again)) return text;
  throw advising(
    `${path.shown} is not valid in the encoding that VS Code uses for it ("files.encoding"), so saving would destroy characters. Nothing was changed.`,
    `Ask the user to set "files.encoding" to the file's encoding.`,
  );
}

/** Up to `length` bytes from the start of a line on, in flat memory. Empty if the file has fewer lines. */
export async function bytesFromLine(path: PathUse, line: number, length: number, signal: AbortSignal) {
  const kept: Buffer[] = [];
  let [toSkip, size] = [line - 1, 0];
  for await (const chunk of createReadStream(path.real, { highWaterMark: 1 << 20, signal }) as AsyncIterable<Buffer>) {
    let from = 0;
    for (; toSkip > 0; toSkip--) {
      from = chunk.indexOf(10, from) + 1;
      if (from === 0) break;
    }
    if (toSkip > 0) continue;
    kept.push(chunk.subarray(from));
    size += chunk.length - from;
    if (size >= length) break;
  }
  return Buffer.concat(kept, Math.min(size, length));
}
