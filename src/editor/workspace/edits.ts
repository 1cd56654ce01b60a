import * as vscode from 'vscode';
import type { PathUse } from '../../policy/permissions/effect';
import { rangeEdits } from '../../workspace/files/line-diff';
import { withLf } from '../../workspace/files/text-file';
import type { RangeEdit } from '../../workspace/workspace';
import { openDocument } from './documents';
import { editNotebook, reloadNotebook, saveUnsavedNotebook } from './notebooks';

/** How long the file watcher has to bring an open document up to date. */
const WATCHER_MS = 700;

type Encoding = { uri: vscode.Uri } | { encoding: string };

const textOf = (document: vscode.TextDocument) => withLf(document.getText());

export async function createFile(uri: vscode.Uri, path: PathUse, text: string): Promise<void> {
  const edit = new vscode.WorkspaceEdit();
  edit.createFile(uri, { contents: await encodeExactly(await withOneMark(text, { uri }), { uri }, path) });
  if (!(await vscode.workspace.applyEdit(edit))) throw new Error(`VS Code could not create ${path.shown}.`);
}

export async function editFile(uri: vscode.Uri, path: PathUse, before: string, edits: RangeEdit[]): Promise<string> {
  const notebook = await editNotebook(path, before, edits);
  if (notebook !== undefined) return notebook;
  const document = openDocument(path) ?? (await vscode.workspace.openTextDocument(uri));
  if (!document.isDirty) await catchUp(document);
  const how = { encoding: document.encoding };
  const [first] = edits;
  if (first?.start.line === 0) edits = edits.with(0, { ...first, text: await withOneMark(first.text, how) });
  await encodeExactly(edits.map(({ text }) => text).join(''), how, path);

  // Nothing is awaited between the check and the edit, and VS Code refuses an edit to a version that has passed.
  const wasDirty = document.isDirty;
  if (textOf(document) !== before || !(await apply(document, edits)))
    throw new Error(`${path.shown} is read-only, or changed just as it was being edited. Nothing was changed.`);
  const edited = textOf(document);
  // save() also answers false when auto save was quicker. isDirty cannot tell, as a read-only file never turns dirty.
  if ((await document.save()) || (await isOnDisk(document))) return textOf(document);

  const undone = textOf(document) === edited && (await apply(document, rangeEdits(edited, before)));
  const cause = wasDirty ? 'has unsaved changes and may have changed on disk too' : 'may be read-only or locked';
  const state = undone ? 'The edit was taken back.' : 'The edit is in the editor, but not on disk.';
  throw new Error(`VS Code could not save ${path.shown}, which ${cause}. ${state}`);
}

export async function saveUnsaved(path: PathUse): Promise<void> {
  await saveUnsavedNotebook(path);
  const document = openDocument(path);
  if (document?.isDirty && !(await document.save()) && !(await isOnDisk(document))) {
    throw new Error(`VS Code could not save the unsaved changes in ${path.shown}. Save or revert them first.`);
  }
}

export async function reloadFile(uri: vscode.Uri, path: PathUse, unsaved: string | undefined): Promise<void> {
  if (await reloadNotebook(path, unsaved)) return;
  const document =
    openDocument(path) ?? (unsaved === undefined ? undefined : await vscode.workspace.openTextDocument(uri));
  if (!document) return;
  await catchUp(document);
  if (unsaved !== undefined) await apply(document, rangeEdits(textOf(document), unsaved));
}

async function storedText(document: vscode.TextDocument): Promise<string> {
  const bytes = await vscode.workspace.fs.readFile(document.uri);
  return vscode.workspace.decode(bytes, { encoding: document.encoding });
}

async function isOnDisk(document: vscode.TextDocument): Promise<boolean> {
  return holds(document, await storedText(document));
}

/** Line endings count, since VS Code will not save over a change to them either. It evens out mixed ones on loading. */
function holds(document: vscode.TextDocument, stored: string): boolean {
  const own = document.eol === vscode.EndOfLine.CRLF ? /\r/ : /(?<!\r)\n/;
  return textOf(document) === withLf(stored) && (!stored.includes('\n') || own.test(stored));
}

async function apply(document: vscode.TextDocument, edits: RangeEdit[]): Promise<boolean> {
  if (edits.length === 0) return true;
  const edit = new vscode.WorkspaceEdit();
  for (const { start, end, text } of edits)
    edit.replace(document.uri, new vscode.Range(start.line, start.character, end.line, end.character), text);
  return vscode.workspace.applyEdit(edit);
}

/** An open document lags behind a write from outside the editor, and for ever where nothing watches the file. */
async function catchUp(document: vscode.TextDocument): Promise<void> {
  const text = await storedText(document);
  if ((await becomes(document, text)) || document.isDirty) return;
  // No API reloads a document, but a change of encoding does.
  const { uri, encoding } = document;
  await vscode.workspace.openTextDocument(uri, { encoding: encoding === 'utf8' ? 'utf8bom' : 'utf8' });
  await vscode.workspace.openTextDocument(uri, { encoding });
  await becomes(document, text);
}

function becomes(document: vscode.TextDocument, text: string): Promise<boolean> {
  if (holds(document, text)) return Promise.resolve(true);
  return new Promise((resolve) => {
    const settle = (result: boolean) => {
      clearTimeout(timer);
      listener.dispose();
      resolve(result);
    };
    const timer = setTimeout(settle, WATCHER_MS, false);
    const listener = vscode.workspace.onDidChangeTextDocument((event) => {
      if (event.document === document && holds(document, text)) settle(true);
    });
  });
}

/** An encoding that writes a byte order mark does so even if the text begins with one. */
async function withOneMark(text: string, how: Encoding): Promise<string> {
  return text.startsWith('\uFEFF') && (await encode('a', how)).length > 1 ? text.slice(1) : text;
}

function encode(text: string, how: Encoding) {
  return 'uri' in how ? vscode.workspace.encode(text, how) : vscode.workspace.encode(text, how);
}

/** VS Code writes a question mark for a character that the encoding lacks, and says nothing. */
async function encodeExactly(text: string, how: Encoding, path: PathUse) {
  const { workspace } = vscode;
  const bytes = await encode(text, how);
  if (/^\p{ASCII}*$/u.test(text)) return bytes;
  const again = await ('uri' in how ? workspace.decode(bytes, how) : workspace.decode(bytes, how));
  if (again.replace(/^\uFEFF/, '') === text.replace(/^\uFEFF/, '')) return bytes;
  throw new Error(
    `The encoding of ${path.shown} (see "files.encoding") lacks some characters of the new text. Nothing was changed.`,
  );
}
