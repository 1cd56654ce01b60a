import { computed, signal } from '@preact/signals';
import type { CallItem, Item, Patch } from '../../protocol';
import { ItemWindow } from './item-window';
import { ScriptCalls, type Row } from './row';

const TRAILERS = new Set<Item['kind']>(['cost', 'changes', 'file']);

export class ChatView {
  readonly #byId = new Map<string, Row>();
  /** Grows in place, which `#count` reports, so that adding an item does not copy the list. */
  readonly #top = signal<Row[]>([]);
  readonly #count = signal(0);
  readonly window = new ItemWindow(this.#count);
  readonly empty = computed(() => this.#count.value === 0);
  readonly visible = computed(() => this.#top.value.slice(this.window.start.value, this.window.end.value));
  /** The last item, apart from those that sum up a turn. */
  readonly last = computed(() =>
    this.#count.value === 0
      ? undefined
      : this.#top.value.findLast(({ item }) => !TRAILERS.has(item.peek().kind))?.item.value,
  );
  /** The calls that wait for the user's answer, oldest first. */
  readonly approvals = signal<readonly CallItem[]>([]);

  constructor(
    readonly feedId: string,
    items: readonly Item[],
    typed: Record<string, string> = {},
  ) {
    for (const item of items) this.#put(item);
    for (const [id, text] of Object.entries(typed)) {
      const row = this.#byId.get(id);
      if (row) row.typed.value = text;
    }
  }

  userTexts(): string[] {
    return this.#top.value.flatMap(({ item: { value } }) => (value.kind === 'user' && value.text ? [value.text] : []));
  }

  apply(patch: Patch): void {
    if (patch.op === 'put') return this.#put(patch.item);
    const item = this.#byId.get(patch.id)?.item;
    const before: unknown = item && Reflect.get(item.value, patch.field);
    if (item && typeof before === 'string') item.value = { ...item.value, [patch.field]: before + patch.text };
  }

  #put(item: Item): void {
    const row = this.#byId.get(item.id) ?? this.#add(item);
    row.item.value = item;
    if (item.kind !== 'call') return;
    const script = this.#scriptOf(item);
    if (script) (script.nested.value ??= new ScriptCalls()).record(row, item);
    const listed = this.approvals.value.some(({ id }) => id === item.id);
    if (item.approval && !listed) this.approvals.value = [...this.approvals.value, item];
    if (!item.approval && listed) this.approvals.value = this.approvals.value.filter(({ id }) => id !== item.id);
  }

  #add(item: Item): Row {
    const row: Row = {
      id: item.id,
      item: signal(item),
      nested: signal(),
      transcript: signal([]),
      open: signal(),
      typed: signal(),
    };
    this.#byId.set(item.id, row);
    if (this.#scriptOf(item)) return row;
    const owner = this.#byId.get(item.subagent ?? '');
    if (owner) owner.transcript.value = [...owner.transcript.value, row];
    else this.#count.value = this.#top.value.push(row);
    return row;
  }

  #scriptOf(item: Item): Row | undefined {
    return item.kind === 'call' && item.parent ? this.#byId.get(item.parent) : undefined;
  }
}
