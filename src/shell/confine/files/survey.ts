import fs from 'node:fs';
import path from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { isSensitivePath } from '../../../policy/permissions/decide';
import type { PathUse } from '../../../policy/permissions/effect';
import { matchesPath, type PathRules } from '../../../policy/permissions/path-rules';
import { realOrSame } from '../../../workspace/paths';

/** What a folder holds that confinement must guard. */
export interface Found {
  /** The real paths of denied files and folders. */
  denied: string[];
  /** What can grant permissions or run code. `real` differs from `named` for a link. */
  sensitive: Pick<PathUse, 'named' | 'real'>[];
}

/** `guarded` lies in a folder that is sensitive as a whole. `git` is a repository's own data. */
type Kind = 'plain' | 'guarded' | 'git';

interface Folder {
  path: string;
  kind: Kind;
}

interface Listing extends Found {
  folders: Folder[];
  /** The folder's change time, if the listing can be trusted for as long as that stays the same. */
  changed?: number;
}

/** Packages are public, need their own certificates, and could not be replaced with a hidden file in them. */
const PACKAGES = new Set(['node_modules', 'site-packages']);
/** In a repository's own data, these name programs for git to run, or lead it to another configuration. */
const GIT_SENSITIVE = new Set(['hooks', 'config', 'config.worktree', 'commondir']);
const GIT_BULK = new Set(['objects', 'refs', 'logs', 'lfs', 'rr-cache', 'info', 'branches']);
const SLICE_MS = 8;

/**
 * Finds the denied and sensitive paths under a folder, ignored ones too. It runs before every command, so it keeps each
 * folder's listing, and reads again only those that have changed.
 */
export class Survey {
  #listings = new Map<string, Listing>();

  /** Without `deep`, only the folder's own entries and its repository are looked at. */
  constructor(
    private readonly root: string,
    private readonly rules: PathRules[],
    private readonly deep: boolean,
  ) {}

  async run(): Promise<Found> {
    const listings = new Map<string, Listing>();
    const folders: Folder[] = [{ path: this.root, kind: path.basename(this.root) === '.git' ? 'git' : 'plain' }];
    let pause = performance.now() + SLICE_MS;
    // The calls are synchronous, since ten thousand round trips to the thread pool take several times as long.
    for (let folder = folders.pop(); folder; folder = folders.pop()) {
      const listing = this.#current(folder);
      listings.set(folder.path, listing);
      for (const inner of listing.folders) folders.push(inner);
      if (performance.now() < pause) continue;
      await nextTurn();
      pause = performance.now() + SLICE_MS;
    }
    this.#listings = listings;
    const all = [...listings.values()];
    return { denied: all.flatMap(({ denied }) => denied), sensitive: all.flatMap(({ sensitive }) => sensitive) };
  }

  #current(folder: Folder): Listing {
    try {
      const changed = fs.lstatSync(folder.path).ctimeMs;
      const known = this.#listings.get(folder.path);
      if (known?.changed === changed) return known;
      // A second change within one tick of the file system's clock would not show.
      const settled = Date.now() - changed > (changed % 1000 === 0 ? 2000 : 50);
      return { ...this.#list(folder), changed: settled ? changed : undefined };
    } catch {
      // A command could make a folder readable again, so one that cannot be listed is hidden whole.
      return { denied: this.deep ? [folder.path] : [], sensitive: [], folders: [] };
    }
  }

  #list(folder: Folder): Listing {
    const listing: Listing = { denied: [], sensitive: [], folders: [] };
    for (const entry of fs.readdirSync(folder.path, { withFileTypes: true })) {
      const { name } = entry;
      const named = path.join(folder.path, name);
      const place = { named, real: entry.isSymbolicLink() ? realOrSame(named) : named };
      const enter = (kind: Kind) => entry.isDirectory() && listing.folders.push({ path: named, kind });
      if (folder.kind === 'git') {
        if (GIT_SENSITIVE.has(name)) listing.sensitive.push(place);
        else if (!GIT_BULK.has(name)) enter('git');
        continue;
      }
      const use = { shown: named.slice(this.root.length + 1), named, real: named, inside: true };
      if (this.rules.some((rules) => matchesPath(rules, use))) {
        // A Python environment is often named .env.
        if (!fs.existsSync(path.join(named, 'pyvenv.cfg'))) listing.denied.push(place.real);
      } else if (name === '.git' && entry.isDirectory()) {
        enter('git');
      } else {
        const sensitive = folder.kind === 'plain' && isSensitivePath(use);
        if (sensitive) listing.sensitive.push(place);
        if (this.deep && !PACKAGES.has(name)) enter(sensitive ? 'guarded' : folder.kind);
      }
    }
    return listing;
  }
}

const SURVEYS_KEPT = 64;
const surveys = new Map<string, Survey>();

/** Chats share what is known of a folder. */
export function survey(root: string, rules: PathRules[], deep: boolean): Promise<Found> {
  const key = JSON.stringify([root, rules, deep]);
  const known = surveys.get(key) ?? new Survey(root, rules, deep);
  if (surveys.size >= SURVEYS_KEPT) surveys.clear();
  surveys.set(key, known);
  return known.run();
}
