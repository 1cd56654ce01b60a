import { sha256 } from '../base/hash';
import type { FileChange } from '../log/changes';
import type { Log } from '../log/log';
import type { PathUse } from '../policy/permissions/effect';
import type { ChatFolder } from '../store/chat-folder';
import { fileDiff } from '../workspace/files/line-diff';
import { withLf } from '../workspace/files/text-file';
import { readableText } from '../workspace/notebook/cell-text';
import type { Workspace } from '../workspace/workspace';
import { takeSnapshot, type Snapshot } from './snapshot';
import { hashOf, Writers } from './writers';

export interface UndoParts {
  workspace: Workspace;
  folder: ChatFolder;
  log: Log;
}

/**
 * Keeps the files as they are before an edit. What it returns records what the edit made of them, and takes the text
 * that the edit started from, if it read one.
 */
export async function trackChange(parts: UndoParts, paths: readonly PathUse[]) {
  const { workspace, log } = parts;
  const writers = Writers.of(workspace);
  const kept = await Promise.all(paths.map(async (path) => ({ path, before: await takeSnapshot(workspace, path) })));
  for (const { path, before } of kept) logBefore(parts, path, before);
  const files = kept.map((file) => ({ ...file, write: writers.beginWrite(file.path.real, file.before.bytes) }));

  return async (startedFrom?: string): Promise<void> => {
    for (const { path, before, write } of files) {
      const now = await takeSnapshot(workspace, path).catch(() => undefined);
      writers.endWrite(write, now);
      const first = log.changes.between(log.changes.turnStart).find(({ real }) => real === path.real);
      if (!now) continue;
      const overtaken =
        startedFrom !== undefined && startedFrom !== (await textOf(workspace, path, before).catch(() => undefined));
      await logAfter(parts, path, { first: first ?? before, now, shared: write.overlapped === true || overtaken });
    }
  };
}

export function logBefore({ folder, log }: UndoParts, path: PathUse, snapshot: Snapshot, how?: { byCommand: true }) {
  const { bytes, unsaved, ...rest } = snapshot;
  const before = {
    ...rest,
    bytes: bytes ? folder.putBlob(bytes) : null,
    unsaved: unsaved === undefined ? undefined : folder.putBlob(Buffer.from(unsaved)),
  };
  log.append({ type: 'change', path: path.shown, real: path.real, before, ...how });
}

/** Lines are counted from `first`: the turn's earlier changes to the file, or else the file before this change. */
export async function logAfter(
  { workspace, folder, log }: UndoParts,
  path: PathUse,
  outcome: { first: FileChange | Snapshot; now: Snapshot; shared: boolean; typedIn?: boolean },
): Promise<void> {
  const { first, now, shared, typedIn } = outcome;
  const lineCounts = async () => {
    const start = 'before' in first ? await loadSnapshot(folder, first) : first;
    const texts = await Promise.all([textOf(workspace, path, start), textOf(workspace, path, now)]);
    return fileDiff(path.shown, readableText(path.real, texts[0]), readableText(path.real, texts[1]));
  };
  // A binary file has no lines to count.
  const { added, removed } = await lineCounts().catch(() => ({ added: 0, removed: 0 }));
  log.append({
    type: 'changed',
    real: path.real,
    after: hashOf(now.bytes),
    mode: now.mode,
    unsaved: now.unsaved === undefined ? undefined : sha256(Buffer.from(now.unsaved)),
    added,
    removed,
    ...(shared && { shared }),
    ...(typedIn && { typedIn }),
  });
}

/** The file as it was before these changes. */
export async function loadSnapshot(folder: ChatFolder, { before }: FileChange): Promise<Snapshot> {
  const { bytes, unsaved, ...rest } = before;
  return {
    ...rest,
    bytes: bytes === null ? undefined : await folder.getBlob(bytes),
    unsaved: unsaved === undefined ? undefined : Buffer.from(await folder.getBlob(unsaved)).toString(),
  };
}

async function textOf(workspace: Workspace, path: PathUse, { bytes, unsaved }: Snapshot): Promise<string> {
  return unsaved ?? (bytes ? withLf(await workspace.decode(bytes, path)) : '');
}
