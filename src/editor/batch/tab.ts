import * as vscode from 'vscode';
import { errorText } from '../../base/errors';
import type { BatchHostMessage, BatchPageMessage, BatchView } from '../../batch-protocol';
import { insertCode, openFile } from '../commands/open';
import { showingErrors } from '../dialogs';
import { panelHtml } from '../panel/html';
import { DraftPage } from './draft-page';
import { JobPage } from './job-page';
import type { Page, PageHost } from './page';
import type { BatchParts } from './parts';

/** Shows a draft or a job in an editor tab. The webview starts while the table is still being read. */
export class BatchTab implements PageHost {
  #page: Promise<Page>;
  #ready = false;
  #refreshing = false;
  #outdated = false;

  constructor(
    readonly panel: vscode.WebviewPanel,
    private readonly parts: BatchParts,
    open: (host: PageHost) => Promise<Page>,
  ) {
    const { webview } = panel;
    const root = vscode.Uri.joinPath(parts.extensionUri, 'dist', 'webview');
    webview.options = { enableScripts: true, localResourceRoots: [root] };
    webview.html = panelHtml(webview, root, 'batch');
    panel.iconPath = new vscode.ThemeIcon('layers');
    webview.onDidReceiveMessage((message: BatchPageMessage) => showingErrors(() => this.#receive(message)));
    panel.onDidChangeViewState(() => (panel.active ? this.#tellPage((page) => page.shown()) : this.refresh()));
    panel.onDidDispose(() => {
      this.#ready = false;
      void this.#tellPage((page) => page.closed());
    });
    this.#page = open(this);
    // The view says why it could not be opened.
    this.#page.catch(() => undefined);
  }

  show(page: Page): void {
    this.#page = Promise.resolve(page);
    this.refresh();
  }

  close(): void {
    this.panel.dispose();
  }

  /** Has a draft read its input again. A hidden one does so when it is shown. */
  readAgain(): void {
    if (this.panel.visible) void this.#tellPage((page) => page.shown());
  }

  /** However often it is called, one view is worked out at a time. */
  refresh(): void {
    this.#outdated = true;
    if (!this.#refreshing) void this.#sendViews();
  }

  async #sendViews(): Promise<void> {
    this.#refreshing = true;
    while (this.#outdated && this.#ready && this.panel.visible) {
      this.#outdated = false;
      const view = await this.#page
        .then((page) => page.view())
        .catch((error: unknown): BatchView => ({ state: 'gone', text: errorText(error) }));
      this.#post({ type: 'view', view });
    }
    this.#refreshing = false;
  }

  async #tellPage(tell: (page: Page) => Promise<void>): Promise<void> {
    const page = await this.#page.catch(() => undefined);
    if (page) await showingErrors(() => tell(page));
    this.refresh();
  }

  async #receive(message: BatchPageMessage): Promise<unknown> {
    switch (message.type) {
      case 'ready':
        this.#ready = true;
        this.refresh();
        return;
      case 'rows': {
        const { asked, query, from, count } = message;
        this.#post({ type: 'rows', asked, page: await (await this.#page).rows(query, from, count) });
        return;
      }
      case 'details': {
        const page = await this.#page;
        const rows = page instanceof JobPage ? page.details(message.rows) : [];
        this.#post({ type: 'details', asked: message.asked, rows });
        return;
      }
      case 'draft':
      case 'job': {
        const page = await this.#page;
        try {
          if (message.type === 'draft' && page instanceof DraftPage) await page.perform(message.action);
          if (message.type === 'job' && page instanceof JobPage) await page.perform(message.action);
        } finally {
          this.refresh();
        }
        return undefined;
      }
      case 'openLink':
        // As a string, since a Uri decodes %2F, %2B and %26, and so leads to another address.
        return /^https?:\/\//i.test(message.url) && vscode.commands.executeCommand('vscode.open', message.url);
      case 'openFile':
        return openFile(this.parts.services.workspace, message.path, message.line);
      case 'insertCode':
        return insertCode(message.text);
    }
  }

  #post(message: BatchHostMessage): void {
    if (this.#ready) void this.panel.webview.postMessage(message);
  }
}
