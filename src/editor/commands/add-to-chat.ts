import * as vscode from 'vscode';
import { oneLine } from '../../base/text';
import type { Chat } from '../../chat/chat';
import { addAttachment, attachPath } from '../../chat/composer/attach';
import type { Attachment } from '../../chat/composer/attachment';
import { quote, quoted } from '../../chat/composer/quote';
import { droppedPath } from '../../workspace/dropped-path';
import { showingErrors } from '../dialogs';
import { attachSelection } from '../panel/editor-context';

const MOST_FILES = 50;

/** From the explorer it gets the chosen files; from the editor, its file or nothing. */
export async function addToChat(
  chat: Chat,
  editor?: vscode.TextEditor,
  one?: vscode.Uri,
  all?: unknown,
): Promise<void> {
  const uris = Array.isArray(all) ? (all as vscode.Uri[]) : [one ?? editor?.document.uri].flatMap((uri) => uri ?? []);
  if (uris.length === 0) throw new Error('Open a file, or choose one in the explorer, to add it to the chat.');
  if (uris.length > MOST_FILES) throw new Error(`Add at most ${MOST_FILES} files at once, or add their folder.`);
  const fromEditor = !Array.isArray(all) && editor?.document.uri.toString() === uris[0]?.toString();
  if (editor && fromEditor && (!editor.selection.isEmpty || editor.document.uri.scheme !== 'file')) {
    chat.composer.attach(
      await attachSelection(chat, editor.document, editor.selection.isEmpty ? undefined : editor.selection),
    );
  } else {
    // A file that is refused does not keep the others out.
    for (const { fsPath } of uris) {
      await showingErrors(async () =>
        addAttachment(chat, await attachPath(chat.services.workspace, chat.policy, fsPath)),
      );
    }
  }
  await vscode.commands.executeCommand('outrider.openChat');
}

export function addDropped(chat: Chat, uris: string[]): Promise<void> {
  const files = uris.map((uri) => vscode.Uri.file(droppedPath(uri, vscode.env.remoteName !== undefined)));
  return addToChat(chat, undefined, files[0], files);
}

export async function pickAttachment(chat: Chat): Promise<void> {
  const uris = await vscode.window.showOpenDialog({
    canSelectMany: true,
    title: 'Attach',
    defaultUri: vscode.workspace.workspaceFolders?.[0]?.uri,
  });
  if (uris?.length) await addToChat(chat, undefined, uris[0], uris);
}

/** No stable API gives a terminal's selection, so it is copied, and the clipboard put back. */
export async function addTerminalSelection(chat: Chat): Promise<void> {
  const { clipboard } = vscode.env;
  const kept = await clipboard.readText();
  await clipboard.writeText('');
  await vscode.commands.executeCommand('workbench.action.terminal.copySelection');
  const text = await clipboard.readText();
  await clipboard.writeText(kept);
  if (!text.trim()) throw new Error('Select some text in the terminal first.');
  chat.composer.attach({
    kind: 'terminal',
    label: `Terminal: ${oneLine(text, 30)}`,
    ...quote('Terminal output', text),
  });
  await vscode.commands.executeCommand('outrider.openChat');
}

interface Problem {
  message: string;
  uri: vscode.Uri;
  range: vscode.Range;
}

export async function lookUp(chat: Chat, editor?: vscode.TextEditor, problem?: Problem | vscode.Uri): Promise<void> {
  const { search } = chat.policy.web;
  if (!search.on) throw new Error(`Web search is off. ${search.reason}`);
  let attachment: Attachment;
  let subject = 'this';
  if (problem && 'message' in problem) {
    const lines = new vscode.Range(problem.range.start.line, 0, problem.range.end.line + 1, 0);
    const code = await attachSelection(chat, await vscode.workspace.openTextDocument(problem.uri), lines);
    attachment = {
      ...code,
      kind: 'problems',
      label: oneLine(problem.message, 80),
      blocks: [quoted('Problem', problem.message), ...code.blocks],
    };
  } else {
    const range = editor?.selection.isEmpty
      ? editor.document.getWordRangeAtPosition(editor.selection.active)
      : editor?.selection;
    if (!editor || !range) throw new Error('Select what to look up first.');
    attachment = await attachSelection(chat, editor.document, range);
    // The URLs of attached text cannot be fetched, but one that the user selected by itself is their own request.
    subject = /^\s*(https?:\/\/\S+)\s*$/.exec(editor.document.getText(range))?.[1] ?? subject;
  }
  await vscode.commands.executeCommand('outrider.openChat');
  chat.send(`Look ${subject} up on the web, and answer with citations.`, [attachment]);
}

export const lookUpFixes: vscode.CodeActionProvider = {
  provideCodeActions: ({ uri }, _range, { diagnostics }) =>
    diagnostics.slice(0, 1).map(({ message, range, source }) => {
      const action = new vscode.CodeAction('Look Up on the Web', vscode.CodeActionKind.QuickFix);
      const problem: Problem = { uri, range, message: source ? `${source}: ${message}` : message };
      return Object.assign(action, {
        command: { title: action.title, command: 'outrider.lookUp', arguments: [problem] },
      });
    }),
};
