import nodePath from 'node:path';
import * as vscode from 'vscode';
import { count } from '../../base/text';
import type { Chat } from '../../chat/chat';
import { attachPath, quoted } from '../../chat/composer/attach';
import type { Attachment } from '../../chat/composer/composer';
import { withoutUrls } from '../../log/redact';
import { isDeniedPath } from '../../policy/permissions/decide';
import type { Chip, Mention } from '../../protocol';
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

export function activeChip(chat: Chat): Chip | undefined {
  const editor = vscode.window.activeTextEditor;
  if (!editor || !permitted(chat, editor.document.uri)) return undefined;
  const name = nodePath.basename(editor.document.fileName);
  return editor.selection.isEmpty
    ? { kind: 'file', label: name }
    : { kind: 'selection', label: name + linesOf(editor.selection) };
}

/** What a prompt file's variables stand for. */
export function activeFile(chat: Chat): { path: string; selection: string } | undefined {
  const editor = vscode.window.activeTextEditor;
  const source = editor && permitted(chat, editor.document.uri);
  return source && { path: source.shown, selection: editor.document.getText(editor.selection) };
}

/** The active file goes by its name alone, and a selection with its text. */
export function activeAttachments(chat: Chat): Attachment[] {
  const [editor, chip] = [vscode.window.activeTextEditor, activeChip(chat)];
  const source = editor && permitted(chat, editor.document.uri);
  if (!editor || !chip || !source) return [];
  const { document, selection } = editor;
  const text = withoutUrls(`<context>\nActive file: ./${source.shown}\n</context>`);
  if (selection.isEmpty) return [{ ...chip, source, blocks: [{ type: 'text', text }] }];
  return [
    {
      ...chip,
      source,
      files: [{ path: source.shown }],
      blocks: [quoted(source.shown + linesOf(selection), document.getText(selection))],
    },
  ];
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
  const name = source?.shown ?? document.fileName;
  const lines = range ? linesOf(range) : '';
  return {
    kind: 'selection',
    label: nodePath.basename(name) + lines,
    source,
    files: [{ path: name }],
    blocks: [quoted(name + lines, document.getText(range))],
  };
}

export async function attachMention(chat: Chat, { kind, path }: Mention): Promise<Attachment> {
  if (kind !== 'problems') return attachPath(chat.services.workspace, chat.policy, path);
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
    kind,
    label: count(problems.length, 'problem'),
    files,
    blocks: [quoted(title, shown.map(({ line }) => line).join('\n'))],
  };
}
