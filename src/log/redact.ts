import { mapStrings } from '../base/map-strings';

const URLS = /(?:[a-z][a-z0-9+.-]{1,20}:\/\/|(?<![a-z])www\.)[^\s"'`<>)\]]+/gi;
const HOST_NAMES = /(?<![\w/\\.-])(?:[\w-]+\.)+[a-z]{2,}(?![\w-])/gi;

/** Web fetch may open any URL in the user's turn, so whatever Outrider puts there by itself passes through this. */
export function withoutUrls(text: string): string {
  return text.replace(URLS, '[URL removed]');
}

const URL_HOSTS = /(?<=:\/\/|%2F%2F)[^\s/"'`<>)\]]+|(?<![a-z])www\.[^\s/"'`<>)\]]+/gi;

/** Leaves each URL readable, as `https[:]//example[.]com/a`, and no longer one that web fetch would open. */
export function withBrokenUrls(text: string): string {
  return text.replace(URL_HOSTS, (host) => host.replaceAll('.', '[.]')).replace(/(?<!\bfile):\/\//gi, '[:]//');
}

/** Removes all but the URLs that stand in `permitted` too, such as what the user has typed. */
export function withoutUrlsExcept(text: string, permitted: string): string {
  const bare = (url: string) => url.replace(/[.,;:!?]{1,5}$/, '');
  const kept = new Set(permitted.match(URLS)?.map(bare));
  return text.replace(URLS, (url) => (kept.has(bare(url)) ? url : withoutUrls(url)));
}

/** For words that the model chose, where even a bare host name could carry data out once it stands in a user turn. */
export function withoutHosts(text: string): string {
  return withoutUrls(text).replace(HOST_NAMES, (host) => host.replaceAll('.', '[.]'));
}

export const SECRET_MARK = '[secret]';

/** Placeholder keys for local gateways, such as "none", are ordinary words. */
const SHORTEST_SECRET = 8;

export function withoutSecrets(text: string, secrets: Iterable<string>): string {
  for (const secret of secrets) if (secret.length >= SHORTEST_SECRET) text = text.replaceAll(secret, SECRET_MARK);
  return text;
}

/**
 * Fields that Outrider or the API acts on: ids, paths, names, choices and encoded bytes. A secret can be an ordinary
 * word, and with that word replaced they would lead nowhere. Any other field is prose, which is shown or sent.
 */
const WORKING_FIELDS = new Set([
  ...['type', 'kind', 'level', 'remedy', 'outcome', 'of', 'resume', 'model', 'name', 'mediaType', 'media_type', 'data'],
  ...[
    'id',
    'ids',
    'mode',
    'servers',
    'tool_use_id',
    'fileId',
    'file_id',
    'baseUrl',
    'hash',
    'schema',
    'blob',
    'bytes',
    'unsaved',
    'after',
  ],
  ...['path', 'shown', 'named', 'real', 'aliases', 'files', 'missingFolder'],
  ...['domains', 'allowed_domains', 'blocked_domains', 'allowed_callers', 'required', 'enum', 'const', '$ref'],
]);

/** A copy of JSON data, with its prose passed through `redact`. */
export function redactProse<T>(value: T, redact: (text: string) => string): T {
  return mapStrings(value, (text, field) => (WORKING_FIELDS.has(field) ? text.toWellFormed() : redact(text)));
}
