import nodePath from 'node:path';
import { absolutePath } from '../paths';
import { findFiles } from '../search/find';
import type { Workspace } from '../workspace';
import { INSTALLED, type Catalog } from './catalog';
import { unused, type InstructionFile } from './file';
import { Reader, statOf } from './reader';
import { INSTRUCTION_NAMES, PROJECT_RULES } from './rules';

const MOST_FILES = 10_000;

/** The catalog's files, and those that a turn does not look for: in every subfolder, and above the workspace. */
export async function survey(workspace: Workspace, catalog: Catalog, signal: AbortSignal): Promise<InstructionFile[]> {
  const folders = await subfolders(workspace, signal);
  const nested = await Promise.all(folders.map((folder) => catalog.inSubfolder(folder)));
  const known = [...catalog.files, ...nested.flat()];
  const outside = await above(workspace);
  return [...known, ...outside.filter((file) => known.every(({ path }) => path.named !== file.path.named))];
}

async function subfolders(workspace: Workspace, signal: AbortSignal): Promise<string[]> {
  const roots = workspace.roots();
  if (roots.length === 0) return [];
  const names = [...INSTRUCTION_NAMES, ...PROJECT_RULES.map(({ folder }) => `${folder}/**`)];
  // An ignored file, such as CLAUDE.local.md, loads like any other.
  const query = { glob: `**/{${names.join(',')}}`, includeIgnored: true, isDenied: () => false, signal };
  const folders = (await findFiles(workspace, query, MOST_FILES))
    .filter((shown) => !shown.split('/').some((part) => INSTALLED.includes(part)))
    .map(
      (shown) =>
        /^(.*?)(^|\/)(\.claude\/CLAUDE\.md$|\.(claude|cursor)\/rules\/|\.github\/(instructions\/|copilot-)|[^/]*$)/.exec(
          shown,
        )?.[1] ?? '',
    )
    .filter(Boolean)
    .map((shown) => absolutePath(roots, shown));
  return [...new Set(folders)].filter((folder) => roots.every(({ path }) => path !== folder)).sort();
}

/** Claude Code loads these, so a user may expect them. They are named, and never opened. */
async function above(workspace: Workspace): Promise<InstructionFile[]> {
  const folders = new Set<string>();
  for (const { path } of workspace.roots()) {
    for (let folder = nodePath.dirname(path); !folders.has(folder); folder = nodePath.dirname(folder))
      folders.add(folder);
  }
  const found = [...folders].flatMap((folder) => {
    const reader = new Reader(workspace, { folder, personal: false }, () => true);
    return INSTRUCTION_NAMES.map(async (name) => {
      const stats = await statOf(reader.at(name));
      const file = stats?.isFile() && { ...reader.describe('instructions', reader.at(name)), bytes: stats.size };
      return file ? unused(file, 'it lies above the workspace') : [];
    });
  });
  return (await Promise.all(found)).flat();
}
