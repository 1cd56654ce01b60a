import { randomUUID } from 'node:crypto';
import { Emitter } from '../base/emitter';
import { ChatFolder, type StoreOptions } from '../store/chat-folder';
import { Chat } from './chat';
import type { ChatServices } from './services';

/** The chats that are open in one window. */
export class Chats {
  readonly #open = new Map<string, Chat>();
  /** By stored id. Such a chat may still have entries to write. */
  readonly #stopping = new Map<string, Promise<void>>();
  readonly #opened = new Emitter<Chat>();
  readonly onOpened = this.#opened.event;
  readonly #closing = new Emitter<Chat>();
  /** Fires as soon as the chat is no longer among the open ones. */
  readonly onClosing = this.#closing.event;
  readonly #closed = new Emitter<Chat>();
  /** Fires once the chat has stopped and written its last entry. */
  readonly onClosed = this.#closed.event;

  constructor(
    readonly store: StoreOptions,
    readonly services: ChatServices,
  ) {}

  /** In the order in which they were opened. */
  get all(): Chat[] {
    return [...this.#open.values()];
  }

  get(id: string): Chat | undefined {
    return this.#open.get(id);
  }

  /** The open chat that writes to this stored chat. */
  storedAs(folderId: string): Chat | undefined {
    return this.all.find(({ folder }) => folder.id === folderId);
  }

  create(): Chat {
    return this.#add(new ChatFolder(this.store));
  }

  /** A stored chat is open at most once. */
  async open(folderId: string): Promise<Chat> {
    await this.#stopping.get(folderId);
    const folder = this.storedAs(folderId)?.folder ?? (await ChatFolder.open(this.store, folderId));
    return this.storedAs(folderId) ?? this.#add(folder);
  }

  async close(chat: Chat): Promise<void> {
    if (!this.#open.delete(chat.id)) return;
    const closed = chat.close();
    const { id } = chat.folder;
    this.#stopping.set(id, closed);
    this.#closing.fire(chat);
    await closed;
    this.#stopping.delete(id);
    this.#closed.fire(chat);
  }

  /** To be called whenever a setting may have changed. */
  refreshPolicy(): void {
    for (const chat of this.all) chat.refreshPolicy();
  }

  dispose(): void {
    for (const chat of this.all) void chat.close();
  }

  #add(folder: ChatFolder): Chat {
    // A chat that went on as a copy keeps the original's id, and the original can be opened beside it.
    const chat = new Chat(folder, this.services, this.#open.has(folder.id) ? randomUUID() : folder.id);
    this.#open.set(chat.id, chat);
    this.#opened.fire(chat);
    return chat;
  }
}
