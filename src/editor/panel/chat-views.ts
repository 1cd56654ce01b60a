import * as vscode from 'vscode';
import { Emitter } from '../../base/emitter';
import type { Chat } from '../../chat/chat';
import type { Chats } from '../../chat/chats';
import { Tabs } from '../../chat/tabs';
import type { TabMessage } from '../../protocol';
import { mayLeave } from '../commands/export-chat';
import { showingErrors } from '../dialogs';
import { Attention } from './attention';
import { ChatPanel, type PanelParts } from './chat-panel';
import { EDITOR_TAB } from './active-editor';
import { EditorTab } from './editor-tab';
import { chatOfTab, readOpenChats, writeOpenChats } from './open-chats';
import { Sidebar } from './sidebar';

const KEEP_PAGE = { retainContextWhenHidden: true };

/** Where each open chat is shown: in an editor tab of its own, or else among the sidebar's tabs. */
export class ChatViews {
  readonly #policyChanged = new Emitter();
  /** Fires when a chat's policy changes, or another chat gets the focus. */
  readonly onPolicyChange = this.#policyChanged.event;
  readonly #tabs: Tabs;
  readonly #sidebar: Sidebar;
  readonly #editors = new Map<Chat, EditorTab>();
  readonly #attention = new Attention((chat) => showingErrors(() => this.reveal(chat)));
  #lastUsed?: Chat;

