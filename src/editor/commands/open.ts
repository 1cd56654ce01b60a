import fs from 'node:fs/promises';
import * as vscode from 'vscode';
import { safeName } from '../../base/safe-name';
import type { Log } from '../../log/log';
import { withSubagents } from '../../log/subagents/entries';
import { findPassage } from '../../transcript/passage';
import { hashText } from '../../workspace/files/text-file';
import { absolutePath } from '../../workspace/paths';
import { findFiles } from '../../workspace/search/find';
import type { Workspace } from '../../workspace/workspace';
import type { Reports } from '../reports';
import type { VirtualFiles } from '../virtual-files';

/** Opens a file that an answer names. Models often give only the end of a path, so that is looked for too. */
export async function openFile(workspace: Workspace, path: string, line = 1): Promise<void> {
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
export async function openPage(
  log: Log,
  { reports, virtualFiles }: { reports: Reports; virtualFiles: VirtualFiles },
  { callId, quote, start }: { callId: string; quote?: string; start?: number },
): Promise<void> {
  const blocks = withSubagents(log.entries).flatMap((entry) => (entry.type === 'response' ? entry.content : []));
  const result = blocks.findLast((block) => block.type === 'web_fetch_tool_result' && block.tool_use_id === callId);
  if (result?.type !== 'web_fetch_tool_result' || result.content.type !== 'web_fetch_result') return;
  const { url, content } = result.content;
  const name = `${callId}/${safeName((content.title ?? url).replace(/[\\/]/g, ' '))}`;
  const passage = quote?.trim().replace(/…$/, '');
  const { type, data } = content.source;
  if (type === 'text') {
    select(await reports.show(`${name}.txt`, { text: () => data }), data, passage, start);
    return;
  }

  const cited = blocks
    .flatMap((block) => (block.type === 'text' && block.citations) || [])
    .filter((citation) => citation.type === 'page_location')
    .find(({ cited_text }) => passage && cited_text.trim().startsWith(passage));
  const file = `${name.replace(/\.pdf$/i, '')}.pdf`;
  await virtualFiles.open(file, Buffer.from(data, 'base64'));
  // A viewer may run in another extension host, so only the tab tells whether there is one.
  const tab = vscode.window.tabGroups.activeTabGroup.activeTab;
  if (tab?.input instanceof vscode.TabInputText && tab.input.uri.path === `/${file}`) {
    await vscode.window.tabGroups.close(tab);
    const standIn = reports.uri(
      `${file}.txt`,
      { text: () => pdfStandIn(url, cited) },
      cited && hashText(cited.cited_text),
    );
    select(await vscode.window.showTextDocument(standIn), pdfStandIn(url, cited), passage);
  } else if (cited) {
    void vscode.window.showInformationMessage(`The quoted passage is on page ${cited.start_page_number}.`);
  }
}

/** Without a viewer, the editor would show a PDF's bytes. */
function pdfStandIn(url: string, cited: { start_page_number: number; cited_text: string } | undefined): string {
  const advice = 'To see this PDF here, install a PDF viewer extension. Or open it in your browser:';
  if (!cited) return `${advice}\n${url}\n`;
  const page = cited.start_page_number;
  return `${advice}\n${url.replace(/#.*/, '')}#page=${page}\n\nQuoted from page ${page}:\n\n${cited.cited_text}\n`;
}

/** The editor makes all line ends alike, so the passage is found in the page itself, by line and column. */
function select(editor: vscode.TextEditor, page: string, passage: string | undefined, start?: number): void {
  const at = passage ? findPassage(page, passage, start) : undefined;
  if (!passage || at === undefined) return;
  const position = (offset: number) => {
    const lines = page.slice(0, offset).split(/\r\n?|\n/);
    return new vscode.Position(lines.length - 1, lines.at(-1)?.length ?? 0);
  };
  editor.selection = new vscode.Selection(position(at), position(at + passage.length));
  editor.revealRange(editor.selection, vscode.TextEditorRevealType.InCenter);
}

export async function insertCode(text: string, last = vscode.window.activeTextEditor): Promise<void> {
  // A chat's tab may have covered it.
  const isCovered = last && !vscode.window.visibleTextEditors.includes(last);
  const editor = isCovered ? await vscode.window.showTextDocument(last.document, last.viewColumn) : last;
  const before = editor?.document.version;
  await editor?.insertSnippet(new vscode.SnippetString().appendText(text));
  // A read-only editor, such as that of a fetched page, ignores the edit without a word.
  if (editor?.document.version === before)
    throw new Error('Open a file that can be edited, and place the cursor where the code should go.');
}
