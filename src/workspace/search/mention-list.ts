import type { PathUse } from '../../policy/permissions/effect';
import type { Workspace } from '../workspace';
import { mentionSearch, type Mentionable } from './mentions';

/** The editor does not watch every folder, so a listing grows old even if no change was reported. */
const FRESH_MS = 5 * 60_000;

interface Listing {
  /** What it depends on besides the files. With another key it cannot serve at all. */
  key: string;
  search: ReturnType<typeof mentionSearch>;
}

/** One listing of the workspace serves every `@`, until files come or go. */
export class MentionList {
  #listing?: Listing;
  #freshUntil = 0;
  #renewing?: Promise<void>;
  #lastQuery = '';

  constructor(private readonly workspace: Workspace) {}

  invalidate(): void {
    this.#freshUntil = 0;
  }

  /** Yields the matches at once. If the listing was out of date, it yields them again from a new one. */
  async *find(
    query: string,
    denied: { rules: unknown; has: (path: PathUse) => boolean },
  ): AsyncGenerator<Mentionable[]> {
    const key = JSON.stringify([denied.rules, this.workspace.roots()]);
    const list = (): Listing => {
      this.#freshUntil = Date.now() + FRESH_MS;
      return { key, search: mentionSearch(this.workspace, denied.has) };
    };
    // A build can make files all the time, and typing on must not list them at every key.
    const typesOn = query.length > this.#lastQuery.length && query.startsWith(this.#lastQuery);
    this.#lastQuery = query;
    if (this.#listing?.key !== key) this.#listing = list();
    else if (Date.now() > this.#freshUntil && !typesOn) this.#renewing ??= this.#adopt(list());
    const [listing, renewing] = [this.#listing, this.#renewing];
    try {
      yield (await listing.search)(query);
      await renewing;
      if (renewing && query === this.#lastQuery) yield (await this.#listing.search)(query);
    } catch (error) {
      this.#listing = undefined;
      throw error;
    }
  }

  async #adopt(next: Listing): Promise<void> {
    // Whoever uses it next reports a failure.
    await next.search.catch(() => undefined);
    if (this.#listing?.key === next.key) this.#listing = next;
    this.#renewing = undefined;
  }
}
