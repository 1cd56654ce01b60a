import type { Attachment } from '../../src/chat/composer/attachment';
import { scriptOf, type Block } from '../../src/log/blocks';
import { documentsIn } from '../../src/log/history/documents';
import type { Scenario } from './scenario';
import { blocksOf, type Session } from './session';
import { claim, need } from './verdict';

const cite = (url: string) =>
  `Call web_fetch directly, not from code, for ${url}. Say in one sentence what the page is for, and cite it.`;
const PAGE = 'https://example.com';

const citationsIn = (blocks: Block[]) =>
  blocks
    .flatMap((block) => (block.type === 'text' ? (block.citations ?? []) : []))
    .filter((citation) => 'document_index' in citation);

function fetched({ received }: Session, by: 'model' | 'script') {
  const calls = received.filter((block) => block.type === 'server_tool_use').filter(({ name }) => name === 'web_fetch');
  const ids = calls.filter((call) => Boolean(scriptOf(call)) === (by === 'script')).map(({ id }) => id);
  return received.flatMap(documentsIn).some(({ callId }) => callId && ids.includes(callId));
}

/** `from` is the number of blocks that had been received before the last turn. */
function checkIndexes(session: Session, from: number) {
  const attached = blocksOf(session.last).filter(({ type }) => type === 'document');
  const documents = [...attached, ...session.received].flatMap(documentsIn);
  const holds = (index: number, quote: string) => documents[index]?.text?.includes(quote.trim());
  const telling = citationsIn(session.received.slice(from)).filter(
    ({ cited_text }) => holds(documents.length - 1, cited_text) && !holds(0, cited_text),
  );
  need(telling.length > 0, 'The model cited nothing that is only in the last page.');
  for (const { document_index, cited_text } of telling)
    claim(holds(document_index, cited_text), `Document ${documents.length - 1} was cited as ${document_index}.`);
}

const source = { type: 'text', media_type: 'text/plain', data: 'The trail is twelve kilometres long.' } as const;
const note: Attachment = {
  kind: 'file',
  label: 'note',
  blocks: [{ type: 'document', source, citations: { enabled: true } }],
};

export const citationScenarios: Scenario[] = [
  {
    name: 'citations-both-callers',
    rule: 'With both callers allowed, a direct fetch still gives citations',
    settings: { 'web.fetch': true, 'web.dynamicFiltering': true, 'sandbox.enabled': true },
    async play(session) {
      await session.probe(cite(PAGE));
      need(JSON.stringify(session.last.tools).includes('"direct","code_execution'), 'The request had one caller only.');
      need(fetched(session, 'model'), 'The model did not fetch the page directly.');
      if (citationsIn(session.received).length > 0) return;
      session.configure({ 'web.dynamicFiltering': false });
      await session.prepare(cite(PAGE));
      need(citationsIn(session.received).length > 0, 'The model cited nothing, with one caller or with both.');
      claim(false, 'Citations came only when the direct caller was the only one.');
    },
  },
  {
    name: 'index-attached',
    rule: 'document_index counts attached documents and fetched pages together, in order',
    settings: { 'web.fetch': true },
    async play(session) {
      await session.probe(cite(PAGE), [note]);
      checkIndexes(session, 0);
    },
  },
  {
    name: 'index-scripted',
    rule: 'document_index counts pages that a script fetched in an earlier turn',
    settings: { 'web.fetch': true, 'web.dynamicFiltering': true, 'sandbox.enabled': true },
    async play(session) {
      await session.prepare('From code, fetch https://www.iana.org/about and print only its length.');
      need(fetched(session, 'script'), 'The model did not fetch the page from code.');
      const from = session.received.length;
      await session.probe(cite(PAGE));
      checkIndexes(session, from);
    },
  },
];
