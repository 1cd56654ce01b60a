import * as vscode from 'vscode';
import { errorText } from '../base/errors';
import { Chat } from '../chat/chat';
import type { ChatServices } from '../chat/services';
import { ChatFolder, type StoreOptions } from '../store/chat-folder';

const LAST_CHAT = 'lastChat';

/** The chat that this window shows. It is remembered for the workspace, and returns after a reload. */
export class CurrentChat {
  readonly #switched = new vscode.EventEmitter<void>();
  readonly onDidSwitch = this.#switched.event;
  readonly #policyChanged = new vscode.EventEmitter<void>();
  readonly onDidChangePolicy = this.#policyChanged.event;
  readonly #left = new vscode.EventEmitter<Chat>();
  /** Fires once the chat that was open has closed. */
  readonly onDidLeave = this.#left.event;
  chat: Chat;

  constructor(
    private readonly state: vscode.Memento,
    readonly store: StoreOptions,
    private readonly services: ChatServices,
  ) {
    this.chat = new Chat(new ChatFolder(store), services);
    this.#watch();
  }

  async restore(): Promise<void> {
    const id = this.state.get<string>(LAST_CHAT);
    if (id !== undefined) await this.open(id);
  }

  async open(id: string): Promise<void> {
    if (id === this.chat.folder.id) return;
    try {
      await this.#switchTo(new Chat(await ChatFolder.open(this.store, id), this.services));
    } catch (error) {
      void vscode.window.showErrorMessage(`Outrider cannot open this chat. ${errorText(error)}`);
    }
  }

  async startNew(): Promise<void> {
    await this.#switchTo(new Chat(new ChatFolder(this.store), this.services));
  }

  /** A chat's id changes when it goes on in a copy, so this is called whenever the chat has written. */
  remember(): void {
    if (this.state.get(LAST_CHAT) !== this.chat.folder.id) void this.state.update(LAST_CHAT, this.chat.folder.id);
  }

  #watch(): void {
    this.chat.onEvent(({ type }) => type === 'policy' && this.#policyChanged.fire());
  }

  async #switchTo(chat: Chat): Promise<void> {
    const previous = this.chat;
    this.chat = chat;
    this.#watch();
    this.remember();
    this.#switched.fire();
    this.#policyChanged.fire();
    await previous.close();
    this.#left.fire(previous);
  }
}
