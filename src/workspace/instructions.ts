import fs from 'node:fs/promises';
import nodePath from 'node:path';
import { shorten } from '../base/text';
import type { PathUse } from '../policy/permissions/effect';
import { decodeFile, fileSize, hashText, unsavedText, withLf } from './files/text-file';
import { locate, resolvePath } from './paths';
import type { Workspace } from './workspace';

const NAMES = ['AGENTS.md', 'CLAUDE.md'];
const INSTALLED = ['node_modules', 'site-packages'];
const QUOTED_CHARS = 40_000;
const LARGEST_BYTES = 1_000_000;

export interface Instructions {
  path: string;
  text: string;
  hash: string;
}

const lookups = new Map<string, Promise<PathUse[]>>();
const quotes = new Map<string, Promise<Instructions>>();

type IsDenied = (path: PathUse) => boolean;

export async function rootInstructions(workspace: Workspace, isDenied: IsDenied): Promise<Instructions[]> {
  return (await Promise.all(workspace.roots().map((root) => inFolder(workspace, root.path, isDenied)))).flat();
}

/** The instruction files between a root and a file, outermost first, less the root's own and installed packages'. */
export async function nestedInstructions(
  workspace: Workspace,
  file: PathUse,
  isDenied: IsDenied,
): Promise<Instructions[]> {
  const place = locate(workspace.roots(), file.real);
  const parts = place?.relative.split('/').slice(0, -1) ?? [];
  if (!place || parts.some((part) => INSTALLED.includes(part))) return [];
  const folders = parts.map((_, depth) => nodePath.join(place.root.path, ...parts.slice(0, depth + 1)));
  return (await Promise.all(folders.map((folder) => inFolder(workspace, folder, isDenied)))).flat();
}

async function inFolder(workspace: Workspace, folder: string, isDenied: IsDenied): Promise<Instructions[]> {
  for (const path of await shared(lookups, folder, () => candidates(workspace, folder))) {
    // A link could otherwise have any file on the machine sent without a question.
    if (!path.inside || isDenied(path)) continue;
    const found = await shared(quotes, path.real, () => quote(workspace, path));
    if (found.text.trim()) return [found];
  }
  return [];
}

/** Hundreds of reads at once ask about the same few folders. Only work under way is shared, so nothing goes stale. */
function shared<T>(underWay: Map<string, Promise<T>>, key: string, work: () => Promise<T>): Promise<T> {
  const result = underWay.get(key) ?? work().finally(() => underWay.delete(key));
  underWay.set(key, result);
  return result;
}

async function candidates(workspace: Workspace, folder: string): Promise<PathUse[]> {
  const found = NAMES.map(async (name) => {
    const named = nodePath.join(folder, name);
    const stats = await fs.stat(named).catch(() => undefined);
    return stats?.isFile() ? [await resolvePath(workspace.roots(), named)] : [];
  });
  return (await Promise.all(found)).flat();
}

async function quote(workspace: Workspace, path: PathUse): Promise<Instructions> {
  const text = await read(workspace, path).catch(() => 'This file could not be read as text of at most 1 MB.');
  const rest = text.length > QUOTED_CHARS ? '\n[Cut short. Use read_file for the rest.]' : '';
  const shown = shorten(text, QUOTED_CHARS) + rest;
  // The hash lets write_file replace the file, so it covers only what the model gets.
  return { path: path.shown, text: shown, hash: hashText(shown) };
}

async function read(workspace: Workspace, path: PathUse): Promise<string> {
  if (((await fileSize(path)) ?? 0) > LARGEST_BYTES) throw new Error('too large');
  return unsavedText(workspace, path) ?? withLf(await decodeFile(workspace, path, await fs.readFile(path.real)));
}
