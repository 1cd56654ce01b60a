import { Emitter } from '../base/emitter';
import type { Tab } from '../protocol';
import type { Chat } from './chat';
import type { Chats } from './chats';

/** What each open chat's tab says: that it runs, waits for the user, or has finished unseen. */
export class Tabs {
  readonly #tabs = new Map<Chat, Tab>();
  readonly #changed = new Emitter<{ chat: Chat; tab: Tab }>();
  readonly onChange = this.#changed.event;

  constructor(
    chats: Chats,
    private readonly isOnScreen: (chat: Chat) => boolean,
  ) {
    chats.onOpened((chat) => {
      this.#tabs.set(chat, this.of(chat));
      chat.onEvent(() => this.#update(chat));
    });
    chats.onClosed((chat) => this.#tabs.delete(chat));
  }

  of(chat: Chat): Tab {
    return this.#tabs.get(chat) ?? { id: chat.id, title: chat.title, state: 'idle' };
  }

  /** To be called when another chat has come on screen. */
  refresh(): void {
    for (const chat of this.#tabs.keys()) this.#update(chat);
  }

  #update(chat: Chat): void {
    const before = this.#tabs.get(chat);
    if (!before || chat.state === 'closed') return;
    const tab = { id: chat.id, title: chat.title, state: this.#stateOf(chat, before.state) };
    if (tab.title === before.title && tab.state === before.state) return;
    this.#tabs.set(chat, tab);
    this.#changed.fire({ chat, tab });
  }

  #stateOf(chat: Chat, before: Tab['state']): Tab['state'] {
    const { asking, running } = chat.status;
    if (asking !== undefined) return 'waiting';
    if (running) return 'running';
    return before === 'idle' || this.isOnScreen(chat) ? 'idle' : 'unseen';
  }
}
