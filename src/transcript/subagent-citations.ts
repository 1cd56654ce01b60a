import type { BetaTextCitation } from '@anthropic-ai/sdk/resources/beta/messages/messages';
import { documentsIn } from '../log/history/documents';
import type { Log } from '../log/log';

/** `callId` is the fetch whose page holds it. */
export interface Passage {
  text: string;
  callId?: string;
}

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
  const fetched = [...log.subagents.values()]
    .flatMap(({ entries }) => entries.flatMap((entry) => (entry.type === 'response' ? entry.content : [])))
    .flatMap(documentsIn)
    .filter(({ url }) => url === source);
  return (whole.length > 0 ? whole : [cited]).map((text) => {
    // A PDF has no text here to look in.
    const page = fetched.find((each) => each.text?.includes(text.replace(/…$/, '')) ?? true);
    return { text, callId: page?.callId };
  });
}
