import fs from 'node:fs/promises';
import nodePath from 'node:path';
import { shorten } from '../conversation/text';
import type { PathUse } from '../policy/effect';
import { locate, resolvePath } from './paths';
import { decodeFile, fileSize, hashText, unsavedText, withLf } from './text-file';
import type { Workspace } from './workspace';

const NAMES = ['AGENTS.md', 'CLAUDE.md'];
const QUOTED_CHARS = 40_000;
const LARGEST_BYTES = 1_000_000;

export interface Instructions {
  path: string;
  text: string;
  hash: string;
}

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
  if (!place || parts.includes('node_modules')) return [];
  const folders = parts.map((_, depth) => nodePath.join(place.root.path, ...parts.slice(0, depth + 1)));
  return (await Promise.all(folders.map((folder) => inFolder(workspace, folder, isDenied)))).flat();
}

async function inFolder(workspace: Workspace, folder: string, isDenied: IsDenied): Promise<Instructions[]> {
  for (const name of NAMES) {
    const named = nodePath.join(folder, name);
    if (!(await fs.stat(named).catch(() => undefined))?.isFile()) continue;
    const path = await resolvePath(workspace.roots(), named);
    // A link could otherwise have any file on the machine sent without a question.
    if (!path.inside || isDenied(path)) continue;
    const text = await read(workspace, path).catch(() => 'This file could not be read as text of at most 1 MB.');
    const rest = text.length > QUOTED_CHARS ? '\n[Cut short. Use read_file for the rest.]' : '';
    if (text.trim()) return [{ path: path.shown, text: shorten(text, QUOTED_CHARS) + rest, hash: hashText(text) }];
  }
  return [];
}

async function read(workspace: Workspace, path: PathUse): Promise<string> {
  if (((await fileSize(path)) ?? 0) > LARGEST_BYTES) throw new Error('too large');
  return unsavedText(workspace, path) ?? withLf(await decodeFile(workspace, path, await fs.readFile(path.real)));
}
