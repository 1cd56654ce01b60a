import fs from 'node:fs';
import path from 'node:path';
import { writeFile, writeJson, type Settings } from './profile';
import { SAMPLE } from './project';

/** Contents by relative path. */
export type Files = Record<string, string | Uint8Array>;

export interface WorkspaceOptions {
  files?: Files;
  /** Starts from a copy of the sample project. */
  sample?: boolean;
  /** A multi-root workspace: these folders, by name, inside the workspace's path. */
  folders?: Record<string, { files?: Files; settings?: Settings }>;
  workspaceSettings?: Settings;
}

function writeFolder(folder: string, files: Files = {}, settings?: Settings) {
  fs.mkdirSync(folder, { recursive: true });
  if (settings) writeJson(path.join(folder, '.vscode', 'settings.json'), settings);
  for (const [name, content] of Object.entries(files)) writeFile(path.join(folder, name), content);
}

/** Fills `root`, and returns what the editor should open: the folder, or a workspace file in it. */
export function createWorkspace(root: string, { files, sample, folders, workspaceSettings }: WorkspaceOptions) {
  if (sample) fs.cpSync(SAMPLE, root, { recursive: true });
  writeFolder(root, files, folders ? undefined : workspaceSettings);
  if (!folders) return root;

  for (const [name, folder] of Object.entries(folders))
    writeFolder(path.join(root, name), folder.files, folder.settings);
  const file = path.join(root, 'project.code-workspace');
  writeJson(file, { folders: Object.keys(folders).map((name) => ({ path: name })), settings: workspaceSettings });
  return file;
}
