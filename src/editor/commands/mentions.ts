import type { Chat } from '../../chat/chat';
import { isDeniedPath } from '../../policy/permissions/decide';
import type { Mention } from '../../protocol';
import { mentionSearch } from '../../workspace/search/mentions';

/** How long one listing of the workspace serves. Each new `@` lists it again. */
const FRESH_MS = 60_000;

let listing: { at: number; search: Promise<(query: string) => Mention[]> } | undefined;

export async function findMentions(chat: Chat, query: string): Promise<Mention[]> {
  if (!listing || query === '' || Date.now() - listing.at > FRESH_MS) {
    listing = {
      at: Date.now(),
      search: mentionSearch(chat.services.workspace, (path) => isDeniedPath(path, chat.policy)),
    };
  }
  return (await listing.search)(query);
}
