import fs from 'node:fs';
import path from 'node:path';
import ignore, { type Ignore } from 'ignore';

/** One ignore file, and the folder that its patterns start from. */
export interface IgnoreRules {
  folder: string;
  patterns: Ignore;
}

const REPOSITORIES = new Set(['.git', '.hg', '.svn', '.jj']);
/** Installed or cached, and left out also where no ignore file says so. */
const INSTALLED = new Set(['node_modules', '.venv', '__pycache__']);

export const parseRules = (folder: string, text: string): IgnoreRules => ({
  folder,
  patterns: ignore({ ignorecase: false, allowRelativePaths: true }).add(text),
});

/** Empty if it is missing or no plain file. Reading a named pipe would wait for ever. */
export function readIgnoreFile(file: string): string {
  try {
    return fs.lstatSync(file, { throwIfNoEntry: false })?.isFile() ? fs.readFileSync(file, 'utf8') : '';
  } catch {
    return '';
  }
}

/** `rules` go from the innermost file outwards, and the first that has a say decides. */
export function isIgnored(rules: readonly IgnoreRules[], file: string, isFolder: boolean): boolean {
  const name = path.basename(file);
  if (REPOSITORIES.has(name)) return true;
  for (const { folder, patterns } of rules) {
    const relative = file.slice(path.join(folder, path.sep).length).replaceAll(path.sep, '/');
    const { ignored, unignored } = patterns.test(isFolder ? `${relative}/` : relative);
    if (ignored || unignored) return ignored;
  }
  return INSTALLED.has(name);
}

/** The ignore files that a repository around a workspace folder applies to it, from the innermost outwards. */
export function outerIgnoreFiles(root: string): { folder: string; text: string }[] {
  const files = [];
  let folder = root;
  while (!fs.existsSync(path.join(folder, '.git'))) {
    if (folder === path.dirname(folder)) return [];
    folder = path.dirname(folder);
    files.push({ folder, text: readIgnoreFile(path.join(folder, '.gitignore')) });
  }
  files.push({ folder, text: readIgnoreFile(path.join(folder, '.git', 'info', 'exclude')) });
  // A repository that ignores the whole folder, as one of dotfiles does, is not this project's.
  const rules = files.map((file) => parseRules(file.folder, file.text));
  return folder !== root && isIgnored(rules, root, true) ? [] : files;
}
