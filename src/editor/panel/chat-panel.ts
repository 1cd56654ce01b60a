import * as vscode from 'vscode';
import { Emitter } from '../../base/emitter';
import type { Chat } from '../../chat/chat';
import { chipOf } from '../../chat/composer/attachment';
import { editorAttachment } from '../../chat/composer/editor-chip';
import { panelSettings } from '../../chat/view/panel-settings';
import { ViewFeed } from '../../chat/view/view-feed';
import type { HostMessage, TabMessage, WebviewMessage } from '../../protocol';
import type { ApiKeys } from '../api-keys';
import { showingErrors } from '../dialogs';
import type { McpServers } from '../mcp';
import type { Action, PerformAction } from './actions';
import type { ActiveEditor } from './active-editor';
import { panelHtml } from './html';

/** What every panel needs from the window. */
export interface PanelParts {
  extensionUri: vscode.Uri;
  active: ActiveEditor;
  keys: ApiKeys;
  mcp: McpServers;
  perform: PerformAction;
}

/** Shows a chat in a webview. The page holds no state of its own: whenever it says `ready`, it is rebuilt. */
export class ChatPanel implements vscode.Disposable {
  readonly #tabMessages = new Emitter<TabMessage>();
  readonly onTabMessage = this.#tabMessages.event;
  #ready = false;
  #visible = true;
  #feed?: ViewFeed;
  /** The chat of each feed that the page has not gone over to yet. */
  readonly #offered = new Map<string, Chat>();
  /** The chat that the page's messages are about. It lags behind `chat` until the page has switched. */
  #onPage?: Chat;
  readonly #latest = new Map<HostMessage['type'], HostMessage>();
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
      parts.active.onDidChange(() => this.#showEditorContext()),
      parts.mcp.onDidChange(() => this.#showActivity()),
      parts.keys.onDidChange(() => this.#showSettings()),
    );
  }

  show(chat: Chat): void {
    this.chat = chat;
    if (this.#ready) this.#offered.set(this.#rebuild().id, chat);
  }

  setVisible(visible: boolean): void {
    if (visible === this.#visible) return;
    this.#visible = visible;
    this.#feed?.setVisible(visible);
    this.#showActivity();
    this.#showEditorContext();
  }

  /** For a message that replaces the last of its type. A page that loads anew gets it again. */
  showLatest(message: HostMessage): void {
    if (JSON.stringify(message) !== JSON.stringify(this.#latest.get(message.type))) this.#post(message);
    this.#latest.set(message.type, message);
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
    switch (message.type) {
      case 'ready':
        this.#ready = true;
        this.#onPage = this.chat;
        for (const latest of this.#latest.values()) this.#post(latest);
        this.#rebuild();
        return;
      case 'switched':
        this.#onPage = this.#offered.get(message.feedId);
        this.#offered.delete(message.feedId);
        return;
      case 'selectTab':
      case 'closeTab':
      case 'focused':
        this.#tabMessages.fire(message);
        return;
      default:
        return this.#perform(this.#onPage ?? this.chat, message);
    }
  }

  async #perform(chat: Chat, message: Action): Promise<void> {
    if (message.type === 'send' || message.type === 'draft') await this.#attaching;
    const handled = showingErrors(() => this.parts.perform(chat, message, (reply) => this.#post(reply)));
    if (message.type === 'attachData') this.#attaching = Promise.all([this.#attaching, handled]);
  }

  #rebuild(): ViewFeed {
    const { chat } = this;
    this.#following?.dispose();
    const feed = new ViewFeed(chat, (message) => this.#post(message));
    if (!this.#visible) feed.setVisible(false);
    this.#feed = feed;
    this.#following = vscode.Disposable.from(
      feed,
      chat.onEvent(({ type }) => type === 'policy' && this.#showSettings()),
      chat.onEvent(() => this.#showEditorContext()),
      chat.background.onChange(() => this.#showActivity()),
    );
    for (const message of this.#unsent.splice(0)) this.#post(message);
    void this.#showSettings();
    this.#showActivity();
    this.#chip = undefined;
    this.#showEditorContext();
    return feed;
  }

  async #showSettings(): Promise<void> {
    const hasKey = (await this.parts.keys.access(this.chat.policy)) !== undefined;
    this.#post({ type: 'settings', settings: panelSettings(this.chat.policy, hasKey) });
  }

  #showEditorContext(): void {
    if (!this.#visible) return;
    const attachment = editorAttachment(this.chat, this.parts.active.context);
    const message: HostMessage = { type: 'editorContext', chip: attachment && chipOf(attachment) };
    const chip = JSON.stringify(message);
    if (chip !== this.#chip) this.#post(message);
    this.#chip = chip;
  }

  #showActivity(): void {
    if (!this.#visible) return;
    const activity = { commands: this.chat.background.list(), servers: this.parts.mcp.statuses() };
    this.#post({ type: 'activity', activity });
  }

  #post(message: HostMessage): void {
    if (this.#ready) void this.webview.postMessage(message);
  }
}
