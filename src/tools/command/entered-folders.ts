import fs from 'node:fs/promises';
import path from 'node:path';
import type { ParsedCommand, PathUse } from '../../policy/permissions/effect';
import { relativeWithin, resolvePath } from '../../workspace/paths';
import type { Root } from '../../workspace/workspace';

const MOST_FOLDERS = 16;

/** For each `cd` of a line, by its index, the folders that it may lead to. It stops at one that cannot be followed. */
export async function enteredFolders(
  roots: Root[],
  { command, parsed, cwd }: { command: string; parsed: ParsedCommand; cwd: PathUse },
): Promise<Map<number, PathUse[]>> {
  const entered = new Map<number, PathUse[]>();
  const { commands, piped = [], opaque } = parsed;
  if (opaque) return entered;
  // Otherwise the shell can go on after a `cd` that failed or never ran.
  const isOneChain = !/[;\n]|\|\|/.test(command);
  let places = [cwd.real];
  for (const [index, [name = '', ...args]] of commands.entries()) {
    if (/^(pushd|popd)$/.test(name)) break;
    if (name !== 'cd') continue;
    const [target] = args;
    if (!target || args.length > 1 || !isPlainTarget(target) || places.length > MOST_FOLDERS) break;
    const found = await Promise.all(places.map((place) => existingFolder(roots, path.resolve(place, target))));
    const folders = found.filter((folder) => folder !== undefined);
    // An earlier command may yet make a missing one, as a link to anywhere.
    if (folders.length < found.length) break;
    entered.set(index, folders);
    const isInPipeline = piped.includes(index) || piped.includes(index + 1);
    places = [...new Set([...(isOneChain && !isInPipeline ? [] : places), ...folders.map(({ named }) => named)])];
  }
  return entered;
}

/** Not an option or a place in the shell's history, not looked up in CDPATH, and not `..` after what may be a link. */
function isPlainTarget(target: string): boolean {
  const isSearched = !!process.env.CDPATH && !path.isAbsolute(target) && !/^\.\.?([\\/]|$)/.test(target);
  return !/^[-+]/.test(target) && !isSearched && !/[\\/]\.\.([\\/]|$)/.test(target.replace(/^(\.\.?[\\/])+/, ''));
}

/** Nothing outside the workspace is looked at. */
async function existingFolder(roots: Root[], named: string): Promise<PathUse | undefined> {
  const within = (folder: string) => relativeWithin(folder, named) !== undefined;
  if (!roots.some((root) => within(root.path) || within(root.real))) return undefined;
  try {
    const folder = await resolvePath(roots, named);
    return (await fs.stat(folder.real)).isDirectory() ? folder : undefined;
  } catch {
    return undefined;
  }
}
