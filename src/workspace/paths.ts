import { readdirSync, readlinkSync, realpathSync } from 'node:fs';
import fs from 'node:fs/promises';
import os from 'node:os';
import nodePath, { type PlatformPath } from 'node:path';
import { advising, errorCode, ToolError } from '../base/errors';
import type { PathUse } from '../policy/permissions/effect';
import { asStored } from './stored-name';
import type { Root } from './workspace';

/** Folders may share a name, and a workspace file may give them any name at all. */
export function toRoots(folders: readonly { name: string; path: string }[]): Root[] {
  const taken = new Set<string>();
  return folders.map((folder) => {
    const base = folder.name.replace(/[\\/:]+|^(\.*|~)$/g, '-');
    let name = base;
    for (let copy = 2; taken.has(name); copy++) name = `${base}-${copy}`;
    taken.add(name);
    return { name, path: folder.path, real: realOrSame(folder.path) };
  });
}

export function realOrSame(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return path;
  }
}

type Link = Pick<PathUse, 'named' | 'real'>;

/** Kept for one turn of the event loop, so that calls which start together share a look. */
const seenLinks = new Map<string, Link[]>();

/**
 * The symbolic links where `.env` and the editor's own files live. A rule on such a name has to cover what the link
 * leads to. Looking further would mean a walk of the whole workspace for every call.
 */
export function linksOf(roots: Root[]): Link[] {
  return roots.flatMap(({ real }) => {
    if (seenLinks.size === 0) setImmediate(() => seenLinks.clear());
    const links = seenLinks.get(real) ?? [real, nodePath.join(real, '.vscode')].flatMap(linksIn);
    seenLinks.set(real, links);
    return links;
  });
}

function linksIn(folder: string): Link[] {
  try {
    return readdirSync(folder, { withFileTypes: true })
      .filter((entry) => entry.isSymbolicLink())
      .map(({ name }) => nodePath.join(folder, name))
      .map((named) => ({ named, real: realOrSame(nodePath.resolve(realOrSame(folder), readlinkSync(named))) }));
  } catch {
    return [];
  }
}

export function aliasesOf(links: Link[], real: string): Pick<PathUse, 'aliases'> {
  const through = links.filter((link) => `${real}${nodePath.sep}`.startsWith(link.real + nodePath.sep));
  return through.length > 0 ? { aliases: through.map((link) => link.named + real.slice(link.real.length)) } : {};
}

/** The way from a folder to a path in it, with forward slashes. */
export function relativeWithin(folder: string, target: string, path: PlatformPath = nodePath): string | undefined {
  const relative = path.relative(folder, target);
  const leaves = relative === '..' || relative.startsWith(`..${path.sep}`) || path.isAbsolute(relative);
  return leaves ? undefined : relative.replaceAll(path.sep, '/');
}

/** Roots may nest; a file belongs to the innermost. */
export function locate(roots: Root[], real: string, path: PlatformPath = nodePath) {
  let found: { root: Root; relative: string } | undefined;
  for (const root of roots) {
    const relative = relativeWithin(root.real, real, path);
    if (relative !== undefined && (!found || relative.length < found.relative.length)) found = { root, relative };
  }
  return found;
}

export function shownPath(roots: Root[], root: Root, relative: string): string {
  if (roots.length === 1) return relative || '.';
  return relative ? `${root.name}/${relative}` : root.name;
}

export function describePath(
  roots: Root[],
  named: string,
  real: string,
  path: PlatformPath = nodePath,
  links = linksOf(roots),
): PathUse {
  const found = locate(roots, real, path);
  const shown = found ? shownPath(roots, found.root, found.relative) : real.replaceAll(path.sep, '/');
  return { shown, named, real, inside: found !== undefined, ...aliasesOf(links, real) };
}

export function absolutePath(roots: Root[], input: string, path: PlatformPath = nodePath): string {
  if (input.includes('\0')) throw new Error('A path cannot contain a NUL character.');
  const [first, ...rest] = input
    .replaceAll(path.sep, '/')
    .replace(/^(\.\/)+/, '')
    .split('/');
  if (first === '~') return path.join(os.homedir(), ...rest);
  if (path.isAbsolute(input)) {
    const absolute = path.resolve(input);
    // Merely looking such a path up makes Windows sign in to the host that it names. The real path of a folder on a
    // mapped drive names its share, which is in use already.
    const share = path.sep === '\\' && absolute.startsWith('\\\\');
    const folders = roots.flatMap((root) => [root.path, path.parse(root.real).root]);
    if (share && folders.every((folder) => relativeWithin(folder, absolute, path) === undefined))
      throw new Error(`${input} is a network or device path outside the workspace.`);
    return absolute;
  }
  const [only] = roots;
  if (!only) throw advising(`No folder is open, so ${input} has no meaning.`, 'Give an absolute path.');
  if (roots.length === 1) return path.join(only.path, input);
  const root = roots.find(({ name }) => name === first);
  if (root) return path.join(root.path, ...rest);
  const names = roots.map(({ name }) => name).join(', ');
  throw new ToolError(
    `This workspace has several folders, so begin ${input} with one of their names: ${names}.`,
    `${input} does not say which of the workspace's folders it is in: ${names}.`,
  );
}

/** A name that is missing stands for the one that looks the same, unless the path is to be taken `exactly`. */
export async function resolvePath(roots: Root[], input: string, { exactly = false } = {}): Promise<PathUse> {
  const typed = absolutePath(roots, input);
  const links = linksOf(roots);
  const real = await fs.realpath(typed).catch(() => undefined);
  const named = real !== undefined || exactly ? typed : await asStored(typed);
  return describePath(roots, named, real ?? (await realPath(named)), nodePath, links);
}

/** A link can be redirected while an approval waits, and the approval was for where it led then. */
export async function confirmPath(path: PathUse): Promise<void> {
  if ((await realPath(path.named)) !== path.real)
    throw advising(`The path to ${path.shown} now leads somewhere else, so nothing was done.`, 'Make the call again.');
}

export function isMissing(error: unknown): boolean {
  const code = errorCode(error);
  return code === 'ENOENT' || code === 'ENOTDIR';
}

/** Also resolves a path that does not exist yet, since writing through a dangling link creates its target. */
async function realPath(path: string, links = 0): Promise<string> {
  try {
    return await fs.realpath(path);
  } catch (error) {
    if (!isMissing(error)) throw error;
  }
  if (nodePath.dirname(path) === path) return path;
  if (links > 40) throw new Error(`${path} is part of a loop of symbolic links.`);
  const parent = await realPath(nodePath.dirname(path), links);
  const self = nodePath.join(parent, nodePath.basename(path));
  const target = await fs.readlink(self).catch(() => undefined);
  return target === undefined ? self : realPath(nodePath.resolve(parent, target), links + 1);
}
