import * as vscode from 'vscode';
import type { Chat } from '../../chat/chat';
import { panelSettings } from '../../chat/view/panel-settings';
import { ViewFeed } from '../../chat/view/view-feed';
import type { HostMessage, WebviewMessage } from '../../protocol';
import type { ApiKeys } from '../api-keys';
import { showingErrors } from '../dialogs';
import type { McpServers } from '../mcp';
import type { PerformAction } from './actions';
import { activeChip } from './editor-context';
import { panelHtml } from './html';

/** What every panel needs from the window. */
export interface PanelParts {
  extensionUri: vscode.Uri;
  keys: ApiKeys;
  mcp: McpServers;
  perform: PerformAction;
}

/** Shows a chat in a webview. The page holds no state of its own: whenever it says `ready`, it is rebuilt. */
export class ChatPanel implements vscode.Disposable {
  #ready = false;
  /** What follows the chat that is shown. */
  #following?: vscode.Disposable;
  #unsent: HostMessage[] = [];
  #chip?: string;
  /** Attaching reads files, and a message that is sent right after must not overtake it. */
  #attaching: Promise<unknown> = Promise.resolve();
  readonly #subscriptions: vscode.Disposable;

  constructor(
    private readonly webview: vscode.Webview,
    public chat: Chat,
    private readonly parts: PanelParts,
  ) {
    const root = vscode.Uri.joinPath(parts.extensionUri, 'dist', 'webview');
    webview.options = { enableScripts: true, localResourceRoots: [root] };
    webview.html = panelHtml(webview, root);
    this.#subscriptions = vscode.Disposable.from(
      webview.onDidReceiveMessage((message: WebviewMessage) => this.#receive(message)),
      vscode.window.onDidChangeActiveTextEditor(() => this.#showEditorContext()),
      vscode.window.onDidChangeTextEditorSelection(() => this.#showEditorContext()),
      parts.mcp.onDidChange(() => this.#showActivity()),
      parts.keys.onDidChange(() => this.#showSettings()),
    );
  }

  show(chat: Chat): void {
    this.chat = chat;
    if (this.#ready) this.#rebuild();
  }

  /** The page gets it as soon as it is ready. */
  tell(message: HostMessage): void {
    if (this.#ready) this.#post(message);
    else this.#unsent.push(message);
  }

  dispose(): void {
    this.#ready = false;
    this.#following?.dispose();
    this.#subscriptions.dispose();
  }

  async #receive(message: WebviewMessage): Promise<void> {
    if (message.type === 'ready') {
      this.#ready = true;
      this.#rebuild();
      return;
    }
    const { chat } = this;
    if (message.type === 'send' || message.type === 'draft') await this.#attaching;
    const handled = showingErrors(() => this.parts.perform(chat, message, (reply) => this.#post(reply)));
    if (message.type === 'attachMention' || message.type === 'attachData')
      this.#attaching = Promise.all([this.#attaching, handled]);
  }

  #rebuild(): void {
    const { chat } = this;
    this.#following?.dispose();
    this.#following = vscode.Disposable.from(
      new ViewFeed(chat, (message) => this.#post(message)),
      chat.onEvent(({ type }) => type === 'policy' && this.#showSettings()),
      chat.background.onChange(() => this.#showActivity()),
    );
    for (const message of this.#unsent.splice(0)) this.#post(message);
    void this.#showSettings();
    this.#showActivity();
    this.#chip = undefined;
    this.#showEditorContext();
  }

  async #showSettings(): Promise<void> {
    const hasKey = (await this.parts.keys.read(this.chat.policy.baseUrl)) !== undefined;
    this.#post({ type: 'settings', settings: panelSettings(this.chat.policy, hasKey) });
  }

  #showEditorContext(): void {
    const message: HostMessage = { type: 'editorContext', chip: activeChip(this.chat) };
    const chip = JSON.stringify(message);
    if (chip !== this.#chip) this.#post(message);
    this.#chip = chip;
  }

  #showActivity(): void {
    const activity = { commands: this.chat.background.list(), servers: this.parts.mcp.statuses() };
    this.#post({ type: 'activity', activity });
  }

  #post(message: HostMessage): void {
    if (this.#ready) void this.webview.postMessage(message);
  }
}
