import fs from 'node:fs';
import path from 'node:path';

const NAMES = ['.git', '.vscode', '.devcontainer', '.devcontainer.json', '.mcp.json'];

/** How many running commands, of any chat, need each placeholder. */
const held = new Map<string, number>();
process.once('exit', () => [...held.keys()].forEach(remove));

/**
 * Linux can make only what exists read-only. So a sensitive name that is missing from the top of a workspace folder is
 * taken while a command runs, by an empty folder, which git does not see.
 */
export function holdPlaceholders(roots: string[]): { paths: string[]; release: () => void } {
  const names = (root: string) => [...NAMES, ...(fs.existsSync(path.join(root, '.git/HEAD')) ? ['.git/hooks'] : [])];
  const paths = roots.flatMap((root) => names(root).map((name) => path.join(root, name))).filter(take);
  for (const each of paths) held.set(each, (held.get(each) ?? 0) + 1);
  return { paths, release: () => paths.forEach(release) };
}

/** A placeholder is dated 1970, which tells one that is there already, even from before a crash, from the user's own. */
function take(place: string): boolean {
  try {
    const stats = fs.lstatSync(place, { throwIfNoEntry: false });
    if (stats) return stats.isDirectory() && stats.mtimeMs === 0 && fs.readdirSync(place).length === 0;
    fs.mkdirSync(place);
    fs.utimesSync(place, 0, 0);
    return true;
  } catch {
    // The folder is read-only. If a command changes that, what it creates is still set aside afterwards.
    return false;
  }
}

function release(place: string): void {
  const others = (held.get(place) ?? 1) - 1;
  if (others > 0) held.set(place, others);
  else remove(place);
}

function remove(place: string): void {
  held.delete(place);
  try {
    fs.rmdirSync(place);
  } catch {
    // The user has put something in it, or removed it.
  }
}
