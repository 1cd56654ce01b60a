import type { BetaTextCitation } from '@anthropic-ai/sdk/resources/beta/messages/messages';

/** A cited text. `callId` is the fetch whose page holds it, and `start` is where the API says that it begins. */
export interface Passage {
  text: string;
  callId?: string;
  start?: number;
}

export const startOf = (citation: BetaTextCitation) =>
  citation.type === 'char_location' ? citation.start_char_index : undefined;

/**
 * Where a passage stands in its page, which may hold the same words more than once. `start` counts characters, and
 * white space that was trimmed off the passage can lie between the two, so the nearest match is taken.
 */
export function findPassage(page: string, passage: string, start = 0): number | undefined {
  const from = Array.from(page).slice(0, start).join('').length;
  const matches = [page.indexOf(passage, from), page.lastIndexOf(passage, from)].filter((at) => at !== -1);
  return matches.sort((a, b) => Math.abs(a - from) - Math.abs(b - from))[0];
}
