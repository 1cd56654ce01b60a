import * as vscode from 'vscode';
import { Emitter } from '../../base/emitter';
import type { Chat } from '../../chat/chat';
import type { Tab } from '../../protocol';
import type { ChatPanel } from './chat-panel';

/** The chat view, in either side bar. It shows one chat, under a tab for each that is not in an editor. */
export class Sidebar implements vscode.WebviewViewProvider {
  readonly #changed = new Emitter();
  readonly onDidChangeVisibility = this.#changed.event;
  #view?: vscode.WebviewView;
  #panel?: ChatPanel;

  constructor(
    public chat: Chat,
    private readonly createPanel: (webview: vscode.Webview, chat: Chat) => ChatPanel,
  ) {}

  get visible(): boolean {
    return this.#view?.visible ?? false;
  }

  resolveWebviewView(view: vscode.WebviewView): void {
    const panel = this.createPanel(view.webview, this.chat);
    this.#view = view;
    this.#panel = panel;
    view.onDidChangeVisibility(() => {
      panel.setVisible(view.visible);
      this.#changed.fire();
    });
    view.onDidDispose(() => {
      panel.dispose();
      // A view that is moved to the other side bar may be resolved anew before the old one goes.
      if (this.#view !== view) return;
      this.#view = undefined;
      this.#panel = undefined;
      this.#changed.fire();
    });
    this.#changed.fire();
  }

  show(chat: Chat): void {
    if (chat === this.chat) return;
    this.chat = chat;
    this.#panel?.show(chat);
  }

  showTabs(tabs: Tab[], badge: vscode.ViewBadge): void {
    this.#panel?.showLatest({ type: 'tabs', tabs, selected: this.chat.id });
    if (this.#view) this.#view.badge = badge;
  }

  async focus(): Promise<void> {
    await vscode.commands.executeCommand('outrider.chat.focus');
    this.#panel?.tell({ type: 'focus' });
  }
}
