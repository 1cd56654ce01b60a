import { randomUUID } from 'node:crypto';
import type { Subscription } from '../../base/emitter';
import type { HostMessage, Patch } from '../../protocol';
import type { Chat } from '../chat';

/** Prose should flow. Cards can change hundreds of times a second, as in a script, which nobody can follow. */
const PROSE_MS = 16;
const CARDS_MS = 100;

/** Keeps a view in step with a chat: everything once, and then patches in batches, while the view is visible. */
export class ViewFeed {
  readonly id = randomUUID();
  /** Items that go whole with the next batch, as they are by then. */
  readonly #changed = new Set<string>();
  readonly #appended = new Map<string, Extract<Patch, { op: 'append' }>>();
  #visible = true;
  #sentAt = 0;
  #due?: { at: number; timer: NodeJS.Timeout };
  readonly #subscriptions: Subscription[];

  constructor(
    private readonly chat: Chat,
    private readonly post: (message: HostMessage) => void,
  ) {
    const { items } = chat.transcript;
    const { draft, typed } = chat.folder.meta;
    post({ type: 'reset', feedId: this.id, items: items.all(), draft, typed, status: chat.status });
    this.#subscriptions = [
      items.onPatch((patch) => this.#add(patch)),
      chat.onEvent((event) => (event.type === 'compose' ? post(event) : this.#schedule(CARDS_MS))),
    ];
  }

  /** A hidden view gets nothing, and catches up in one batch. */
  setVisible(visible: boolean): void {
    this.#visible = visible;
    if (visible) this.#send();
    else this.#cancel();
  }

  dispose(): void {
    this.#cancel();
    for (const subscription of this.#subscriptions) subscription.dispose();
  }

  #add(patch: Patch): void {
    const id = patch.op === 'put' ? patch.item.id : patch.id;
    const earlier = this.#appended.get(id);
    if (patch.op === 'append' && !this.#changed.has(id) && patch.field === (earlier?.field ?? patch.field)) {
      this.#appended.set(id, { ...patch, text: (earlier?.text ?? '') + patch.text });
    } else {
      this.#appended.delete(id);
      this.#changed.add(id);
    }
    this.#schedule(patch.op === 'append' && patch.field === 'text' ? PROSE_MS : CARDS_MS);
  }

  #schedule(gapMs: number): void {
    const now = performance.now();
    const at = Math.max(now + PROSE_MS, this.#sentAt + gapMs);
    if (!this.#visible || (this.#due && this.#due.at <= at)) return;
    this.#cancel();
    this.#due = { at, timer: setTimeout(() => this.#send(), at - now) };
  }

  #cancel(): void {
    clearTimeout(this.#due?.timer);
    this.#due = undefined;
  }

  #send(): void {
    this.#cancel();
    this.#sentAt = performance.now();
    const { items } = this.chat.transcript;
    const whole = [...this.#changed].flatMap((id) => items.get(id) ?? []);
    const patches = [...this.#appended.values(), ...whole.map((item): Patch => ({ op: 'put', item }))];
    this.#changed.clear();
    this.#appended.clear();
    this.post({ type: 'update', feedId: this.id, patches, status: this.chat.status });
  }
}
