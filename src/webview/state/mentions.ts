import { signal } from '@preact/signals';
import type { Mention } from '../../protocol';
import { post } from '../host';

/** Typing on is quicker than reading further. */
const MOST = 10;

/** The `@` word that ends at the caret. */
export const typedMention = signal<{ start: number; query: string }>();
/** They stay while the next answer is on its way, so that the list does not flicker. */
export const mentionOptions = signal<readonly Mention[]>([]);
export const activeMention = signal(0);

export function completeMention(beforeCaret: string): void {
  const query = /(?:^|[\s(])@(\S*)$/.exec(beforeCaret.slice(-500))?.[1];
  if (query === undefined) return closeMentions();
  const asked = typedMention.value?.query;
  typedMention.value = { start: beforeCaret.length - query.length - 1, query };
  if (query !== asked) post({ type: 'findMentions', query });
}

export function offerMentions(query: string, options: Mention[]): void {
  if (query !== typedMention.value?.query) return;
  mentionOptions.value = options.slice(0, MOST);
  activeMention.value = 0;
}

export function closeMentions(): void {
  typedMention.value = undefined;
  if (mentionOptions.value.length > 0) mentionOptions.value = [];
}
