import path from 'node:path';
import type { Snapshot } from '../snapshot';
import type { Watch, Write } from '../writers';
import { isSameVersion, type Difference, type Version } from './baseline';
import type { Copies } from './copies';

/** What a command did to one file. The content is read when it is needed, since there may be thousands. */
export interface CommandChange {
  real: string;
  before: () => Snapshot;
  after: () => Snapshot;
  /** Undoing it may take more than the command's work. */
  shared: boolean;
}

const hashOf = (version: Version | undefined) => (version ? version.content?.hash : null);

/**
 * Sorts out which of the differences are the commands' work. Each change stands alone, or is the two ends of a move.
 * `notKept` are files that changed, and of which there is no copy.
 */
export function attribute({ differences, writes }: Pick<Watch, 'differences' | 'writes'>, copies: Copies) {
  const read = (version: Version | undefined, missingFolder?: string): Snapshot =>
    version?.content
      ? { bytes: copies.read(version.content), ...(version.link ? { link: true } : { mode: version.mode }) }
      : { missingFolder };
  const own = [...differences.values()].filter(
    (difference) => !isSameVersion(difference.before, difference.after) && !isExplained(difference, writes),
  );
  const isKept = ({ before, after }: Difference) => hashOf(before) !== undefined && hashOf(after) !== undefined;

  const kept = own.filter(isKept);
  // `sed -i.bak` moves a file aside and writes another in its place. That is no move, but the old one has a copy.
  const copied = new Set(kept.map(({ before }) => before?.stamp.ino));

  const changes = pairMoves(kept).map((ends) =>
    ends.map((difference): CommandChange => {
      const { real, before, after, newFolder, movedHere } = difference;
      const others = writes.get(real) ?? [];
      // If the command came last, undo goes back to what the others left.
      const theirs = wereFirst(before, others) ? others.at(-1)?.bytes : undefined;
      const mayBeOnlyCopy = movedHere === true && ends.length === 1 && !(after && copied.has(after.stamp.ino));
      return {
        real,
        before: () => (theirs ? { bytes: theirs, mode: before?.mode } : read(before, newFolder)),
        after: () => read(after),
        shared: difference.shared || mayBeOnlyCopy || (others.length > 0 && !theirs) || isInWrittenFolder(real, writes),
      };
    }),
  );
  return { changes, notKept: own.filter((difference) => !isKept(difference)).map(({ real }) => real) };
}

/** Whether each of these writes found the file as it had been, or as another of them left it. */
function wereFirst(before: Version | undefined, writes: Write[]): boolean {
  const known = new Set([hashOf(before), ...writes.map(({ left }) => left)]);
  return writes.every(({ found }) => found === undefined || known.has(found));
}

function isExplained({ real, before, after }: Difference, all: Watch['writes']): boolean {
  const writes = all.get(real) ?? [];
  return wereFirst(before, writes) && writes.some(({ left }) => left === hashOf(after));
}

/** The user can move or delete a whole folder in the explorer. */
function isInWrittenFolder(real: string, writes: Watch['writes']): boolean {
  const folder = path.dirname(real);
  return folder !== real && (writes.has(folder) || isInWrittenFolder(folder, writes));
}

/** A move leaves the same file, or at least the same content, under another name. */
function pairMoves<Each extends Difference>(differences: Each[]): Each[][] {
  const sources = new Map<unknown, Each[]>();
  for (const difference of differences) {
    const { before, after } = difference;
    if (!before || after) continue;
    for (const key of [before.stamp.ino, hashOf(before)]) {
      if (!sources.has(key)) sources.set(key, []);
      sources.get(key)?.push(difference);
    }
  }
  const moved = new Set<Each>();
  const take = (key: unknown) => {
    const candidates = sources.get(key) ?? [];
    let source = candidates.pop();
    while (source && moved.has(source)) source = candidates.pop();
    return source;
  };
  const groups = differences.map((difference) => {
    const { after, movedHere } = difference;
    // A new file is often given the number of one that has just been deleted.
    const sameFile = after && movedHere ? take(after.stamp.ino) : undefined;
    const source = sameFile ?? (after?.content?.length ? take(hashOf(after)) : undefined);
    if (!source) return [difference];
    moved.add(source);
    return [source, difference];
  });
  return groups.filter(([first, second]) => first && (second ?? !moved.has(first)));
}
