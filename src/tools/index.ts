import type { Workspace } from '../workspace/workspace';
import { askUser } from './chat/ask-user';
import { updateTodos } from './chat/update-todos';
import { useSkill } from './chat/use-skill';
import { commandOutput } from './command/command-output';
import { runCommand } from './command/run-command';
import { deleteFile } from './files/delete-file';
import { editFile } from './files/edit-file';
import { moveFile } from './files/move-file';
import { readFile } from './files/read-file';
import { writeFile } from './files/write-file';
import { findReferences } from './language/find-references';
import { findSymbol } from './language/find-symbol';
import { getDiagnostics } from './language/get-diagnostics';
import { readMore } from './read-more';
import { listFiles } from './search/list-files';
import { searchFiles } from './search/search-files';
import type { Tool } from './tool';

export function builtInTools(workspace: Workspace): Tool[] {
  return [
    readFile,
    listFiles,
    searchFiles,
    editFile,
    writeFile,
    runCommand,
    getDiagnostics,
    useSkill,
    updateTodos,
    askUser,
    moveFile,
    deleteFile,
    commandOutput,
    findSymbol,
    findReferences,
    readMore,
  ].map((tool) => tool(workspace));
}
