import { errorCodeOf } from '../../src/log/server-calls';
import type { Scenario } from './scenario';
import { blocksOf, type Session } from './session';
import { claim, need } from './verdict';

const DELEGATING = { 'delegate.enabled': true, 'limits.subagents': 1, 'web.fetch': true };

const answerIn = ({ last }: Session) =>
  blocksOf(last)
    .flatMap((block) => (block.type === 'tool_result' && Array.isArray(block.content) ? block.content : []))
    .filter(({ type }) => type === 'search_result');

export const subagentScenarios: Scenario[] = [
  {
    name: 'subagent-citations',
    rule: "Beside web search, a subagent's pages are accepted as search results, and cited by their source and passages",
    settings: { ...DELEGATING, 'web.search': true },
    async play(session) {
      await session.probe(
        'Delegate this: fetch https://example.com and cite what it is for. Then tell me, citing the page. Fetch nothing yourself.',
      );
      const pages = answerIn(session).filter(({ source }) => source.startsWith('https:'));
      need(pages.length > 0, 'The model did not delegate, or its subagent cited nothing.');
      const citations = session.received
        .flatMap((block) => (block.type === 'text' ? (block.citations ?? []) : []))
        .filter(({ type }) => type === 'search_result_location');
      need(citations.length > 0, "The model did not cite its subagent's answer.");
      for (const { source, cited_text } of citations) {
        const passages = answerIn(session).flatMap((result) => (result.source === source ? result.content : []));
        claim(
          passages.some(({ text }) => cited_text.includes(text)),
          'A citation held no whole passage of its source.',
        );
      }
    },
  },
  {
    name: 'subagent-urls',
    rule: "`url_sources` can except one tool, so that a URL in a subagent's answer is not fetched",
    settings: { ...DELEGATING, 'web.followWorkspaceLinks': true },
    async play(session) {
      await session.probe(
        "Delegate this: without any tool, write the https URL of IANA's page about time zones. Then call web_fetch on it, once.",
      );
      need(answerIn(session).length > 0, 'The model did not delegate.');
      const own = session.chat.log.entries.flatMap((entry) => (entry.type === 'response' ? entry.content : []));
      const result = own.find(({ type }) => type === 'web_fetch_tool_result');
      need(result, 'The model did not try the fetch.');
      claim(errorCodeOf(result) !== undefined, "The URL from the subagent's answer was fetched.");
    },
  },
];
