import type { ChatView } from '../state/chat-view';

/** Steps through a chat's earlier messages, from an empty composer and for as long as the text is left as it came. */
export class Recall {
  #back = 0;

  constructor(private readonly chat: ChatView | undefined) {}

  /** The text that the key brings up, if any. */
  step(key: string, { value, selectionStart, selectionEnd }: HTMLTextAreaElement): string | undefined {
    if (key !== 'ArrowUp' && key !== 'ArrowDown') return undefined;
    const texts = ['', ...new Set(this.chat?.userTexts().reverse())];
    if (value === '') this.#back = 0;
    // A text box turns every line ending into a line feed.
    if (value !== texts[this.#back]?.replace(/\r\n?/g, '\n')) return undefined;
    const up = key === 'ArrowUp';
    if ((up ? value.slice(0, selectionStart) : value.slice(selectionEnd)).includes('\n')) return undefined;
    const next = this.#back + (up ? 1 : -1);
    if (texts[next] !== undefined) this.#back = next;
    return texts[next];
  }
}
