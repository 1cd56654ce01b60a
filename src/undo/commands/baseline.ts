import fs from 'node:fs';
import { sha256 } from '../../base/hash';
import { isMissing } from '../../workspace/paths';
import { Copies, type Copy } from './copies';
import { FileList, type Coverage, type ListedFile } from './file-list';
import { isSameStamp, isUnchanged, Pace, stampOf, type Stamp } from './stamp';
import { StampThreads } from './stamp-threads';

export const LARGEST_FILE = 20_000_000;
export const MOST_BYTES = 1_000_000_000;
/** File times come from a clock that lags by up to one tick of the system. */
const TICK_MS = 20;
/** Another kind of file may have taken this one's place since it was looked at. */
const PLAIN_FILE_ONLY = fs.constants.O_RDONLY | fs.constants.O_NOFOLLOW | fs.constants.O_NONBLOCK;

/** A file at one moment. A symbolic link's content is its target. */
export interface Version {
  stamp: Stamp;
  mode: number;
  link: boolean;
  /** Missing if the file is too large or cannot be read. */
  content?: Copy & { hash: string };
}

/** A side is missing where there was no file. */
export interface Difference {
  real: string;
  before?: Version;
  after?: Version;
  newFolder?: string;
  /** It is new here, but the file itself is older: it was moved here. */
  movedHere?: boolean;
}

/** A copy of the workspace's files as they last were. It only reads files, so it runs nothing that a repository sets up. */
export class Baseline {
  readonly copies = new Copies();
  readonly #list = new FileList();
  readonly #threads = new StampThreads();
  readonly #versions = new Map<ListedFile, Version>();
  #keptBytes = 0;
  #updatedAt = 0;

  /** Whether the copies of past versions take more room than it is worth to keep the present ones. */
  get isWasteful(): boolean {
    return this.copies.size - this.#keptBytes > MOST_BYTES;
  }

  /** Catches up with the disk, and returns what has changed there. One update must end before the next begins. */
  async update(coverage: Coverage): Promise<Difference[]> {
    const began = Date.now();
    const { files, removed } = await this.#list.update(coverage);
    const differences: Difference[] = [];
    for (const { file, gone } of removed) {
      const before = this.#replace(file, undefined);
      if (before && gone) differences.push({ real: file.path, before });
    }
    const suspects = await this.#threads.mayHaveChanged(files, (file) => this.#versions.get(file)?.stamp);
    const pace = new Pace();
    let looked = 0;
    for (const file of suspects) {
      if (looked++ % 16 === 0 && pace.isDue) await pace.rest();
      const difference = this.#look(file);
      if (difference) differences.push(difference);
    }
    this.#updatedAt = began;
    return differences;
  }

  #look(file: ListedFile): Difference | undefined {
    const before = this.#versions.get(file);
    let stats: fs.Stats;
    try {
      stats = fs.lstatSync(file.path);
    } catch (error) {
      if (!before || !isMissing(error)) return undefined;
      file.isNew = true;
      return { real: file.path, before: this.#replace(file, undefined) };
    }
    if (isUnchanged(before?.stamp, stats)) return undefined;
    const after: Version = { stamp: stampOf(stats), mode: stats.mode & 0o777, link: stats.isSymbolicLink() };
    after.content = this.#keep(file.path, stats, before?.content);
    this.#replace(file, after);
    if (before) {
      const same = before.content && after.content ? isSameVersion(before, after) : isSameStamp(before.stamp, stats);
      return same ? undefined : { real: file.path, before, after };
    }
    const movedHere = stats.birthtimeMs > 0 && stats.birthtimeMs < this.#updatedAt - TICK_MS;
    return file.isNew ? { real: file.path, after, newFolder: file.newFolder, movedHere } : undefined;
  }

  #keep(file: string, stats: fs.Stats, earlier: Version['content']): Version['content'] {
    const room = MOST_BYTES - this.#keptBytes + (earlier?.length ?? 0);
    if (stats.size > Math.min(LARGEST_FILE, room)) return undefined;
    try {
      const bytes = stats.isSymbolicLink() ? fs.readlinkSync(file, 'buffer') : readPlainFile(file);
      const hash = sha256(bytes);
      return hash === earlier?.hash ? earlier : { ...this.copies.add(bytes), hash };
    } catch {
      // If a command then changes this file, the user is told that it cannot be undone.
      return undefined;
    }
  }

  #replace(file: ListedFile, version: Version | undefined): Version | undefined {
    const earlier = this.#versions.get(file);
    this.#keptBytes += (version?.content?.length ?? 0) - (earlier?.content?.length ?? 0);
    if (version) this.#versions.set(file, version);
    else this.#versions.delete(file);
    return earlier;
  }
}

export const isSameVersion = (a: Version | undefined, b: Version | undefined): boolean =>
  a === b || (!!a?.content && a.content.hash === b?.content?.hash && a.mode === b.mode && a.link === b.link);

function readPlainFile(file: string): Buffer {
  const descriptor = fs.openSync(file, PLAIN_FILE_ONLY);
  try {
    return fs.readFileSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}
