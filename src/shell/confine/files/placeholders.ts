import fs from 'node:fs';
import path from 'node:path';

const FOLDERS = ['.git', '.vscode', '.devcontainer'];
const FILES = ['.mcp.json', '.devcontainer.json'];

/** How many running commands, of any chat, need each placeholder. */
const held = new Map<string, number>();

/**
 * Linux can make only what exists read-only. So a sensitive name that is missing from the top of a workspace folder is
 * taken while a command runs, by an empty folder, which git does not see.
 */
export function holdPlaceholders(roots: string[]): { paths: string[]; release: () => void } {
  const names = (root: string) => [
    ...FOLDERS,
    ...FILES,
    ...(fs.existsSync(path.join(root, '.git/HEAD')) ? ['.git/hooks'] : []),
  ];
  const paths = roots.flatMap((root) => names(root).map((name) => path.join(root, name))).filter(take);
  for (const each of paths) held.set(each, (held.get(each) ?? 0) + 1);
  return { paths, release: () => paths.forEach(release) };
}

function take(place: string): boolean {
  try {
    fs.mkdirSync(place);
    return true;
  } catch {
    // An empty folder with a file's name was left by a crash. An empty .git would otherwise be open to `git init`.
    const name = path.basename(place);
    return (held.has(place) || FILES.includes(name) || name === '.git') && isEmptyFolder(place);
  }
}

function isEmptyFolder(place: string): boolean {
  try {
    return fs.lstatSync(place).isDirectory() && fs.readdirSync(place).length === 0;
  } catch {
    return false;
  }
}

function release(place: string): void {
  const others = (held.get(place) ?? 1) - 1;
  if (others > 0) return void held.set(place, others);
  held.delete(place);
  try {
    fs.rmdirSync(place);
  } catch {
    // The user has put something in it, or removed it.
  }
}
