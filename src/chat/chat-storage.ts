import path from 'node:path';
import type { Log } from '../log/log';
import type { ChatStatus } from '../protocol';
import type { ChatFolder } from '../store/chat-folder';
import type { ComposerEvent } from './composer/composer';
import { reopen } from './reopen';
import type { ChatServices } from './services';
import type { ChatState } from './state';

const CHECK_MS = 1000;

/** Keeps an open chat and its folder in step: it follows a turn of another window, and retries what was not saved. */
export class ChatStorage {
  #timer?: NodeJS.Timeout;
  #closed = false;

  constructor(
    private readonly chat: { folder: ChatFolder; log: Log; state: ChatState['kind']; services: ChatServices },
    private readonly emit: (event: ComposerEvent) => void,
  ) {
    const { folder, log } = chat;
    if (!folder.otherWindow) reopen(log, folder);
    folder.onUnsavedChange(() => {
      this.#schedule();
      emit({ type: 'status' });
    });
    this.#schedule();
  }

  get status(): Partial<ChatStatus> {
    const { unsaved, otherWindow, meta } = this.chat.folder;
    if (!otherWindow) return { unsaved };
    const folders = (meta.folders ?? []).map((folder) => path.basename(folder)).join(', ');
    const runningIn = `another window${otherWindow.host ? ` on ${otherWindow.host}` : ''}${folders && `, which has "${folders}" open`}`;
    return { unsaved, runningIn, resume: undefined, planReady: false, unanswered: undefined };
  }

  close(): void {
    this.#closed = true;
    clearTimeout(this.#timer);
  }

  #schedule(): void {
    const { folder, services } = this.chat;
    clearTimeout(this.#timer);
    if (this.#closed || (folder.unsaved === undefined && !folder.otherWindow)) return;
    const check = () =>
      this.#check()
        .catch((error: unknown) => services.logError(error))
        .finally(() => this.#schedule());
    this.#timer = setTimeout(() => void check(), CHECK_MS).unref();
  }

  async #check(): Promise<void> {
    const { folder, log } = this.chat;
    // Between turns, a try must not keep the lock from other windows.
    if (this.chat.state === 'idle') folder.close();
    else folder.retry();
    if (!folder.otherWindow) return;
    if ((await folder.catchUp((entries) => log.load(entries))) === 'ended') {
      // That window may have been closed in the middle of its turn, with messages still queued.
      const { draft } = folder.meta;
      reopen(log, folder);
      if (folder.meta.draft !== draft) this.emit({ type: 'compose', text: folder.meta.draft, replace: true });
    }
    this.emit({ type: 'status' });
  }
}
