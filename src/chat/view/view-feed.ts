import { randomUUID } from 'node:crypto';
import type { Subscription } from '../../base/emitter';
import type { HostMessage, Patch } from '../../protocol';
import type { Chat } from '../chat';

const FRAME_MS = 16;

/** Keeps a view in step with a chat: everything once, and then at most one batch of patches a frame. */
export class ViewFeed {
  readonly #id = randomUUID();
  #patches: Patch[] = [];
  #timer?: NodeJS.Timeout;
  readonly #subscriptions: Subscription[];

  constructor(
    private readonly chat: Chat,
    private readonly post: (message: HostMessage) => void,
  ) {
    const { items } = chat.transcript;
    post({
      type: 'reset',
      feedId: this.#id,
      items: items.all(),
      draft: chat.folder.meta.draft,
      status: chat.status,
    });
    this.#subscriptions = [
      items.onPatch((patch) => this.#add(patch)),
      chat.onEvent((event) => (event.type === 'compose' ? post(event) : this.#schedule())),
    ];
  }

  dispose(): void {
    clearTimeout(this.#timer);
    for (const subscription of this.#subscriptions) subscription.dispose();
  }

  #add(patch: Patch): void {
    const last = this.#patches.at(-1);
    if (patch.op === 'append' && last?.op === 'append' && last.id === patch.id && last.field === patch.field) {
      last.text += patch.text;
    } else if (patch.op === 'put' && last?.op === 'put' && last.item.id === patch.item.id) {
      last.item = patch.item;
    } else {
      this.#patches.push(patch);
    }
    this.#schedule();
  }

  #schedule(): void {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.post({ type: 'update', feedId: this.#id, patches: this.#patches.splice(0), status: this.chat.status });
    }, FRAME_MS);
  }
}
