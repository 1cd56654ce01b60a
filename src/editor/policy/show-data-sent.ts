import * as vscode from 'vscode';
import type { Chat } from '../../chat/chat';
import { DataSent } from '../../chat/data-sent/data-sent';
import type { DataSentHostMessage, DataSentPageMessage, RequestsWanted } from '../../data-sent-protocol';
import type { Ledger } from '../../store/ledger';
import { askWhereToSave, showingErrors } from '../dialogs';
import { panelHtml } from '../panel/html';

/** A turn changes the page many times a second. */
const REFRESH_MS = 250;

const pages = new Map<Chat, vscode.WebviewPanel>();

/** Opens a page for this chat, which follows it until either is closed. */
export async function showDataSent(chat: Chat, ledger: Ledger, extensionUri: vscode.Uri): Promise<void> {
  const open = pages.get(chat);
  open?.reveal();
  if (open) return;
  const root = vscode.Uri.joinPath(extensionUri, 'dist', 'webview');
  const options = { enableScripts: true, enableFindWidget: true, localResourceRoots: [root] };
  const panel = vscode.window.createWebviewPanel('outrider.dataSent', 'Data Sent', vscode.ViewColumn.Active, options);
  panel.iconPath = new vscode.ThemeIcon('shield');
  panel.webview.html = panelHtml(panel.webview, root, 'data-sent');
  pages.set(chat, panel);
  panel.onDidDispose(() => pages.delete(chat));

  const dataSent = new DataSent(chat, ledger);
  connect(panel, dataSent);
  await dataSent.loaded.catch((error: unknown) => {
    // A page without the ledger would say that nothing was sent.
    panel.dispose();
    throw error;
  });
}

function connect(panel: vscode.WebviewPanel, dataSent: DataSent): void {
  let wanted: RequestsWanted | undefined;
  let isOpen = true;
  let timer: NodeJS.Timeout | undefined;
  const post = () => {
    timer = undefined;
    if (!wanted || !isOpen || !panel.visible) return;
    void panel.webview.postMessage({ type: 'view', view: dataSent.view(wanted) } satisfies DataSentHostMessage);
  };
  const receive = async (message: DataSentPageMessage) => {
    await dataSent.loaded;
    if (message.type === 'export') await exportPage(dataSent);
    else if (message.type === 'exportLedger') await vscode.commands.executeCommand('outrider.exportLedger');
    else {
      wanted = message.type === 'requests' ? message.wanted : {};
      post();
    }
  };
  dataSent.onChange(() => (timer ??= setTimeout(post, REFRESH_MS)));
  panel.webview.onDidReceiveMessage((message: DataSentPageMessage) => showingErrors(() => receive(message)));
  panel.onDidChangeViewState(post);
  panel.onDidDispose(() => {
    isOpen = false;
    dataSent.dispose();
  });
}

async function exportPage(dataSent: DataSent): Promise<void> {
  const target = await askWhereToSave('outrider-data-sent.json');
  if (!target) return;
  const { title, destinations, unconfinedCommands, files, requests } = dataSent.view({}, Infinity);
  const report = { format: 1, chat: title, destinations, unconfinedCommands, files, requests: requests.rows };
  await vscode.workspace.fs.writeFile(target, Buffer.from(`${JSON.stringify(report, null, 2)}\n`));
  await vscode.window.showTextDocument(target);
}
