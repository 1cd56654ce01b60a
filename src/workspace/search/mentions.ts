import fuzzysort from 'fuzzysort';
import type { PathUse } from '../../policy/permissions/effect';
import type { Workspace } from '../workspace';
import { findFiles } from './find';

const MOST_FILES = 200_000;
const OFFERED = 20;
/** Ranking is the slow part, and a short query matches nearly everything, so only the shortest matches are ranked. */
const RANKED = 500;

export interface Mentionable {
  kind: 'file' | 'folder' | 'problems';
  path: string;
}

/** Lists the workspace once, and returns a fuzzy search over its files and folders. */
export async function mentionSearch(
  workspace: Workspace,
  isDenied: (path: PathUse) => boolean,
): Promise<(query: string) => Mentionable[]> {
  const everything = { signal: new AbortController().signal, isDenied };
  const files = workspace.roots().length > 0 ? await findFiles(workspace, everything, MOST_FILES) : [];
  const folders = new Set<string>();
  for (const file of files) {
    for (let end = file.indexOf('/'); end !== -1; end = file.indexOf('/', end + 1)) folders.add(file.slice(0, end + 1));
  }
  const shallowFirst = [...files, ...folders].sort((a, b) => a.length - b.length);
  const all = ['problems', ...shallowFirst.filter((path) => path !== 'problems')];
  const describe = (path: string): Mentionable => {
    if (path === 'problems') return { path, kind: path };
    return { path, kind: path.endsWith('/') ? 'folder' : 'file' };
  };
  const lowered = all.map((path) => path.toLowerCase());
  return (query) => {
    const wanted = query.replaceAll('\\', '/').toLowerCase().slice(0, 200);
    if (!wanted) return all.slice(0, OFFERED).map(describe);
    const first = (matches: (path: string) => boolean) => {
      let room = RANKED;
      return all.filter((_, index) => room > 0 && matches(lowered[index] ?? '') && room--);
    };
    const candidates = new Set([
      ...first((path) => path.includes(wanted)),
      ...first((path) => hasInOrder(path, wanted)),
    ]);
    return fuzzysort
      .go(wanted, [...candidates], { limit: OFFERED, threshold: 0 })
      .map(({ target }) => describe(target));
  };
}

function hasInOrder(text: string, letters: string): boolean {
  let at = -1;
  for (const letter of letters) {
    if (letter === ' ') continue;
    at = text.indexOf(letter, at + 1);
    if (at === -1) return false;
  }
  return true;
}
