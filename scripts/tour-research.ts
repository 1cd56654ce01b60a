// The tour's part of the model in /research: a lead and three subagents. The libraries and their pages are made up.
import {
  documentCitation,
  fetchResult,
  resultCitation,
  searchResult,
  serverCall,
  text,
  toolUse,
  type Block,
  type MessagesBody,
} from '../test/fake-api';
import { blocksOf } from '../test/fake-api/wire';

const FINDINGS: Record<string, string> = {
  tidycsv: 'tidycsv turns cells into numbers when the option cast is set.',
  rowreader: 'rowreader returns every cell as text, and has no option to change that.',
  gridparse: 'gridparse takes a type for each column, and rejects a cell that does not fit.',
};

const pageOf = (name: string) => ({
  url: `https://docs.example.com/${name}/types`,
  title: `${name}: cell types (scripted page)`,
  text: `# Cell types\n\n${'A CSV file says nothing of types.\n\n'.repeat(40)}${FINDINGS[name]}\n`,
});

const isSubagent = (body: MessagesBody) => JSON.stringify(body.system).includes('research subagent');
const news = (body: MessagesBody) => blocksOf(body.messages.at(-1)!.content);
const answersDelegate = (block: Block) => block.tool_use_id?.startsWith('toolu_delegate');

export function isResearch(body: MessagesBody): boolean {
  return isSubagent(body) || news(body).some((block) => answersDelegate(block) || block.text?.startsWith('/research'));
}

export function researchContent(body: MessagesBody): Block[] {
  if (isSubagent(body)) return lookUp(/^Does (\w+)/.exec(news(body).at(-1)!.text!)![1]!);
  return news(body).some(answersDelegate) ? report(body) : plan();
}

function plan(): Block[] {
  const calls = Object.keys(FINDINGS).map((name) => {
    const task = `Does ${name} turn CSV cells into numbers? Read its documentation, and cite it.`;
    return toolUse('delegate', { task, title: `${name}: numbers` }, { id: `toolu_delegate${crypto.randomUUID()}` });
  });
  const intro =
    '**Scripted tour.** Whatever you asked, I will compare three made-up CSV libraries, with a subagent each.';
  return [text(intro), ...calls];
}

function lookUp(name: string): Block[] {
  const { url, title, text: page } = pageOf(name);
  const search = serverCall('web_search', { query: `${name} cell types` });
  const fetch = serverCall('web_fetch', { url });
  const quote = FINDINGS[name]!;
  return [
    search,
    searchResult(search, [{ url, title }]),
    fetch,
    fetchResult(fetch, { url, title, text: page }),
    text(quote, [documentCitation({ document_index: 0, title, cited_text: quote, start: page.indexOf(quote) })]),
  ];
}

function report(body: MessagesBody): Block[] {
  const answers = JSON.stringify(news(body).filter(({ is_error }) => !is_error));
  const lines = Object.entries(FINDINGS).flatMap(([name, finding]) =>
    answers.includes(pageOf(name).url)
      ? [text('\n- '), text(finding, [resultCitation(body, pageOf(name).url)])]
      : [text(`\n- The subagent for ${name} did not finish.`)],
  );
  return [text('What the subagents found:\n'), ...lines, text('\n\nClick a number to open its page at that passage.')];
}
