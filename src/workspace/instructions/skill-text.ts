import fs from 'node:fs/promises';
import nodePath from 'node:path';
import { describePath } from '../paths';
import type { Workspace } from '../workspace';
import { folderOf } from './catalog';
import { textFor, type InstructionFile } from './file';

const LISTED_FILES = 50;

/** Its text, and where its other files are. list_files cannot show those of a skill in the home folder. */
export async function skillText(workspace: Workspace, file: InstructionFile): Promise<string> {
  if (file.kind !== 'skill') return textFor(file);
  const real = folderOf(file);
  const { shown } = describePath(workspace.roots(), real, real);
  const text = textFor(file).replaceAll('${CLAUDE_SKILL_DIR}', () => shown);
  const others = (await filesIn(real)).filter((name) => name !== nodePath.basename(file.path.named));
  if (others.length === 0) return text;
  const listed = others.length > LISTED_FILES ? [...others.slice(0, LISTED_FILES), 'and more'] : others;
  return `${text}\n\n[The skill's paths start from ${shown}/, where read_file can read: ${listed.join(', ')}]`;
}

/** Level by level, and only until there are enough, since a skill may have installed packages beside it. */
async function filesIn(folder: string): Promise<string[]> {
  const files: string[] = [];
  const folders = [''];
  for (const within of folders) {
    for (const entry of await fs.readdir(nodePath.join(folder, within), { withFileTypes: true }).catch(() => [])) {
      if (entry.name.startsWith('.') || entry.name === 'node_modules') continue;
      if (entry.isDirectory()) folders.push(`${within}${entry.name}/`);
      else files.push(within + entry.name);
    }
    if (files.length > LISTED_FILES + 1) break;
  }
  return files;
}
