import fs from 'node:fs/promises';
import * as vscode from 'vscode';
import { findFiles } from '../../workspace/find';
import { absolutePath } from '../../workspace/paths';
import { safeName } from '../../workspace/safe-name';
import type { App } from '../app';

/** Opens a file that an answer names. Models often give only the end of a path, so that is looked for too. */
export async function openFile({ services: { workspace } }: App, path: string, line = 1): Promise<void> {
  const existing = async (name: string) => {
    const absolute = absolutePath(workspace.roots(), name);
    return (await fs.stat(absolute)).isFile() ? absolute : undefined;
  };
  let file = await existing(path).catch(() => undefined);
  if (file === undefined) {
    const query = {
      glob: `**/${path.replace(/^\.?\//, '').replace(/[[\]{}*?!\\]/g, '\\$&')}`,
      signal: new AbortController().signal,
      isDenied: () => false,
    };
    const found = await findFiles(workspace, query, 50);
    if (found.length === 0) throw new Error(`There is no file ${path} in this workspace.`);
    const chosen =
      found.length === 1 ? found[0] : await vscode.window.showQuickPick(found.sort(), { title: `Open ${path}` });
    file = chosen && (await existing(chosen));
  }
  const at = Math.max(0, line - 1);
  if (file)
    await vscode.commands.executeCommand('vscode.open', vscode.Uri.file(file), {
      selection: new vscode.Range(at, 0, at, 0),
    });
}

/** Shows a fetched page as the model saw it, at the quoted passage. */
export async function openPage({ current, reports, virtualFiles }: App, callId: string, quote?: string): Promise<void> {
  const results = current.chat.log.entries.flatMap((entry) => (entry.type === 'response' ? entry.content : []));
  const result = results.findLast((block) => block.type === 'web_fetch_tool_result' && block.tool_use_id === callId);
  if (result?.type !== 'web_fetch_tool_result' || result.content.type !== 'web_fetch_result') return;
  const { title, source } = result.content.content;
  const name = `${callId}/${safeName((title ?? result.content.url).replace(/[\\/]/g, ' '))}`;
  if (source.type === 'base64')
    return virtualFiles.open(`${name.replace(/\.pdf$/i, '')}.pdf`, Buffer.from(source.data, 'base64'));

  const editor = await reports.show(`${name}.txt`, { text: () => source.data });
  const { document } = editor;
  const passage = quote
    ?.trim()
    .replace(/…$/, '')
    .replace(/\r\n?|\n/g, document.eol === vscode.EndOfLine.CRLF ? '\r\n' : '\n');
  const at = passage ? document.getText().indexOf(passage) : -1;
  if (!passage || at === -1) return;
  editor.selection = new vscode.Selection(document.positionAt(at), document.positionAt(at + passage.length));
  editor.revealRange(editor.selection, vscode.TextEditorRevealType.InCenter);
}

export async function insertCode(text: string): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor) throw new Error('Open a file and place the cursor where the code should go.');
  await editor.insertSnippet(new vscode.SnippetString().appendText(text));
}
