import fs from 'node:fs/promises';
import { advising } from '../../base/errors';
import type { PathUse } from '../../policy/permissions/effect';
import { confirmPath } from '../paths';
import type { Workspace } from '../workspace';
import { rangeEdits } from './line-diff';
import { fileSize, readEditable, withLf, type EditableFile } from './text-file';

/** Makes the new text from the present one, which is undefined for a missing file. Throws to refuse. */
export type Rewrite = (text: string | undefined) => string;

export interface FileChange {
  before: EditableFile | undefined;
  /** The text that was asked for, and the text once save actions such as formatting had run. */
  wanted: string;
  saved: string;
}

/** Every change to a file's text goes through here. */
export async function changeFile(
  workspace: Workspace,
  path: PathUse,
  rewrite: Rewrite,
  signal: AbortSignal,
): Promise<FileChange> {
  await confirmPath(path);
  const before = await readEditable(workspace, path);
  const text = rewrite(before?.text).toWellFormed();
  const wanted = withLf(text);
  signal.throwIfAborted();
  if (!before) {
    await workspace.create(path, text);
    return { before, wanted, saved: wanted };
  }
  if (wanted === before.text && !before.unsaved) return { before, wanted, saved: wanted };
  return { before, wanted, saved: await workspace.edit(path, before.text, rangeEdits(before.text, wanted)) };
}

/** Undo keeps files, so a folder or a link, which it could not bring back, is left to a command. */
export async function confirmPlainFile(path: PathUse): Promise<void> {
  await confirmPath(path);
  if ((await fileSize(path)) === undefined) throw new Error(`${path.shown} does not exist.`);
  if ((await fs.lstat(path.named)).isSymbolicLink())
    throw advising(`That is a symbolic link to ${path.shown}.`, 'Use a command.');
}
