import * as vscode from 'vscode';
import { Emitter } from '../../base/emitter';
import type { Chat, ChatEvent } from '../../chat/chat';
import type { Chats } from '../../chat/chats';
import { showingErrors } from '../dialogs';
import { Attention } from './attention';
import { ChatPanel, type PanelParts } from './chat-panel';

const LAST_CHAT = 'lastChat';

/** The chat view. Its chat is remembered for the workspace, and returns after a reload. */
export class Sidebar implements vscode.WebviewViewProvider {
  chat: Chat;
  readonly #policyChanged = new Emitter();
  /** Fires when the policy of the chat that is shown changes, or another chat is shown. */
  readonly onPolicyChange = this.#policyChanged.event;
  #view?: vscode.WebviewView;
  #panel?: ChatPanel;
  readonly #attention = new Attention();

  constructor(
    private readonly chats: Chats,
    private readonly state: vscode.Memento,
    private readonly parts: PanelParts,
  ) {
    chats.onOpened((chat) => chat.onEvent(({ type }) => this.#follow(type)));
    chats.onClosed((chat) => chat === this.chat && this.#switchTo(chats.create()));
    this.chat = chats.create();
  }

  async restore(): Promise<void> {
    const id = this.state.get<string>(LAST_CHAT);
    if (id !== undefined) await showingErrors(async () => this.#switchTo(await this.chats.open(id)));
  }

  resolveWebviewView(view: vscode.WebviewView): void {
    const panel = new ChatPanel(view.webview, this.chat, this.parts);
    [this.#view, this.#panel] = [view, panel];
    view.onDidChangeVisibility(() => this.#attention.update(view, this.chat.status.asking));
    view.onDidDispose(() => {
      panel.dispose();
      [this.#view, this.#panel] = [undefined, undefined];
    });
  }

  async reveal(chat = this.chat): Promise<void> {
    await Promise.all([this.#switchTo(chat), vscode.commands.executeCommand('outrider.chat.focus')]);
    this.#panel?.tell({ type: 'focus' });
  }

  #follow(type: ChatEvent['type']): void {
    if (type === 'policy') this.#policyChanged.fire();
    if (this.#view) this.#attention.update(this.#view, this.chat.status.asking);
    // The stored id changes when a chat goes on as a copy.
    if (this.state.get(LAST_CHAT) !== this.chat.folder.id) void this.state.update(LAST_CHAT, this.chat.folder.id);
  }

  async #switchTo(chat: Chat): Promise<void> {
    const previous = this.chat;
    if (chat === previous) return;
    this.chat = chat;
    this.#panel?.show(chat);
    this.#follow('policy');
    await this.chats.close(previous);
  }
}
