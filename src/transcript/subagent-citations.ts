import type { BetaTextCitation } from '@anthropic-ai/sdk/resources/beta/messages/messages';
import type { ResponseBlock } from '../log/blocks';
import { documentsIn, findCited } from '../log/history/documents';
import type { Log } from '../log/log';
import { startOf, type Passage } from './passage';

/**
 * Leads a citation of a subagent's answer back to its pages. The API joins the cited passages into one text, though
 * they stand apart on the page. Undefined for any other citation.
 */
export function passagesCited(log: Log, citation: BetaTextCitation): Passage[] | undefined {
  if (citation.type !== 'search_result_location' || log.subagents.size === 0) return undefined;
  const { source, cited_text: cited } = citation;
  const offered = [...log.subagents.keys()]
    .flatMap((id) => {
      const content = log.history.results.get(id)?.content;
      return Array.isArray(content) ? content : [];
    })
    .flatMap((block) => (block.type === 'search_result' && block.source === source ? block.content : []));
  const whole = [...new Set(offered.map(({ text }) => text))].filter((text) => cited.includes(text));
  const written = [...log.subagents.values()].map(({ entries }) =>
    entries.flatMap((entry) => (entry.type === 'response' ? entry.content : [])),
  );
  return (whole.length > 0 ? whole : [cited]).map((text) => {
    const quote = text.replace(/…$/, '');
    const found = written.flatMap((blocks) => locate(blocks, source, quote) ?? []);
    return { text, ...(found.find(({ start }) => start !== undefined) ?? found[0]) };
  });
}

/** The fetch in which one subagent met the quote, and the place that its own citation gave. */
function locate(blocks: ResponseBlock[], url: string, quote: string): Omit<Passage, 'text'> | undefined {
  const documents = blocks.flatMap(documentsIn);
  for (const own of blocks.flatMap((block) => (block.type === 'text' && block.citations) || [])) {
    const page = 'document_index' in own && own.cited_text.trim().startsWith(quote) && findCited(documents, own);
    if (page && page.url === url) return { callId: page.callId, start: startOf(own) };
  }
  // A PDF has no text here to look in.
  const page = documents.find((each) => each.url === url && (each.text?.includes(quote) ?? true));
  return page && { callId: page.callId };
}
