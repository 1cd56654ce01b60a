import type { Log } from '../log/log';
import { isStricter, type Policy } from '../policy/policy';
import type { ChatFolder } from '../store/chat-folder';
import type { ChatServices } from './services';

/** The window's policy, as one chat's own choices and past narrow it. */
export class ChatPolicy {
  current: Policy;
  #loosest = new AbortController();

  constructor(private readonly chat: { log: Log; folder: ChatFolder; services: ChatServices }) {
    this.current = this.#resolve();
  }

  /** Aborts when the policy becomes stricter than it is now, or the chat closes. */
  get untilStricter(): AbortSignal {
    return this.#loosest.signal;
  }

  /** Resolves the policy again, and says how it has changed. */
  refresh(): 'same' | 'changed' | 'stricter' {
    const [previous, next] = [this.current, this.#resolve()];
    if (JSON.stringify(next) === JSON.stringify(previous)) return 'same';
    this.current = next;
    // Nothing was permitted while it was blocked.
    if (previous.blocked || !isStricter(next, previous)) return 'changed';
    this.#loosest.abort();
    this.#loosest = new AbortController();
    return 'stricter';
  }

  close(): void {
    this.#loosest.abort();
  }

  #resolve(): Policy {
    const { log, folder, services } = this.chat;
    const { mode, model, effort } = folder.meta;
    const barredDomains = [...folder.meta.barredDomains, ...log.history.barredDomains];
    return services.policy({ zeroDataRetention: log.history.zeroDataRetention, mode, model, effort, barredDomains });
  }
}
