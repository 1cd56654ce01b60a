import * as vscode from 'vscode';
import type { PathUse } from '../../policy/permissions/effect';
import { locate, realOrSame } from '../../workspace/paths';
import type { Root, UnsavedFile } from '../../workspace/workspace';
import { notebookJson } from './notebook-json';

export const JUPYTER = 'jupyter-notebook';

/** Spares a system call for each open document on each read. A link can change, so a hit is checked afresh. */
const realPaths = new WeakMap<vscode.TextDocument, string>();

function realPathOf(document: vscode.TextDocument): string {
  const real = realPaths.get(document) ?? realOrSame(document.uri.fsPath);
  realPaths.set(document, real);
  return real;
}

/** The extension runs where the workspace is, so a remote window's files have this scheme here too. */
function fileDocuments(): vscode.TextDocument[] {
  return vscode.workspace.textDocuments.filter(({ uri }) => uri.scheme === 'file');
}

function fileNotebooks(): vscode.NotebookDocument[] {
  return vscode.workspace.notebookDocuments.filter(({ uri }) => uri.scheme === 'file');
}

export function unsavedFiles(): UnsavedFile[] {
  const texts = fileDocuments()
    .filter(({ isDirty }) => isDirty)
    .map((document) => ({ real: realOrSame(document.uri.fsPath), text: () => document.getText() }));
  const notebooks = fileNotebooks()
    .filter(({ isDirty, notebookType }) => isDirty && notebookType === JUPYTER)
    .map((notebook) => ({ real: realOrSame(notebook.uri.fsPath), text: () => notebookJson(notebook) }));
  return [...texts, ...notebooks];
}

/** A file can be open as a notebook and as text at once. Typing in the text counts first. */
export function openNotebook(path: PathUse): vscode.NotebookDocument | undefined {
  if (openDocument(path)?.isDirty) return undefined;
  const notebooks = fileNotebooks().filter(({ uri }) => realOrSame(uri.fsPath) === path.real);
  return notebooks.find(({ isDirty }) => isDirty) ?? notebooks[0];
}

/** Through links, one file can be open under several names. The one with the user's typing counts. */
export function openDocument(path: PathUse): vscode.TextDocument | undefined {
  const documents = fileDocuments().filter(
    (document) =>
      (document.isDirty || realPathOf(document) === path.real) && realOrSame(document.uri.fsPath) === path.real,
  );
  return documents.find(({ isDirty }) => isDirty) ?? documents[0];
}

/** The name under which the editor knows a file, and so applies its folder's settings to it. */
export function uriOf(roots: Root[], path: PathUse): vscode.Uri {
  const found = locate(roots, path.real);
  return found ? vscode.Uri.joinPath(vscode.Uri.file(found.root.path), found.relative) : vscode.Uri.file(path.real);
}
