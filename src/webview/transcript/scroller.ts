import { effect } from '@preact/signals';
import type { ItemWindow } from '../state/item-window';

/** Zoom makes scroll positions fractional, so "at the end" needs some slack. */
const SLACK = 4;
/** This close to an edge, the next page of items is brought in. */
const REACH = 200;

/** Keeps the end of the chat in view until the user scrolls up, selects text or opens a card. */
export class Scroller {
  #top = 0;
  #anchor?: { element: Element; top: number };
  readonly #listening = new AbortController();

  constructor(
    private readonly viewport: HTMLElement,
    private readonly content: HTMLElement,
    private readonly items: ItemWindow,
  ) {
    const { signal } = this.#listening;
    viewport.addEventListener('scroll', () => this.#scrolled(), { signal });
    viewport.addEventListener('click', (event) => this.#clicked(event), { signal });
    document.addEventListener('selectionchange', () => (this.#selecting() ? items.hold() : this.#followAtEnd()), {
      signal,
    });
    const sizes = new ResizeObserver(() => this.#stick());
    sizes.observe(viewport);
    sizes.observe(content);
    const stopEffect = effect(() => {
      if (items.following.value) queueMicrotask(() => this.#stick());
    });
    signal.addEventListener('abort', () => {
      sizes.disconnect();
      stopEffect();
    });
  }

  dispose(): void {
    this.#listening.abort();
  }

  /** Moves the window of items by a page, noting where an item that stays is on screen. */
  turn(pages: 1 | -1): void {
    const element = [...this.content.querySelectorAll('.item')].at(pages === -1 ? 0 : -1);
    if (!element || this.#anchor) return;
    this.#anchor = { element, top: element.getBoundingClientRect().top };
    this.items.turn(pages);
  }

  /** To be called when the window's items have been drawn. */
  drawn(): void {
    if (this.#anchor) {
      this.viewport.scrollTop += this.#anchor.element.getBoundingClientRect().top - this.#anchor.top;
      this.#top = this.viewport.scrollTop;
      this.#anchor = undefined;
    }
    this.#stick();
  }

  #stick(): void {
    if (!this.items.following.peek()) return;
    this.viewport.scrollTop = this.viewport.scrollHeight;
    this.#top = this.viewport.scrollTop;
  }

  #scrolled(): void {
    const moved = this.viewport.scrollTop - this.#top;
    this.#top = this.viewport.scrollTop;
    if (moved < 0 && this.#toEnd() > SLACK) {
      this.items.hold();
      if (this.#top < REACH && this.items.hasEarlier.value) this.turn(-1);
    } else if (moved > 0 && this.#toEnd() < REACH && this.items.hasLater.value) {
      this.turn(1);
    } else if (moved !== 0) {
      this.#followAtEnd();
    }
  }

  #clicked({ target }: Event): void {
    if (!(target instanceof Element) || !target.closest('[aria-expanded]')) return;
    this.items.hold();
    requestAnimationFrame(() => this.#followAtEnd());
  }

  #followAtEnd(): void {
    if (this.#toEnd() <= SLACK && !this.items.hasLater.value && !this.#selecting()) this.items.follow();
  }

  #toEnd(): number {
    const { scrollHeight, scrollTop, clientHeight } = this.viewport;
    return scrollHeight - scrollTop - clientHeight;
  }

  #selecting(): boolean {
    const selection = getSelection();
    return selection !== null && !selection.isCollapsed && this.content.contains(selection.anchorNode);
  }
}
