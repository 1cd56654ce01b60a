import type { BetaTextCitation } from '@anthropic-ai/sdk/resources/beta/messages/messages';
import type { ResponseBlock } from '../log/blocks';
import { documentsIn, findCited, type CitedDocument } from '../log/history/documents';
import type { Source } from './view-item';

const FALLBACK_RESULTS = 10;

type Page = Omit<Source, 'number'>;

const withoutSection = (url: string) => url.replace(/\/?(#.*)?$/, '');

/** The sources of one answer, numbered in the order in which they were first cited. */
export class Sources {
  readonly #numbered = new Map<string, Source>();
  readonly #fetched: Page[] = [];
  readonly #found: Page[] = [];

  cite(citation: BetaTextCitation, documents: () => readonly CitedDocument[]): Source & { callId?: string } {
    if ('url' in citation) return this.#number({ url: citation.url, title: citation.title ?? citation.url });
    if ('source' in citation) {
      const url = /^https?:\/\//.test(citation.source) ? citation.source : undefined;
      return this.#number({ url, title: citation.title ?? citation.source });
    }
    const document = findCited(documents(), citation);
    const title = citation.document_title ?? document?.title ?? document?.url ?? 'Document';
    return { ...this.#number({ url: document?.url, title }), callId: document?.callId };
  }

  see(block: ResponseBlock): void {
    if (block.type === 'web_search_tool_result' && Array.isArray(block.content)) {
      this.#found.push(...block.content.map(({ url, title }) => ({ url, title })));
    }
    for (const { url, title = url } of documentsIn(block)) if (url && title) this.#fetched.push({ url, title });
  }

  /** Results that a script filtered come without citations, so pages that were read count too, and then hits. */
  list(): Source[] {
    const cited = new Set([...this.#numbered.values()].map(({ url = '' }) => withoutSection(url)));
    for (const page of this.#fetched) if (!cited.has(withoutSection(page.url ?? ''))) this.#number(page);
    if (this.#numbered.size === 0) for (const page of this.#found.slice(0, FALLBACK_RESULTS)) this.#number(page);
    return [...this.#numbered.values()];
  }

  #number(page: Page): Source {
    // Each section of a page has a link of its own.
    const key = page.url === undefined ? page.title : withoutSection(page.url) + (/#.+/.exec(page.url)?.[0] ?? '');
    const source = this.#numbered.get(key) ?? { ...page, number: this.#numbered.size + 1 };
    this.#numbered.set(key, source);
    return source;
  }
}
