import nodePath from 'node:path';
import { errorText } from '../base/errors';
import { count } from '../base/text';
import type { FileChange } from '../log/changes';
import type { EntryOf } from '../log/entry';
import { withoutUrls } from '../log/redact';
import type { PathUse } from '../policy/permissions/effect';
import { locate } from '../workspace/paths';
import { loadSnapshot, type UndoParts } from './record';
import { restoreSnapshot, takeSnapshot, writeSnapshot, type Snapshot } from './snapshot';
import { hashOf, Writers } from './writers';

const NAMED_IN_NOTE = 100;

export const pathOf = ({ path, real }: Pick<FileChange, 'path' | 'real'>): PathUse => ({
  shown: path,
  named: real,
  real,
  inside: true,
});

/** Those of `all` that are chosen, or that a move joins to one that is. */
export function withWholeMoves(all: readonly FileChange[], isChosen: (file: FileChange) => boolean): FileChange[] {
  const moves = new Set(all.filter(isChosen).map(({ move }) => move));
  return all.filter((file) => isChosen(file) || (file.move !== undefined && moves.has(file.move)));
}

/** The files in which undoing could discard something that this chat did not write, with the other ends of their moves. */
export async function changedSince({ workspace }: UndoParts, files: readonly FileChange[]): Promise<FileChange[]> {
  const changed = new Set<FileChange>();
  for (const file of files) {
    const now = await takeSnapshot(workspace, pathOf(file)).catch(() => undefined);
    // A command may have put a folder where it deleted a file.
    const isSame = now
      ? hashOf(now.bytes) === file.after
      : files.some(({ real }) => real.startsWith(file.real + nodePath.sep));
    if (!isSame || file.touched || (now?.unsaved !== undefined && !file.typedIn)) changed.add(file);
  }
  return withWholeMoves(files, (file) => changed.has(file));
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
  const agreed = new Set(discard);
  let holdsOnlyCopy = false;
  for (const step of inOrder(files)) {
    try {
      if (holdsOnlyCopy && step.every(isCreated))
        throw new Error('It was kept, since it may be the only copy of a moved file.');
      if (step.some((file) => hasLeftWorkspace(parts, file)))
        throw new Error('Its folder is no longer part of this workspace.');
      if ((await changedSince(parts, step)).some((file) => !agreed.has(file)))
        throw new Error('It has just been changed.');
      await undoTogether(parts, step);
      undone.push(...step);
    } catch (error) {
      holdsOnlyCopy ||= step.length === 1 && step[0]?.status === 'deleted';
      failures.push(...step.map(({ path }) => `${path}: ${errorText(error)}`));
    }
  }
  const names = undone.slice(0, NAMED_IN_NOTE).map(({ path }) => path);
  if (undone.length > names.length) names.push(`and ${count(undone.length - names.length, 'more file')}`);
  const note = withoutUrls(
    `[Outrider] The user undid your changes to: ${names.join(', ')}. Read them again before you edit. ` +
      'Whatever else shell commands did, such as to ignored files or to git, still stands.',
  );
  const entry: EntryOf<'undo'> = { type: 'undo', from, files: undone.map(({ real }) => real), note };
  return { entry: undone.length > 0 ? entry : undefined, failures };
}

const isCreated = ({ status }: FileChange) => status === 'created';

function foldersAbove(real: string): string[] {
  const folder = nodePath.dirname(real);
  return folder === real ? [] : [folder, ...foldersAbove(folder)];
}

/**
 * The new files that stand where a deleted one has to go: in a folder of its name, in the place of its folder, or under
 * its name in other letter case, which Windows and macOS take for the same.
 */
function inTheWay(files: readonly FileChange[]): FileChange[] {
  const older = files.filter((file) => !isCreated(file)).map(({ real }) => real.toLowerCase());
  const [names, folders] = [new Set(older), new Set(older.flatMap(foldersAbove))];
  return files.filter(isCreated).filter((file) => {
    const real = file.real.toLowerCase();
    return folders.has(real) || [real, ...foldersAbove(real)].some((name) => names.has(name));
  });
}

/** A path in the workspace is shown without its folder. */
function hasLeftWorkspace({ workspace }: UndoParts, { path, real }: FileChange): boolean {
  return !nodePath.isAbsolute(path) && !locate(workspace.roots(), real);
}

/**
 * Each step is one file, or all the ends of a move. New files go last, newest first: a folder made for one is then
 * empty, and a moved file is back before its copy goes. Only those that are in the way go first.
 */
function inOrder(files: readonly FileChange[]): FileChange[][] {
  const created = files.filter(isCreated).reverse();
  const steps = new Map<FileChange | number, FileChange[]>();
  for (const file of new Set([...inTheWay(files).reverse(), ...files.filter((each) => !isCreated(each)), ...created])) {
    const key = file.move ?? file;
    steps.set(key, [...(steps.get(key) ?? []), file]);
  }
  return [...steps.values()];
}

/** If one of the files cannot be put back, the others are made again as they were. */
async function undoTogether({ workspace, folder }: UndoParts, files: FileChange[]): Promise<void> {
  const writers = Writers.of(workspace);
  const done: { path: PathUse; was: Snapshot }[] = [];
  const loaded = await Promise.all(files.map(async (file) => ({ file, snapshot: await loadSnapshot(folder, file) })));
  try {
    for (const { file, snapshot } of loaded) {
      const path = pathOf(file);
      const was = await takeSnapshot(workspace, path).catch(() => undefined);
      const write = writers.beginWrite(file.real, was?.bytes);
      // Typing that never took in the command's change stays in the editor as it is.
      const restore =
        file.typedIn && was?.unsaved !== undefined
          ? writeSnapshot(path, snapshot)
          : restoreSnapshot(workspace, path, snapshot);
      await restore.finally(() => writers.endWrite(write, snapshot));
      if (was) done.unshift({ path, was });
    }
  } catch (error) {
    for (const { path, was } of done) await restoreSnapshot(workspace, path, was);
    throw error;
  }
}
