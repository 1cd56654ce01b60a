import { Emitter } from '../base/emitter';
import type { CallItem, Item, Patch } from './view-item';

type Append = Extract<Patch, { op: 'append' }>;

/** The panel's items in order. Every change is also told to `onPatch`, so a view can follow without a rebuild. */
export class Items {
  readonly #patched = new Emitter<Patch>();
  readonly onPatch = this.#patched.event;
  readonly #items = new Map<string, Item>();

  all(): Item[] {
    return [...this.#items.values()];
  }

  get(id: string): Item | undefined {
    return this.#items.get(id);
  }

  call(id: string): CallItem | undefined {
    const item = this.#items.get(id);
    return item?.kind === 'call' ? item : undefined;
  }

  put(item: Item): void {
    this.#items.set(item.id, item);
    this.#patched.fire({ op: 'put', item });
  }

  updateCall(id: string, change: Partial<CallItem>): void {
    const card = this.call(id);
    if (card) this.put({ ...card, ...change });
  }

  append(id: string, field: Append['field'], text: string): void {
    const item = this.#items.get(id);
    const before: unknown = item && Reflect.get(item, field);
    if (!item || typeof before !== 'string') return;
    this.#items.set(id, { ...item, [field]: before + text });
    this.#patched.fire({ op: 'append', id, field, text });
  }
}
