const URLS = /(?:[a-z][a-z0-9+.-]{1,20}:\/\/|(?<![a-z])www\.)[^\s"'`<>)\]]+/gi;
const HOST_NAMES = /(?<![\w/\\.-])(?:[\w-]+\.)+[a-z]{2,}(?![\w-])/gi;

/** Web fetch may open any URL in the user's turn, so whatever Outrider puts there by itself passes through this. */
export function withoutUrls(text: string): string {
  return text.replace(URLS, '[URL removed]');
}

/** For words that the model chose, where even a bare host name could carry data out once it stands in a user turn. */
export function withoutHosts(text: string): string {
  return withoutUrls(text).replace(HOST_NAMES, (host) => host.replaceAll('.', '[.]'));
}

/** Placeholder keys for local gateways, such as "none", are ordinary words. */
const SHORTEST_SECRET = 8;

export function withoutSecrets(text: string, secrets: Iterable<string>): string {
  for (const secret of secrets) if (secret.length >= SHORTEST_SECRET) text = text.replaceAll(secret, '[secret]');
  return text;
}
