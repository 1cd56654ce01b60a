import { resultObject, textOf, type Block } from '../blocks';
import type { Slot } from '../history/slot';
import { withoutHosts } from '../redact';
import { DELEGATE } from './entries';

const URL_TO_SPACE = /[a-z][a-z0-9+.-]{1,20}:\/\/\S+/gi;
const URL_TO_BRACKET = /https?:\/\/[^\s"'`<>()[\]]+/gi;
const CLOSING_MARKS = /[.,;:!?"'`>)\]*]{1,8}$/;

/** No top-level domain is spelt like one of these. */
const FILE_NAME = /\.(?:[cm]?[jt]sx?|json|ya?ml|toml|s?css|html|txt|lock|csv|xml|sql|vue|cpp|rb|go|php)$/i;

/**
 * A task becomes a user's message, where any URL can be fetched, but a model wrote it. So it keeps only the URLs that
 * its author could fetch anyway. `history` is the author's.
 */
export function withFetchableUrls(task: string, history: readonly Slot[], followsLinks: boolean): string {
  const fetchable = fetchableUrls(history, followsLinks);
  let cleaned = '';
  let from = 0;
  for (const { 0: found, index } of task.matchAll(URL_TO_SPACE)) {
    const url = [found, ...trimmed(found)].find((each) => fetchable.has(each));
    // Set apart by a space, since what follows a URL directly could be read as part of it.
    const kept = url === undefined ? '[URL removed]' : `${url} ${found.slice(url.length)}`.trimEnd();
    cleaned += withoutAddresses(task.slice(from, index)) + kept;
    from = index + found.length;
  }
  return cleaned + withoutAddresses(task.slice(from));
}

/** The URL less its last character, its last two, and so on, while those are punctuation. */
function trimmed(url: string): string[] {
  const marks = CLOSING_MARKS.exec(url)?.[0].length ?? 0;
  return Array.from({ length: marks }, (_, cut) => url.slice(0, -cut - 1));
}

function withoutAddresses(text: string): string {
  return text.replace(/\S+/g, (word) => {
    const isFile = /^[("'`]*[\w-]+(?:\.[\w-]+)+$/.test(word.replace(CLOSING_MARKS, ''));
    if (isFile && FILE_NAME.test(word.replace(CLOSING_MARKS, ''))) return word;
    return withoutHosts(word).replace(/\d+(?:\.\d+){3}/g, (address) => address.replaceAll('.', '[.]'));
  });
}

function fetchableUrls(history: readonly Slot[], followsLinks: boolean): Set<string> {
  const delegated = new Set(
    history.flatMap(({ block }) => (block.type === 'tool_use' && block.name === DELEGATE ? block.id : [])),
  );
  const texts = history.flatMap(({ role, block }) => {
    if (block.type !== 'tool_result') return role === 'user' ? userText(block) : webText(block);
    return followsLinks && !delegated.has(block.tool_use_id) ? textOf(block.content ?? '') : [];
  });
  const urls = texts.flatMap((text) => [...(text.match(URL_TO_SPACE) ?? []), ...(text.match(URL_TO_BRACKET) ?? [])]);
  return new Set(urls.flatMap((url) => [url, ...trimmed(url)]));
}

function userText(block: Block): string[] {
  return block.type === 'text' ? [block.text] : [];
}

function webText(block: Block): string[] {
  if (block.type === 'web_search_tool_result' && Array.isArray(block.content))
    return block.content.map(({ url }) => url);
  const result = resultObject(block);
  if (result?.type !== 'web_fetch_result') return [];
  const { source } = result.content;
  return [result.url, source.type === 'text' ? source.data : ''];
}
