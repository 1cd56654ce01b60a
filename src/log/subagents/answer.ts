import type { BetaSearchResultBlockParam, BetaTextCitation } from '@anthropic-ai/sdk/resources/beta/messages/messages';
import { oneLine, shorten } from '../../base/text';
import { answeredId, isCall, type ResponseBlock, type ResultContent } from '../blocks';
import type { Entry, SharedFile } from '../entry';
import { documentsIn, findCited, type CitedDocument } from '../history/documents';
import { filesIn } from '../history/files';

const PASSAGE_CHARS = 2000;
const FINDINGS_CHARS = 12_000;

/** `files` are those that the subagent read or was given as instructions. Any of them can stand in what it says. */
export interface Answer {
  content: ResultContent;
  files: SharedFile[];
}

interface CitedPage {
  number: number;
  title: string;
  passages: Set<string>;
}

export function taskOf(entries: readonly Entry[]): string {
  return entries.find((entry) => entry.type === 'user')?.text ?? '';
}

/**
 * What a finished subagent hands back: each page that it cited, with the cited passages, and its report. As search
 * results, they can be cited in turn. Undefined if it has not finished, or wrote no report.
 */
export function answerOf(entries: readonly Entry[]): Answer | undefined {
  const [last, end] = entries.filter(({ type }) => type !== 'file').slice(-2);
  if (last?.type !== 'response' || end?.type !== 'end' || end.resume) return undefined;
  const blocks = entries.flatMap((entry) => (entry.type === 'response' && !entry.discarded ? entry.content : []));
  const afterWork = blocks.findLastIndex((block) => isCall(block) || answeredId(block) !== undefined) + 1;
  const { prose, pages } = readProse(blocks.slice(afterWork), blocks.flatMap(documentsIn));
  if (!prose) return undefined;
  const sources = [...pages].map(([url, { title, passages }]) => searchResult(url, title, [...passages]));
  const key = [...pages].map(([url, { number }]) => `[${number}] ${url}`).join('\n');
  const paragraphs = [...prose.split(/\n\s*\n/), key, pagesRead(blocks, pages)].filter((text) => text.trim());
  const report = searchResult('subagent', `Report: ${oneLine(taskOf(entries), 80)}`, paragraphs);
  return { content: [...sources, report], files: filesRead(entries) };
}

/** What a subagent had when it ended early. An error result can hold only text. */
export function findingsOf(entries: readonly Entry[], why: string): Answer {
  const blocks = entries.flatMap((entry) => (entry.type === 'response' ? entry.content : []));
  const { prose, pages } = readProse(blocks, blocks.flatMap(documentsIn));
  const cited = [...pages].map(([url, { number, passages }]) => `[${number}] ${url}\n${[...passages].join('\n')}`);
  const found = [shorten(prose, FINDINGS_CHARS), shorten(cited.join('\n\n'), FINDINGS_CHARS), pagesRead(blocks, pages)]
    .filter(Boolean)
    .join('\n\n');
  return { content: found ? `${why}\n\nWhat it had found:\n\n${found}` : why, files: filesRead(entries) };
}

/** The text, with a numbered mark after each claim that cites a page. */
function readProse(blocks: ResponseBlock[], documents: CitedDocument[]) {
  const pages = new Map<string, CitedPage>();
  const mark = (citation: BetaTextCitation) => {
    const { url, title } = 'document_index' in citation ? (findCited(documents, citation) ?? {}) : pageOf(citation);
    const passage = shorten(citation.cited_text.trim(), PASSAGE_CHARS);
    if (!url || !passage) return '';
    const page = pages.get(url) ?? { number: pages.size + 1, title: title || url, passages: new Set() };
    pages.set(url, page);
    page.passages.add(passage);
    return `[${page.number}]`;
  };
  const parts = blocks.map((block) =>
    block.type === 'text' ? block.text + [...new Set(block.citations?.map(mark))].join('') : '\n\n',
  );
  return {
    prose: parts
      .join('')
      .replace(/\n{3,}/g, '\n\n')
      .trim(),
    pages,
  };
}

function pageOf(citation: BetaTextCitation): { url?: string; title?: string | null } {
  return 'url' in citation ? citation : {};
}

/** Pages that a script filtered come without citations, and may still be what a report rests on. */
function pagesRead(blocks: ResponseBlock[], cited: ReadonlyMap<string, CitedPage>): string {
  const urls = blocks.flatMap(documentsIn).flatMap(({ url }) => (url && !cited.has(url) ? url : []));
  return urls.length > 0 ? `Pages read, and not cited:\n${[...new Set(urls)].join('\n')}` : '';
}

/** Without their hashes: the parent has not seen these files, and may not overwrite them unread. */
function filesRead(entries: readonly Entry[]): SharedFile[] {
  return [...new Set(entries.flatMap(filesIn))].map((path) => ({ path }));
}

function searchResult(source: string, title: string, texts: string[]): BetaSearchResultBlockParam {
  const content = texts.map((text) => ({ type: 'text' as const, text }));
  return { type: 'search_result', source, title, content, citations: { enabled: true } };
}
