import type { Workspace } from '../workspace/workspace';
import { commandOutput } from './command-output';
import { deleteFile } from './delete-file';
import { editFile } from './edit-file';
import { findReferences, findSymbol, getDiagnostics } from './language-tools';
import { listFiles } from './list-files';
import { moveFile } from './move-file';
import { readFile } from './read-file';
import { runCommand } from './run-command';
import { searchFiles } from './search-files';
import type { Tool } from './tool';
import { writeFile } from './write-file';

export function builtInTools(workspace: Workspace): Tool[] {
  return [
    readFile,
    listFiles,
    searchFiles,
    editFile,
    writeFile,
    runCommand,
    getDiagnostics,
    moveFile,
    deleteFile,
    commandOutput,
    findSymbol,
    findReferences,
  ].map((tool) => tool(workspace));
}
