import fs from 'node:fs/promises';
import nodePath from 'node:path';
import { overLimit } from '../base/text';
import type { PathUse } from '../policy/permissions/effect';
import { wasRespelt } from '../workspace/files/letter-case';
import { fileSize, unsavedText } from '../workspace/files/text-file';
import { confirmPath } from '../workspace/paths';
import type { Workspace } from '../workspace/workspace';

const UNDOABLE_BYTES = 100_000_000;

/** A file as it is at one moment: on disk, and in the editor if it has unsaved changes there. */
export interface Snapshot {
  bytes?: Uint8Array;
  mode?: number;
  /** It is a symbolic link, and `bytes` are its target. */
  link?: boolean;
  unsaved?: string;
  /** For a missing file: the outermost of its folders that is missing too. */
  missingFolder?: string;
}

export async function takeSnapshot(workspace: Workspace, path: PathUse): Promise<Snapshot> {
  if (await isLink(path)) return { bytes: await fs.readlink(path.real, 'buffer'), link: true };
  if (await wasRespelt(path)) return {};
  const size = await fileSize(path);
  const unsaved = unsavedText(workspace, path);
  if (size === undefined) return { unsaved, missingFolder: await outermostMissing(nodePath.dirname(path.real)) };
  if (size > UNDOABLE_BYTES) {
    throw new Error(`${path.shown} is ${overLimit(size, UNDOABLE_BYTES)}. A change to it could not be undone.`);
  }
  return { bytes: await fs.readFile(path.real), mode: (await fs.stat(path.real)).mode & 0o777, unsaved };
}

export async function restoreSnapshot(workspace: Workspace, path: PathUse, snapshot: Snapshot): Promise<void> {
  await confirmFolder(path);
  await workspace.saveUnsaved(path);
  await writeSnapshot(path, snapshot);
  if (snapshot.bytes && !snapshot.link) await workspace.reload(path, snapshot.unsaved);
}

/** Restores the file on disk alone. It never writes through a link. */
export async function writeSnapshot(path: PathUse, { bytes, mode, link, missingFolder }: Snapshot): Promise<void> {
  await confirmFolder(path);
  if (bytes) {
    await fs.mkdir(nodePath.dirname(path.real), { recursive: true });
    if (link || (await isLink(path))) await fs.rm(path.real, { force: true });
    if (link) return fs.symlink(Buffer.from(bytes), path.real);
    const present = await fs.stat(path.real).catch(() => undefined);
    // The mode comes first, since a command may have made the file read-only.
    if (present && mode !== undefined && mode !== (present.mode & 0o777)) await fs.chmod(path.real, mode | 0o200);
    await fs.writeFile(path.real, bytes, { mode });
    const written = await fs.stat(path.real);
    if (mode !== undefined && mode !== (written.mode & 0o777)) await fs.chmod(path.real, mode);
    return;
  }
  await fs.rm(path.real, { force: true });
  // Only folders that are empty again go: removing any other fails.
  let folder = nodePath.dirname(path.real);
  while (missingFolder && folder.startsWith(missingFolder)) {
    await fs.rmdir(folder).catch(() => undefined);
    folder = nodePath.dirname(folder);
  }
}

async function isLink({ real }: PathUse): Promise<boolean> {
  return (await fs.lstat(real).catch(() => undefined))?.isSymbolicLink() === true;
}

function confirmFolder(path: PathUse): Promise<void> {
  const folder = nodePath.dirname(path.real);
  return confirmPath({ ...path, named: folder, real: folder });
}

async function outermostMissing(folder: string): Promise<string | undefined> {
  if (folder === nodePath.dirname(folder) || (await fs.stat(folder).catch(() => undefined))) return undefined;
  return (await outermostMissing(nodePath.dirname(folder))) ?? folder;
}
