import { diffArrays } from 'diff';
import * as vscode from 'vscode';
import { advising } from '../../base/errors';
import type { PathUse } from '../../policy/permissions/effect';
import { rangeEdits } from '../../workspace/files/line-diff';
import { withLf } from '../../workspace/files/text-file';
import { parseNotebook, type Cell } from '../../workspace/notebook/ipynb';
import type { Position, RangeEdit } from '../../workspace/workspace';
import { JUPYTER, openNotebook } from './documents';
import { notebookJson } from './notebook-json';

/** How long the file watcher has to bring an open notebook up to date. */
const WATCHER_MS = 2000;

const sourceOf = (cell: vscode.NotebookCell) => withLf(cell.document.getText());
const storedJson = async ({ uri }: vscode.NotebookDocument) =>
  withLf(new TextDecoder().decode(await vscode.workspace.fs.readFile(uri)));

function holds(notebook: vscode.NotebookDocument, cells: Cell[]): boolean {
  return (
    notebook.cellCount === cells.length && cells.every(({ source }, at) => sourceOf(notebook.cellAt(at)) === source)
  );
}

/** Other kinds of notebook have formats of their own, so what the user has typed there cannot be read or kept. */
export function refuseUnsavedNotebook(path: PathUse): void {
  if (openNotebook(path)?.isDirty)
    throw advising(`${path.shown} has unsaved changes in a notebook editor.`, 'Ask the user to save it first.');
}

/** Edits an open notebook through the editor. Undefined if the file is to be edited as text. */
export async function editNotebook(path: PathUse, before: string, edits: RangeEdit[]): Promise<string | undefined> {
  const notebook = openNotebook(path);
  const old = notebook?.notebookType === JUPYTER ? parseNotebook(before) : undefined;
  if (notebook && old && !notebook.isDirty && !holds(notebook, old.cells)) await nextChange(notebook);
  // Where nothing watches the file, a saved notebook stays behind it.
  if (!notebook || !old || (!notebook.isDirty && !holds(notebook, old.cells))) {
    refuseUnsavedNotebook(path);
    return undefined;
  }
  if (!(await change(notebook, before, applyRangeEdits(before, edits))))
    throw new Error(`${path.shown} is read-only, or changed just as it was being edited. Nothing was changed.`);
  if ((await notebook.save()) || !notebook.isDirty) return storedJson(notebook);
  const undone = await change(notebook, notebookJson(notebook), before);
  const state = undone ? 'The edit was taken back.' : 'The edit is in the editor, but not on disk.';
  throw new Error(`VS Code could not save ${path.shown}, which may be read-only or have changed on disk. ${state}`);
}

export async function saveUnsavedNotebook(path: PathUse): Promise<void> {
  const notebook = openNotebook(path);
  if (notebook?.isDirty && !(await notebook.save()))
    throw new Error(`VS Code could not save the unsaved changes in ${path.shown}. Save or revert them first.`);
}

/** Waits for an open notebook to follow its file, and puts `unsaved` back in. False if that is left to a text editor. */
export async function reloadNotebook(path: PathUse, unsaved: string | undefined): Promise<boolean> {
  const notebook = openNotebook(path);
  if (notebook?.notebookType !== JUPYTER) return false;
  const stored = parseNotebook(await storedJson(notebook));
  if (stored && !holds(notebook, stored.cells)) await nextChange(notebook);
  return unsaved !== undefined && change(notebook, notebookJson(notebook), unsaved);
}

function nextChange(notebook: vscode.NotebookDocument): Promise<void> {
  return new Promise((resolve) => {
    const settle = () => {
      clearTimeout(timer);
      listener.dispose();
      resolve();
    };
    const timer = setTimeout(settle, WATCHER_MS);
    const listener = vscode.workspace.onDidChangeNotebookDocument((event) => {
      if (event.notebook === notebook && event.contentChanges.length > 0) settle();
    });
  });
}

/** A cell of which only the source differs is edited in place, so it keeps its outputs, its cursor and a running job. */
async function change(notebook: vscode.NotebookDocument, before: string, after: string): Promise<boolean> {
  const [old, wanted] = [parseNotebook(before), parseNotebook(after)];
  if (!old || !wanted) return false;
  const bytes = new TextEncoder().encode(after);
  const data = await vscode.commands.executeCommand<vscode.NotebookData>(
    'vscode.executeDataToNotebook',
    JUPYTER,
    bytes,
  );
  // Nothing is awaited between this check and the edit.
  if (!holds(notebook, old.cells)) return false;

  const edit = new vscode.WorkspaceEdit();
  const cellEdits: vscode.NotebookEdit[] = [];
  const withoutSource = (cell: Cell) => JSON.stringify({ ...cell, source: '' });
  let [from, to] = [0, 0];
  for (const { added, removed, count } of diffArrays(old.cells.map(withoutSource), wanted.cells.map(withoutSource))) {
    if (removed) cellEdits.push(vscode.NotebookEdit.deleteCells(new vscode.NotebookRange(to, to + count)));
    else if (added) cellEdits.push(vscode.NotebookEdit.insertCells(to, data.cells.slice(to, to + count)));
    else
      wanted.cells
        .slice(to, to + count)
        .forEach(({ source }, at) => setSource(edit, notebook.cellAt(from + at), source));
    if (!added) from += count;
    if (!removed) to += count;
  }
  if (JSON.stringify(old.metadata) !== JSON.stringify(wanted.metadata))
    cellEdits.push(vscode.NotebookEdit.updateNotebookMetadata(data.metadata ?? {}));
  if (edit.size > 0 && !(await vscode.workspace.applyEdit(edit))) return false;
  // One at a time, since each counts cells as the one before has left them.
  for (const cellEdit of cellEdits) {
    const step = new vscode.WorkspaceEdit();
    step.set(notebook.uri, [cellEdit]);
    if (!(await vscode.workspace.applyEdit(step))) return false;
  }
  return true;
}

function setSource(edit: vscode.WorkspaceEdit, cell: vscode.NotebookCell, source: string): void {
  for (const { start, end, text } of rangeEdits(sourceOf(cell), source))
    edit.replace(cell.document.uri, new vscode.Range(start.line, start.character, end.line, end.character), text);
}

function applyRangeEdits(text: string, edits: RangeEdit[]): string {
  const lineStarts = [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)];
  const offset = ({ line, character }: Position) => (lineStarts[line] ?? text.length) + character;
  return edits.reduceRight(
    (all, edit) => all.slice(0, offset(edit.start)) + edit.text + all.slice(offset(edit.end)),
    text,
  );
}
