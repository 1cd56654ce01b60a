import nodePath from 'node:path';
import * as vscode from 'vscode';
import { count } from '../../base/text';
import { attachPath, quoted } from '../../chat/composer/attach';
import type { Attachment } from '../../chat/composer/composer';
import { withoutUrls } from '../../log/redact';
import { isDeniedPath } from '../../policy/permissions/decide';
import type { Chip, Mention } from '../../protocol';
import { attachablePath } from '../../workspace/attachments';
import { describePath, realOrSame } from '../../workspace/paths';
import type { App } from '../app';

const MOST_PROBLEMS = 200;

function linesOf({ start, end }: vscode.Range): string {
  const last = end.character === 0 && end.line > start.line ? end.line : end.line + 1;
  return last === start.line + 1 ? `:${last}` : `:${start.line + 1}-${last}`;
}

/** A workspace file that policy lets the model see. Nothing else is ever attached without the user asking. */
function permitted({ services, current }: App, uri: vscode.Uri) {
  if (uri.scheme !== 'file') return undefined;
  const path = describePath(services.workspace.roots(), uri.fsPath, realOrSame(uri.fsPath));
  return path.inside && !isDeniedPath(path, current.chat.policy) ? path : undefined;
}

export function activeChip(app: App): Chip | undefined {
  const editor = vscode.window.activeTextEditor;
  if (!editor || !permitted(app, editor.document.uri)) return undefined;
  const name = nodePath.basename(editor.document.fileName);
  return editor.selection.isEmpty
    ? { kind: 'file', label: name }
    : { kind: 'selection', label: name + linesOf(editor.selection) };
}

/** The active file goes by its name alone, and a selection with its text. */
export function activeAttachments(app: App): Attachment[] {
  const [editor, chip] = [vscode.window.activeTextEditor, activeChip(app)];
  const source = editor && permitted(app, editor.document.uri);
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
  { services, current }: App,
  document: vscode.TextDocument,
  range?: vscode.Range,
): Promise<Attachment> {
  // Other schemes, such as git's, show a workspace file too, so the denied paths hold for them all.
  const source = document.isUntitled
    ? undefined
    : await attachablePath(services.workspace, current.chat.policy, document.uri.fsPath);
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

export async function attachMention(app: App, { kind, path }: Mention): Promise<Attachment> {
  if (kind !== 'problems') return attachPath(app.services.workspace, app.current.chat.policy, path);
  const problems = vscode.languages.getDiagnostics().flatMap(([uri, diagnostics]) => {
    const serious = diagnostics.filter(({ severity }) => severity <= vscode.DiagnosticSeverity.Warning);
    const file = serious.length > 0 ? permitted(app, uri) : undefined;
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
