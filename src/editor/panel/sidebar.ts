import * as vscode from 'vscode';
import { panelSettings } from '../../chat/view/panel-settings';
import { ViewFeed } from '../../chat/view/view-feed';
import type { HostMessage, WebviewMessage } from '../../protocol';
import type { App } from '../app';
import { showingErrors } from '../dialogs';
import { handlePanelMessage } from './actions';
import { Attention } from './attention';
import { activeChip } from './editor-context';
import { panelHtml } from './html';

/** Hosts the panel. The page holds no state of its own: whenever it says `ready`, it is rebuilt from the chat. */
export class ChatView implements vscode.WebviewViewProvider {
  #view?: vscode.WebviewView;
  #feed?: ViewFeed;
  #unsent: HostMessage[] = [];
  #chip?: string;
  /** Attaching reads files, and a message that is sent right after must not overtake it. */
  #attaching: Promise<unknown> = Promise.resolve();
  readonly #attention = new Attention();

  constructor(private readonly app: App) {}

  resolveWebviewView(view: vscode.WebviewView): void {
    const root = vscode.Uri.joinPath(this.app.context.extensionUri, 'dist', 'webview');
    this.#view = view;
    view.webview.options = { enableScripts: true, localResourceRoots: [root] };
    view.webview.html = panelHtml(view.webview, root);
    this.app.services.workspace.background.onChange = () => this.#showActivity();
    const subscriptions = vscode.Disposable.from(
      view.webview.onDidReceiveMessage((message: WebviewMessage) => this.#receive(message)),
      this.app.current.onDidSwitch(() => this.#feed && this.#rebuild()),
      view.onDidChangeVisibility(() => this.#attention.update(view, this.app.current.chat.status.asking)),
      vscode.window.onDidChangeActiveTextEditor(() => this.#showEditorContext()),
      vscode.window.onDidChangeTextEditorSelection(() => this.#showEditorContext()),
      this.app.mcp.onDidChange(() => this.#showActivity()),
      this.app.context.secrets.onDidChange(() => this.showSettings()),
    );
    view.onDidDispose(() => {
      subscriptions.dispose();
      this.#feed?.dispose();
      this.#feed = undefined;
      this.#view = undefined;
    });
  }

  /** Shows the panel, and hands it the message as soon as it is ready. */
  async reveal(message: HostMessage = { type: 'focus' }): Promise<void> {
    await vscode.commands.executeCommand('outrider.chat.focus');
    if (this.#feed) this.#post(message);
    else this.#unsent.push(message);
  }

  async showSettings(): Promise<void> {
    const { keys, current } = this.app;
    const hasKey = (await keys.read(current.chat.policy.baseUrl)) !== undefined;
    this.#post({ type: 'settings', settings: panelSettings(current.chat.policy, hasKey) });
  }

  async #receive(message: WebviewMessage): Promise<void> {
    if (message.type === 'ready') {
      this.#rebuild();
      return;
    }
    if (message.type === 'send' || message.type === 'draft') await this.#attaching;
    const handled = showingErrors(() => handlePanelMessage(this.app, message, (reply) => this.#post(reply)));
    if (message.type === 'attachMention' || message.type === 'attachData')
      this.#attaching = Promise.all([this.#attaching, handled]);
    await handled;
    this.app.current.remember();
  }

  #rebuild(): void {
    this.#feed?.dispose();
    this.#feed = new ViewFeed(this.app.current.chat, (message) => this.#post(message));
    for (const message of this.#unsent.splice(0)) this.#post(message);
    void this.showSettings();
    this.#showActivity();
    this.#chip = undefined;
    this.#showEditorContext();
  }

  #showEditorContext(): void {
    const message: HostMessage = { type: 'editorContext', chip: activeChip(this.app) };
    const chip = JSON.stringify(message);
    if (chip !== this.#chip) this.#post(message);
    this.#chip = chip;
  }

  #showActivity(): void {
    const { services, mcp } = this.app;
    this.#post({
      type: 'activity',
      activity: { commands: services.workspace.background.list(), servers: mcp.statuses() },
    });
  }

  #post(message: HostMessage): void {
    if (!this.#view) return;
    void this.#view.webview.postMessage(message);
    if ('status' in message) this.#attention.update(this.#view, message.status.asking);
  }
}
