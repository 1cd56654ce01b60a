import type { BatchView, Query, RowPage } from '../../batch-protocol';

/** What a tab shows: a draft, and then its job. */
export interface Page {
  view(): Promise<BatchView>;
  rows(query: Query, from: number, count: number): Promise<RowPage>;
  /** The user has come back to the tab. */
  shown(): Promise<void>;
  /** The user has closed the tab. */
  closed(): Promise<void>;
}

/** What a page can ask of its tab. */
export interface PageHost {
  refresh(): void;
  show(page: Page): void;
  close(): void;
}
