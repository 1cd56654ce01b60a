import fuzzysort from 'fuzzysort';
import type { PathUse } from '../policy/effect';
import { findFiles } from './find';
import type { Workspace } from './workspace';

const MOST_FILES = 200_000;
const OFFERED = 20;

export interface Mentionable {
  kind: 'file' | 'folder' | 'problems';
  path: string;
}

/** Lists the workspace once, and returns a fuzzy search over its files and folders. */
export async function mentionSearch(
  workspace: Workspace,
  isDenied: (path: PathUse) => boolean,
): Promise<(query: string) => Mentionable[]> {
  const files = await findFiles(workspace, { signal: new AbortController().signal, isDenied }, MOST_FILES);
  const folders = new Set<string>();
  for (const file of files) {
    for (let end = file.indexOf('/'); end !== -1; end = file.indexOf('/', end + 1)) folders.add(file.slice(0, end + 1));
  }
  const shallowFirst = [...files, ...folders].sort((a, b) => a.length - b.length);
  const all = ['problems', ...shallowFirst.filter((path) => path !== 'problems')];
  const describe = (path: string): Mentionable => ({
    path,
    kind: path === 'problems' ? path : path.endsWith('/') ? 'folder' : 'file',
  });
  return (query) => {
    const wanted = query.replaceAll('\\', '/').slice(0, 200);
    return (
      wanted
        ? fuzzysort.go(wanted, all, { limit: OFFERED, threshold: 0 }).map(({ target }) => target)
        : all.slice(0, OFFERED)
    ).map(describe);
  };
}
