import os from 'node:os';
import path from 'node:path';
import * as vscode from 'vscode';
import { toRoots } from '../../workspace/paths';
import type { Root, SearchSettings, Workspace } from '../../workspace/workspace';
import { commandSettings } from './command-settings';
import { unsavedFiles, uriOf } from './documents';
import { createFile, editFile, reloadFile, saveUnsaved } from './edits';
import { decode, encode } from './encoding';
import { createLanguage } from './language';
import { refuseUnsavedNotebook } from './notebooks';
import { CommandTerminal } from './terminal';

export function createWorkspace(extensionPath: string, prompts?: string): Workspace & vscode.Disposable {
  const windows = process.platform === 'win32';
  const terminal = new CommandTerminal();
  let known: Root[] | undefined;
  const roots = () => (known ??= currentRoots());
  const folderChanges = vscode.workspace.onDidChangeWorkspaceFolders(() => (known = undefined));

  const workspace: Workspace = {
    ripgrep: path.join(extensionPath, 'dist', 'bin', windows ? 'rg.exe' : 'rg'),
    grammars: path.join(extensionPath, 'dist', 'grammars'),
    language: createLanguage((file) => uriOf(roots(), file)),
    personal: { home: os.homedir(), prompts },
    roots,
    shell: () => vscode.env.shell || (windows ? 'powershell.exe' : '/bin/sh'),
    commandSettings: (cwd) => commandSettings(roots(), cwd),
    searchSettings,
    unsavedFiles,
    decode: (bytes, file) => decode(bytes, file, uriOf(roots(), file)),
    encode: (text, file) => encode(text, file, uriOf(roots(), file)),
    create: (file, text) => createFile(uriOf(roots(), file), file, text),
    edit: (file, before, edits) => editFile(uriOf(roots(), file), file, before, edits),
    // Not a WorkspaceEdit, which would let other extensions change further files that undo knows nothing of.
    move: async (from, to) => vscode.workspace.fs.rename(uriOf(roots(), from), uriOf(roots(), to)),
    async delete(file) {
      refuseUnsavedNotebook(file);
      await vscode.workspace.fs.delete(uriOf(roots(), file));
    },
    saveUnsaved,
    reload: (file, unsaved) => reloadFile(uriOf(roots(), file), file, unsaved),
    showCommand: (command, interrupt) => terminal.show(command, interrupt),
  };
  return Object.assign(vscode.Disposable.from(folderChanges, terminal), workspace);
}

function currentRoots(): Root[] {
  const folders = (vscode.workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === 'file');
  return toRoots(folders.map(({ name, uri }) => ({ name, path: uri.fsPath })));
}

function searchSettings(root: Root): SearchSettings {
  const settings = vscode.workspace.getConfiguration(undefined, vscode.Uri.file(root.path));
  const globs = { ...settings.get<object>('files.exclude'), ...settings.get<object>('search.exclude') };
  // An entry with a `when` clause depends on a file's siblings, which ripgrep cannot express; its files stay in.
  const excludes = Object.entries(globs).flatMap(([glob, on]) => (on === true ? [glob] : []));
  return { excludes, encoding: settings.get('files.encoding', 'utf8') };
}
