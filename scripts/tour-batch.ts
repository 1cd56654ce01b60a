// The tour's part of the model in a batch over sample/huts.csv. The huts and their pages are made up.
import { searchResult, serverCall, text, type Block, type MessagesBody, type Reply } from '../test/fake-api';
import { blocksOf } from '../test/fake-api/wire';

const SEASONS: Record<string, string> = {
  'Larch Hut': 'June to September',
  'Marmot Lodge': 'July to September',
  'Old Tollhouse': 'All year',
  'Three Tarns Hut': 'July and August',
  'Wind Gap Shelter': 'All year, unstaffed',
  'Juniper House': 'May to October',
};
/** Its first request fails, so that there is a row to retry. */
const FAILS_ONCE = 'Wind Gap Shelter';

const textOf = (content: unknown) =>
  blocksOf((content ?? '') as string | Block[])
    .map((block) => block.text ?? '')
    .join('\n');

export const isBatchRow = (body: MessagesBody) => textOf(body.system).includes('in a batch job');

/** A responder for the rows of batches and their trials. */
export function tourBatch(): (body: MessagesBody) => Reply {
  let hasFailed = false;
  return (body) => {
    const prompt = textOf(body.messages[0]?.content);
    const hut = Object.keys(SEASONS).find((name) => prompt.includes(name));
    if (hut === FAILS_ONCE && !hasFailed) {
      hasFailed = true;
      return { status: 500, error: { type: 'api_error', message: 'A scripted failure. Retry this row.' } };
    }
    const answer = hut ? `${SEASONS[hut]} (scripted)` : 'The scripted tour knows only the {{Hut}} column of huts.csv.';
    const wanted = /exactly these keys.*?(\{.*\})/.exec(textOf(body.system))?.[1];
    const columns = wanted && Object.keys(JSON.parse(wanted)).map((column) => [column, answer]);
    const reply = text(columns ? JSON.stringify(Object.fromEntries(columns)) : answer);
    if (!hut || !body.tools?.some((tool) => tool.name === 'web_search')) return { content: [reply] };
    const search = serverCall('web_search', { query: `${hut} opening season` });
    const page = { url: `https://huts.example.com/${encodeURIComponent(hut)}`, title: `${hut} (scripted page)` };
    return { content: [search, searchResult(search, [page]), reply] };
  };
}
