import { reject } from './rejection';
import { history, isObject, type MessagesBody } from './wire';

type Part = Record<string, unknown>;

const isSearchResult = (part: Part) => part.type === 'search_result';
const isCited = ({ citations }: Part) => isObject(citations) && citations.enabled === true;

/** The rules for `search_result` blocks, and for citations of them. */
export function checkSearchResults(body: MessagesBody): void {
  const results: Part[] = [];
  for (const { block, path } of history(body)) {
    const parts = block.type === 'tool_result' && Array.isArray(block.content) ? block.content.filter(isObject) : [];
    if (parts.some(isSearchResult) && !parts.every(isSearchResult))
      reject(`${path}: if any block of a tool_result is a search_result, all of them must be`);
    if (block.is_error && parts.some(isSearchResult))
      reject(`${path}.tool_result: all content must be type \`text\` if \`is_error\` is true`);
    for (const result of [block, ...parts].filter(isSearchResult)) {
      checkShape(result, path);
      results.push(result);
    }
    for (const citation of Array.isArray(block.citations) ? block.citations.filter(isObject) : []) {
      if (citation.type !== 'search_result_location') continue;
      if (results[Number(citation.search_result_index)]?.source !== citation.source)
        reject(`${path}.citations: Invalid search result index ${String(citation.search_result_index)}`);
    }
  }
  if (results.some(isCited) && !results.every(isCited))
    reject('Citations must be enabled on all search results or on none');
  if (!results.every(isCited) && body.tools?.some(({ name }) => name === 'web_search'))
    reject('Citations must be enabled on all search results when the web search tool is used');
}

function checkShape({ source, title, content }: Part, path: string): void {
  if (typeof source !== 'string' || typeof title !== 'string') reject(`${path}.search_result: Field required`);
  if (!Array.isArray(content) || content.length === 0) reject(`${path}.search_result.content: must not be empty`);
  if (!content.every((part) => isObject(part) && part.type === 'text' && String(part.text ?? '').trim()))
    reject(`${path}.search_result.content: must hold text blocks that are not empty`);
}

/** A citation of the first search result of this request with that source, as the model would make it. */
export function resultCitation(body: MessagesBody, source: string, start = 0, end = start + 1) {
  const results = [...history(body)]
    .flatMap(({ block }) => [
      block,
      ...(block.type === 'tool_result' && Array.isArray(block.content) ? block.content : []),
    ])
    .filter(isSearchResult);
  const index = results.findIndex((result) => result.source === source);
  if (index === -1) throw new Error(`The request has no search result from ${source}.`);
  const { title, content } = results[index];
  const texts = content.slice(start, end).map(({ text }) => text);
  return {
    type: 'search_result_location',
    source,
    title,
    cited_text: texts.join(''),
    search_result_index: index,
    start_block_index: start,
    end_block_index: end,
  };
}