  constructor(
    private readonly chats: Chats,
    private readonly state: vscode.Memento,
    private readonly parts: PanelParts,
  ) {
    this.#tabs = new Tabs(chats, (chat) => this.isOnScreen(chat));
    this.#tabs.onChange(() => this.#showTabs());
    chats.onOpened((chat) =>
      chat.onEvent(({ type }) => {
        if (type === 'policy') this.#policyChanged.fire();
        if (type === 'copied') this.#showTabs();
      }),
    );
    chats.onClosing((chat) => this.#remove(chat));
    this.#sidebar = new Sidebar(chats.create(), (webview, chat) => this.#createPanel(webview, chat));
    this.#sidebar.onDidChangeVisibility(() => this.#refresh());
  }

  /** The chat that a command is about: the one that the user was last in, or another if only that is on screen. */
  get focused(): Chat {
    const candidates = [this.#lastUsed, this.#sidebar.chat, ...this.#editors.keys()];
    return candidates.find((chat) => chat && this.isOnScreen(chat)) ?? this.#sidebar.chat;
  }

  /** The chat that a command adds something to. One of another workspace can only be read, so a new one stands in. */
  async receiving(): Promise<Chat> {
    if (!this.focused.elsewhere) return this.focused;
    const chat = this.chats.create();
    await this.reveal(chat);
    return chat;
  }

  isOnScreen(chat: Chat): boolean {
    return this.#editors.get(chat)?.editor.visible ?? (this.#sidebar.visible && this.#sidebar.chat === chat);
  }

  /** Reopens the chats that were open in this workspace, and only then lets the editor ask for their views. */
  async restore(): Promise<vscode.Disposable> {
    const { chats, selected } = readOpenChats(this.state);
    for (const id of chats) await showingErrors(() => this.chats.open(id));
    this.#select(this.chats.storedAs(selected ?? '') ?? this.#sidebar.chat);
    return vscode.Disposable.from(
      vscode.window.registerWebviewViewProvider('outrider.chat', this.#sidebar, { webviewOptions: KEEP_PAGE }),
      vscode.window.registerWebviewPanelSerializer(EDITOR_TAB, {
        deserializeWebviewPanel: (editor, state) => showingErrors(() => this.#restoreEditor(editor, state)),
      }),
    );
  }

  async reveal(chat = this.focused): Promise<void> {
    // A notification can outlive its chat's tab.
    const open = chat.state === 'closed' ? await this.chats.open(chat.folder.id) : chat;
    const editor = this.#editors.get(open);
    this.#lastUsed = open;
    if (editor) {
      editor.focus();
      return;
    }
    this.#select(open);
    await this.#sidebar.focus();
  }

  newChat(): Promise<void> {
    return this.reveal(this.chats.create());
  }

  openInEditor(chat = this.focused): void {
    const existing = this.#editors.get(chat);
    if (existing) return existing.focus();
    // Beside a chat that is in an editor already, so that the two can be seen together.
    const besideChat = [...this.#editors.values()].some(({ editor }) => editor.active);
    const column = besideChat ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active;
    this.#lastUsed = chat;
    this.#addEditor(vscode.window.createWebviewPanel(EDITOR_TAB, chat.title, column, KEEP_PAGE), chat).focus();
  }

  get #inSidebar(): Chat[] {
    return this.chats.all.filter((chat) => !this.#editors.has(chat));
  }

  #createPanel(webview: vscode.Webview, chat: Chat): ChatPanel {
    const panel = new ChatPanel(webview, chat, this.parts);
    panel.onTabMessage((message) => showingErrors(() => this.#receive(message, panel.chat)));
    return panel;
  }

  async #receive(message: TabMessage, shown: Chat): Promise<void> {
    const chat = 'id' in message ? this.chats.get(message.id) : shown;
    if (!chat) return;
    switch (message.type) {
      case 'focused':
        this.#use(chat);
        return;
      case 'selectTab':
        this.#lastUsed = chat;
        this.#select(chat);
        return;
      case 'closeTab':
        return this.#close(chat);
    }
  }

  #use(chat: Chat): void {
    this.#lastUsed = chat;
    this.#policyChanged.fire();
  }

  #select(chat: Chat): void {
    this.#sidebar.show(chat);
    // A chat that was left before anything was put in it needs no tab.
    for (const other of this.#inSidebar) if (other !== chat && other.isBlank) void this.chats.close(other);
    this.#refresh();
  }

  async #close(chat: Chat): Promise<void> {
    const commands = chat.background.list().length > 0;
    if (chat.status.running || commands) {
      const detail = chat.status.running ? 'Its turn is still running.' : 'It has commands running in the background.';
      const question = `Stop and close "${chat.title}"?`;
      if (!(await vscode.window.showWarningMessage(question, { modal: true, detail }, 'Stop and Close'))) return;
    }
    if (await mayLeave(chat)) await this.chats.close(chat);
  }

  async #restoreEditor(editor: vscode.WebviewPanel, state: unknown): Promise<void> {
    const id = chatOfTab(state);
    const chat = id === undefined ? this.chats.create() : await this.chats.open(id);
    // The editor asks for a hidden tab only when it is shown, and by then its chat may have another.
    this.#removeEditor(chat);
    this.#addEditor(editor, chat);
  }

  #addEditor(editor: vscode.WebviewPanel, chat: Chat): EditorTab {
    const tab = new EditorTab(editor, this.#createPanel(editor.webview, chat));
    this.#editors.set(chat, tab);
    editor.onDidChangeViewState(() => {
      if (editor.active) this.#use(chat);
      this.#refresh();
    });
    editor.onDidDispose(() => {
      if (this.#editors.get(chat) !== tab) return;
      // An editor tab cannot ask before it closes. So the chat returns to the sidebar, and stays if the user says no.
      this.#editors.delete(chat);
      this.#refresh();
      void showingErrors(async () => {
        await this.#close(chat);
        if (chat.state !== 'closed') await this.reveal(chat);
      });
    });
    this.#leaveSidebar(chat);
    return tab;
  }

  #removeEditor(chat: Chat): void {
    const tab = this.#editors.get(chat);
    this.#editors.delete(chat);
    tab?.editor.dispose();
  }

  #remove(chat: Chat): void {
    this.#removeEditor(chat);
    this.#leaveSidebar(chat);
  }

  #leaveSidebar(chat: Chat): void {
    if (this.#sidebar.chat === chat) this.#sidebar.show(this.#inSidebar.at(-1) ?? this.chats.create());
    this.#refresh();
  }

  #refresh(): void {
    this.#tabs.refresh();
    this.#showTabs();
    this.#policyChanged.fire();
  }

  #showTabs(): void {
    const badge = this.#attention.update(
      this.chats.all.map((chat) => ({ chat, tab: this.#tabs.of(chat), onScreen: this.isOnScreen(chat) })),
    );
    const chats = this.#inSidebar;
    this.#sidebar.showTabs(
      chats.map((chat) => this.#tabs.of(chat)),
      badge,
    );
    for (const [chat, editor] of this.#editors) editor.showTab(this.#tabs.of(chat));
    writeOpenChats(this.state, { chats: chats.map(({ folder }) => folder.id), selected: this.#sidebar.chat.folder.id });
  }
}
