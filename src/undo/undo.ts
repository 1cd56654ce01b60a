import { errorText } from '../base/errors';
import { sha256 } from '../base/hash';
import type { FileChange } from '../log/changes';
import type { EntryOf } from '../log/entry';
import type { Log } from '../log/log';
import { withoutUrls } from '../log/redact';
import type { PathUse } from '../policy/permissions/effect';
import type { ChatFolder } from '../store/chat-folder';
import { differOnlyInCase } from '../workspace/files/letter-case';
import { fileDiff } from '../workspace/files/line-diff';
import { withLf } from '../workspace/files/text-file';
import type { Workspace } from '../workspace/workspace';
import { restoreSnapshot, takeSnapshot, type Snapshot } from './snapshot';

type Stored = EntryOf<'change'>['before'];

export interface UndoParts {
  workspace: Workspace;
  folder: ChatFolder;
  log: Log;
}

export const pathOf = ({ path, real }: Pick<FileChange, 'path' | 'real'>): PathUse => ({
  shown: path,
  named: real,
  real,
  inside: true,
});

/** Keeps the files as they are before an edit. What it returns records what the edit made of them. */
export async function trackChange(parts: UndoParts, paths: readonly PathUse[]): Promise<() => Promise<void>> {
  const { workspace, folder, log } = parts;
  const snapshots = await Promise.all(paths.map(async (path) => ({ path, ...(await takeSnapshot(workspace, path)) })));
  for (const { path, bytes, unsaved, ...rest } of snapshots) {
    const before: Stored = {
      ...rest,
      bytes: bytes ? folder.putBlob(bytes) : null,
      unsaved: unsaved === undefined ? undefined : folder.putBlob(Buffer.from(unsaved)),
    };
    log.append({ type: 'change', path: path.shown, real: path.real, before });
  }
  return async () => {
    for (const path of paths) {
      const now = await takeSnapshot(workspace, path).catch(() => undefined);
      const first = log.changes.between(log.changes.turnStart).find(({ real }) => real === path.real);
      if (!now || !first) continue;
      const texts = [textBefore(parts, first), textOf(workspace, path, now)] as const;
      // A binary file has no lines to count.
      const [before, after] = await Promise.all(texts).catch(() => ['', ''] as const);
      const { added, removed } = fileDiff(path.shown, before, after);
      const unsaved = now.unsaved === undefined ? undefined : sha256(Buffer.from(now.unsaved));
      log.append({
        type: 'changed',
        real: path.real,
        after: now.bytes ? sha256(now.bytes) : null,
        unsaved,
        added,
        removed,
      });
    }
  };
}

export async function textBefore({ workspace, folder }: UndoParts, file: FileChange): Promise<string> {
  return textOf(workspace, pathOf(file), await load(folder, file.before));
}

/** The files in which undoing would discard something that Outrider did not write. */
export async function changedSince({ workspace }: UndoParts, files: readonly FileChange[]): Promise<FileChange[]> {
  const changed = await Promise.all(
    files.map(async (file) => {
      const now = await takeSnapshot(workspace, pathOf(file)).catch(() => undefined);
      return !now || file.touched || now.unsaved !== undefined || (now.bytes ? sha256(now.bytes) : null) !== file.after;
    }),
  );
  return files.filter((_, index) => changed[index]);
}

/**
 * Puts the files back as they were before entry `from`, and returns the entry that says so, and what failed.
 * `discard` are the files whose later changes the user has agreed to lose.
 */
export async function undoFiles(
  parts: UndoParts,
  from: number,
  files: readonly FileChange[],
  discard: readonly FileChange[] = [],
) {
  const undone: FileChange[] = [];
  const failures: string[] = [];
  // New files go last, newest first: a folder made for one is then empty, and a moved file is back before its copy goes.
  const created = files.filter(({ status }) => status === 'created').reverse();
  const older = files.filter(({ status }) => status !== 'created');
  // On Windows and macOS, a new name that differs from an old one only in letter case has to make way for it.
  const twinOf = (file: FileChange) => older.find(({ real }) => differOnlyInCase(real, file.real));
  let holdsOnlyCopy = false;
  for (const file of new Set([...created.filter(twinOf), ...older, ...created])) {
    try {
      const twin = twinOf(file);
      // This throws, while the file is still there, if its earlier content is lost.
      if (twin) await load(parts.folder, twin.before);
      const snapshot = await load(parts.folder, file.before);
      if (holdsOnlyCopy && !snapshot.bytes)
        throw new Error('It was kept, since it may be the only copy of a moved file.');
      if (!discard.includes(file) && (await changedSince(parts, [file])).length > 0)
        throw new Error('It has just been changed.');
      await restoreSnapshot(parts.workspace, pathOf(file), snapshot);
      undone.push(file);
    } catch (error) {
      holdsOnlyCopy ||= file.status === 'deleted';
      failures.push(`${file.path}: ${errorText(error)}`);
    }
  }
  const names = undone.map(({ path }) => path).join(', ');
  const note = withoutUrls(
    `[Outrider] The user undid your changes to: ${names}. Read them again before you edit. What shell commands did was not undone.`,
  );
  const entry: EntryOf<'undo'> = { type: 'undo', from, files: undone.map(({ real }) => real), note };
  return { entry: undone.length > 0 ? entry : undefined, failures };
}

async function load(folder: ChatFolder, { bytes, unsaved, ...rest }: Stored): Promise<Snapshot> {
  return {
    ...rest,
    bytes: bytes === null ? undefined : await folder.getBlob(bytes),
    unsaved: unsaved === undefined ? undefined : Buffer.from(await folder.getBlob(unsaved)).toString(),
  };
}

async function textOf(workspace: Workspace, path: PathUse, { bytes, unsaved }: Snapshot): Promise<string> {
  return unsaved ?? (bytes ? withLf(await workspace.decode(bytes, path)) : '');
}
