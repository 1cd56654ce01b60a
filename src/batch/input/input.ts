import fs from 'node:fs/promises';
import nodePath from 'node:path';
import { count, overLimit } from '../../base/text';
import { isDeniedPath } from '../../policy/permissions/decide';
import type { PathUse } from '../../policy/permissions/effect';
import type { Policy } from '../../policy/policy';
import { attachablePath } from '../../workspace/attachments';
import { fileSize } from '../../workspace/files/text-file';
import { findFiles } from '../../workspace/search/find';
import type { Workspace } from '../../workspace/workspace';
import { LIMITS } from '../limits';
import type { TableContent } from './table';

export interface InputFile {
  path: PathUse;
  bytes: number;
}

export type Input = { title: string; output: string } & (
  | { kind: 'table'; path: PathUse; content: TableContent }
  /** `denied` are the files in the chosen folders that the policy protects. */
  | { kind: 'files'; files: InputFile[]; denied: string[] }
);

const TABLE = /\.(csv|tsv|tab|jsonl|ndjson)$/i;
const WORKBOOK = /\.xls[xm]$/i;
const OTHER_WORKBOOK = /\.(xlsb?|ods|numbers)$/i;
/** A workbook under another name: a ZIP archive, or Excel's older container. */
const WORKBOOK_STARTS = ['504b0304', 'd0cf11e0'];

const notXlsx = ({ shown }: PathUse) =>
  new Error(`${shown} is a workbook, but not an .xlsx file. Save it as one, and run the batch on that.`);

/** One table file gives its rows. Anything else is a set of files, in which a folder stands for the files in it. */
export async function readInput(workspace: Workspace, policy: Policy, given: string[]): Promise<Input> {
  const tooMany = new Error(`A batch takes at most ${count(LIMITS.files, 'file')}. Choose fewer.`);
  if (given.length > LIMITS.files) throw tooMany;
  const files = new Map<string, InputFile>();
  const denied: string[] = [];
  const add = async (path: PathUse) => {
    const bytes = await fileSize(path);
    if (bytes === undefined) throw new Error(`${path.shown} does not exist.`);
    files.set(path.real, { path, bytes });
  };
  const chosen = await Promise.all(given.map((input) => attachablePath(workspace, policy, input)));
  for (const path of chosen) {
    if (!(await fs.stat(path.real).catch(() => undefined))?.isDirectory()) {
      await add(path);
      continue;
    }
    const inside = await filesIn(workspace, policy, path, denied);
    if (files.size + inside.length > LIMITS.files) throw tooMany;
    for (const name of inside) await add(await attachablePath(workspace, policy, name));
  }

  const [first] = chosen;
  if (!first || files.size === 0) throw new Error('There are no files to run a batch on.');
  const only = chosen.length === 1 ? files.get(first.real) : undefined;
  const { dir, name, ext, base } = nodePath.parse(first.named);
  if (only && OTHER_WORKBOOK.test(base)) throw notXlsx(first);
  if (only && (TABLE.test(base) || WORKBOOK.test(base))) {
    const isWorkbook = WORKBOOK.test(base);
    const limit = isWorkbook ? LIMITS.workbookBytes : LIMITS.tableBytes;
    if (only.bytes > limit)
      throw new Error(`${first.shown} is ${overLimit(only.bytes, limit)}. Split it into several files.`);
    const output = nodePath.join(dir, `${name}.results${isWorkbook ? '.xlsx' : ext}`);
    const content = await (isWorkbook ? fs.readFile(first.real) : tableText(workspace, first));
    return { kind: 'table', title: base, output, path: first, content };
  }
  // The report of a folder lies beside it, unless that would be outside the workspace.
  const isRoot = workspace.roots().some(({ real }) => real === first.real);
  const ownName = only ? name : base;
  const stem = chosen.length > 1 ? 'files' : ownName;
  const output = nodePath.join(isRoot ? first.named : dir, `${stem}.results.md`);
  const title = chosen.length > 1 ? `${base} and ${chosen.length - 1} more` : base;
  return { kind: 'files', title, output, files: [...files.values()], denied };
}

async function filesIn(workspace: Workspace, policy: Policy, folder: PathUse, denied: string[]): Promise<string[]> {
  const isInside = (name: string) => folder.shown === '.' || name.startsWith(`${folder.shown}/`);
  const isDenied = (path: PathUse) => {
    if (!isDeniedPath(path, policy)) return false;
    if (isInside(path.shown)) denied.push(path.shown);
    return true;
  };
  const all = await findFiles(workspace, { signal: new AbortController().signal, isDenied }, Infinity);
  const inside = all.filter(isInside);
  if (inside.length === 0)
    throw new Error(`${folder.shown} has no files, or they are ignored, protected or outside the workspace.`);
  return inside.sort(new Intl.Collator('en', { numeric: true }).compare);
}

async function tableText(workspace: Workspace, path: PathUse): Promise<string> {
  const unsaved = workspace.unsavedFiles().find(({ real }) => real === path.real);
  if (unsaved) return unsaved.text();
  const content = await fs.readFile(path.real);
  if (WORKBOOK_STARTS.includes(content.toString('hex', 0, 4))) throw notXlsx(path);
  return decodeText(workspace, path, content, 'Save it as CSV (UTF-8).');
}

/** Refuses text that the editor's encoding garbles, which would be paid for and come back as wrong answers. */
export async function decodeText(
  workspace: Workspace,
  path: PathUse,
  bytes: Buffer,
  ifBinary: string,
): Promise<string> {
  const text = await workspace.decode(bytes, path).catch((cause: unknown) => {
    throw new Error(`${path.shown} is not text. ${ifBinary}`, { cause });
  });
  if (text.includes('\uFFFD') && !bytes.includes('\uFFFD')) {
    const line = text.slice(0, text.indexOf('\uFFFD')).split('\n').length;
    throw new Error(
      `Line ${line} of ${path.shown} is not valid in the encoding that VS Code uses for it. ` +
        'Save it as UTF-8, or open it and choose "Reopen with Encoding".',
    );
  }
  return text;
}
