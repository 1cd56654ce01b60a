import type { Workspace } from '../workspace/workspace';
import { editFile } from './edit-file';
import { listFiles } from './list-files';
import { readFile } from './read-file';
import { runCommand } from './run-command';
import { searchFiles } from './search-files';
import type { Tool } from './tool';
import { writeFile } from './write-file';

export function builtInTools(workspace: Workspace): Tool[] {
  return [readFile, listFiles, searchFiles, editFile, writeFile, runCommand].map((tool) => tool(workspace));
}
