import fs from 'node:fs';
import path from 'node:path';
import { count } from '../../base/text';
import { isMissing } from '../../workspace/paths';
import { isIgnored, outerIgnoreFiles, parseRules, readIgnoreFile, type IgnoreRules } from './ignore-rules';
import { isUnchanged, Pace, stampOf, type Stamp } from './stamp';

const MOST_ENTRIES = 300_000;

export class TooManyFiles extends Error {
  constructor() {
    super(`The workspace has over ${count(MOST_ENTRIES, 'file')} that no .gitignore names.`);
  }
}

/** A file or a symbolic link. It is the same object for as long as it stays in the list. */
export interface ListedFile {
  path: string;
  /** Whether it came into being since the last listing. If not, it was left out then, or there was no listing. */
  isNew: boolean;
  /** The outermost of its folders that came into being with it. */
  newFolder?: string;
}

interface Folder extends ListedFile {
  entries: Map<string, Folder | ListedFile | 'left out'>;
  stamp?: Stamp;
  ignoreText: string;
  rules?: IgnoreRules;
}

/** What is covered. `key` changes whenever the other two may have. */
export interface Coverage {
  key: string;
  roots: string[];
  isDenied(real: string): boolean;
}

interface Walk {
  coverage: Coverage;
  pace: Pace;
  entries: number;
  files: ListedFile[];
  /** Files that are in the list no more: they are gone, or they are left out from now on. */
  removed: { file: ListedFile; gone: boolean }[];
}

const newFolder = (file: ListedFile): Folder => ({ ...file, entries: new Map(), ignoreText: '' });

/** The workspace's files that are neither ignored nor denied. A folder is read again only if it has changed. */
export class FileList {
  readonly #roots = new Map<string, { folder: Folder; key?: string }>();

  async update(coverage: Coverage): Promise<Pick<Walk, 'files' | 'removed'>> {
    const walk: Walk = { coverage, pace: new Pace(), entries: 0, files: [], removed: [] };
    for (const [real, { folder }] of this.#roots) {
      if (coverage.roots.includes(real)) continue;
      remove(walk, folder, false);
      this.#roots.delete(real);
    }
    for (const real of new Set(coverage.roots)) {
      const known = this.#roots.get(real);
      const folder = known?.folder ?? newFolder({ path: real, isNew: false });
      const outer = outerIgnoreFiles(real);
      const key = JSON.stringify([coverage.key, outer]);
      this.#roots.set(real, { folder, key });
      const rules = outer.map((file) => parseRules(file.folder, file.text));
      await visit(walk, folder, rules, key !== known?.key);
    }
    return walk;
  }
}

async function visit(walk: Walk, folder: Folder, outer: IgnoreRules[], outerChanged: boolean): Promise<void> {
  if (walk.pace.isDue) await walk.pace.rest();
  const stats = lstatIfPossible(folder.path);
  const changed = !stats || !isUnchanged(folder.stamp, stats);
  const mayHaveRules = changed || folder.entries.has('.gitignore');
  const ignoreText = mayHaveRules ? readIgnoreFile(path.join(folder.path, '.gitignore')) : '';
  const rulesChanged = outerChanged || ignoreText !== folder.ignoreText;
  if (ignoreText !== folder.ignoreText) folder.rules = parseRules(folder.path, ignoreText);
  folder.ignoreText = ignoreText;
  const rules = folder.rules ? [folder.rules, ...outer] : outer;
  if (changed || rulesChanged) {
    const stamp = stats && stampOf(stats);
    if (await readFolder(walk, folder, rules, rulesChanged)) folder.stamp = stamp;
  }
  walk.entries += folder.entries.size;
  if (walk.entries > MOST_ENTRIES) throw new TooManyFiles();
  for (const entry of folder.entries.values()) {
    if (entry === 'left out') continue;
    if ('entries' in entry) await visit(walk, entry, rules, rulesChanged);
    else walk.files.push(entry);
  }
}

/** False if it cannot be read, which does not mean that its files are gone. */
async function readFolder(walk: Walk, folder: Folder, rules: IgnoreRules[], rulesChanged: boolean): Promise<boolean> {
  let listing: fs.Dirent[] = [];
  try {
    listing = fs.readdirSync(folder.path, { withFileTypes: true });
  } catch (error) {
    if (!isMissing(error)) return false;
  }
  const { coverage } = walk;
  const isFirstLook = !folder.stamp;
  const earlier = folder.entries;
  folder.entries = new Map();
  for (const item of listing) {
    if (walk.pace.isDue) await walk.pace.rest();
    const isFolder = item.isDirectory();
    if (!isFolder && !item.isFile() && !item.isSymbolicLink()) continue;
    const real = path.join(folder.path, item.name);
    const old = earlier.get(item.name);
    const same = typeof old === 'object' && 'entries' in old === isFolder ? old : undefined;
    if (same) earlier.delete(item.name);
    // A workspace folder inside another is listed by itself.
    const isLeftOut = () =>
      isIgnored(rules, real, isFolder) || (isFolder ? coverage.roots.includes(real) : coverage.isDenied(real));
    if ((rulesChanged || !same) && isLeftOut()) {
      if (same) remove(walk, same, false);
      folder.entries.set(item.name, 'left out');
      continue;
    }
    const isNew = isFirstLook ? folder.isNew : old !== 'left out';
    const outermost = (isFirstLook ? folder.newFolder : undefined) ?? (isFolder ? real : undefined);
    const file = { path: real, isNew, newFolder: isNew ? outermost : undefined };
    folder.entries.set(item.name, same ?? (isFolder ? newFolder(file) : file));
  }
  for (const old of earlier.values()) if (old !== 'left out') remove(walk, old, true);
  return true;
}

function remove(walk: Walk, entry: Folder | ListedFile, gone: boolean): void {
  if (!('entries' in entry)) walk.removed.push({ file: entry, gone });
  else for (const inner of entry.entries.values()) if (inner !== 'left out') remove(walk, inner, gone);
}

function lstatIfPossible(file: string): fs.Stats | undefined {
  try {
    return fs.lstatSync(file);
  } catch {
    return undefined;
  }
}
