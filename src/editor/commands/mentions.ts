import { isDeniedPath } from '../../policy/permissions';
import type { Mention } from '../../protocol';
import type { App } from '../app';

/** How long one listing of the workspace serves. Each new `@` lists it again. */
const FRESH_MS = 60_000;

let listing: { at: number; search: Promise<(query: string) => Mention[]> } | undefined;

export async function findMentions({ services, current }: App, query: string): Promise<Mention[]> {
  const { mentionSearch } = await import('../../workspace/mentions');
  if (!listing || query === '' || Date.now() - listing.at > FRESH_MS) {
    listing = {
      at: Date.now(),
      search: mentionSearch(services.workspace, (path) => isDeniedPath(path, current.chat.policy)),
    };
  }
  return (await listing.search)(query);
}
