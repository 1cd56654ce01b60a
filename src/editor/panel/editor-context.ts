import nodePath from 'node:path';
import * as vscode from 'vscode';
import { count } from '../../base/text';
import type { Chat } from '../../chat/chat';
import type { Attachment } from '../../chat/composer/attachment';
import { quote } from '../../chat/composer/quote';
import { isDeniedPath } from '../../policy/permissions/decide';
import type { PathUse } from '../../policy/permissions/effect';
import { attachablePath } from '../../workspace/attachments';
import { describePath, realOrSame } from '../../workspace/paths';

const MOST_PROBLEMS = 200;

function linesOf({ start, end }: vscode.Range): string {
  const last = end.character === 0 && end.line > start.line ? end.line : end.line + 1;
  return last === start.line + 1 ? `:${last}` : `:${start.line + 1}-${last}`;
}

/** A workspace file that policy lets the model see. Nothing else is ever attached without the user asking. */
function permitted(chat: Chat, uri: vscode.Uri) {
  if (uri.scheme !== 'file') return undefined;
  const path = describePath(chat.services.workspace.roots(), uri.fsPath, realOrSame(uri.fsPath));
  return path.inside && !isDeniedPath(path, chat.policy) ? path : undefined;
}

/** What a prompt file's variables stand for. */
export function activeFile(chat: Chat, editor?: vscode.TextEditor): { path: string; selection: string } | undefined {
  const source = editor && permitted(chat, editor.document.uri);
  return source && { path: source.shown, selection: editor.document.getText(editor.selection) };
}

export async function attachSelection(
  chat: Chat,
  document: vscode.TextDocument,
  range?: vscode.Range,
): Promise<Attachment> {
  // Other schemes, such as git's, show a workspace file too, so the denied paths hold for them all.
  const source = document.isUntitled
    ? undefined
    : await attachablePath(chat.services.workspace, chat.policy, document.uri.fsPath);
  return selectionOf(document, range, source);
}

export function selectionOf(document: vscode.TextDocument, range?: vscode.Range, source?: PathUse): Attachment {
  const name = source?.shown ?? document.fileName;
  const lines = range ? linesOf(range) : '';
  return {
    kind: 'selection',
    label: nodePath.basename(name) + lines,
    source,
    files: [{ path: name }],
    ...quote(name + lines, document.getText(range)),
  };
}

export function attachProblems(chat: Chat): Attachment {
  const problems = vscode.languages.getDiagnostics().flatMap(([uri, diagnostics]) => {
    const serious = diagnostics.filter(({ severity }) => severity <= vscode.DiagnosticSeverity.Warning);
    const file = serious.length > 0 ? permitted(chat, uri) : undefined;
    return file
      ? serious.map(({ range, message }) => ({
          path: file.shown,
          line: `${file.shown}:${range.start.line + 1}: ${message}`,
        }))
      : [];
  });
  const shown = problems.slice(0, MOST_PROBLEMS);
  const title = `${shown.length} of ${count(problems.length, 'problem')}, from the files that the editor has analysed`;
  const files = [...new Set(shown.map((problem) => problem.path))].map((each) => ({ path: each }));
  return {
    kind: 'problems',
    label: count(problems.length, 'problem'),
    files,
    ...quote(title, shown.map(({ line }) => line).join('\n')),
  };
}
