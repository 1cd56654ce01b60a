import { computed, signal } from '@preact/signals';
import type { Mention } from '../../protocol';
import { post } from '../host';

/** Typing on is quicker than reading further. */
const MOST = 10;

/** The `@` word that ends at the caret. */
export const typedMention = signal<{ start: number; query: string }>();
/** They stay while the next answer is on its way, so that the list does not flicker. */
export const mentionOptions = signal<readonly Mention[]>([]);
/** The path that the user has moved to with the arrow keys. */
export const steeredTo = signal<string>();

/**
 * The option that Enter takes, or -1 if Enter is left to send. A plain word such as `@test` matches some file in most
 * workspaces, so the first option is taken unasked only if it completes what is clearly a path.
 */
export const activeMention = computed(() => {
  const steered = mentionOptions.value.findIndex(({ path }) => path === steeredTo.value);
  const typed = typedMention.value?.query.toLowerCase() ?? '';
  const first = mentionOptions.value[0]?.path.toLowerCase();
  if (steered >= 0 || first === undefined) return steered;
  return typed === '' || (/[/.]\w/.test(typed) && first !== typed && first.includes(typed)) ? 0 : -1;
});

export function completeMention(beforeCaret: string): void {
  const query = /(?:^|[\s(])@(\S*)$/.exec(beforeCaret.slice(-500))?.[1];
  if (query === undefined) return closeMentions();
  const asked = typedMention.value?.query;
  typedMention.value = { start: beforeCaret.length - query.length - 1, query };
  if (query === asked) return;
  steeredTo.value = undefined;
  post({ type: 'findMentions', query });
}

export function offerMentions(query: string, options: Mention[]): void {
  if (query !== typedMention.value?.query) return;
  mentionOptions.value = options.slice(0, MOST);
}

export function closeMentions(): void {
  typedMention.value = undefined;
  if (mentionOptions.value.length > 0) mentionOptions.value = [];
}
