import { computed, signal, type ReadonlySignal } from '@preact/signals';

const PAGE = 40;
const MOST = 3 * PAGE;

/** Which items are in the DOM: the latest page while the view follows the chat, else a bounded run that stays put. */
export class ItemWindow {
  readonly #heldAt = signal<number>();
  readonly following = computed(() => this.#heldAt.value === undefined);
  readonly start = computed(() => {
    const held = this.#heldAt.value;
    return held !== undefined && held < this.count.value ? held : Math.max(0, this.count.value - PAGE);
  });
  readonly end = computed(() => Math.min(this.count.value, this.start.value + MOST));
  readonly hasEarlier = computed(() => this.start.value > 0);
  readonly hasLater = computed(() => this.end.value < this.count.value);

  constructor(private readonly count: ReadonlySignal<number>) {}

  follow(): void {
    this.#heldAt.value = undefined;
  }

  hold(): void {
    this.#heldAt.value = this.start.value;
  }

  turn(pages: 1 | -1): void {
    this.#heldAt.value = Math.max(0, this.start.value + pages * PAGE);
  }
}
