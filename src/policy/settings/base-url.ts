import { settings } from './descriptors';
import type { Reading } from './scopes';
import type { Stated } from './stated';

/** Why nothing may be sent. With `http-consent`, `origin` is what the user has to agree to. */
export interface Blocked {
  kind: 'admin-file' | 'settings-file' | 'base-url' | 'http-consent';
  reason: string;
  origin?: string;
  /** The texts of the notices that are all that stands in the way. Sending goes on once the user has seen them. */
  unseen?: string[];
}

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

export function cleanBaseUrl(text: string): string | undefined {
  if (!/^https?:\/\//i.test(text) || !URL.canParse(text)) return undefined;
  const url = new URL(text);
  if (url.username || url.password || url.search || url.hash) return undefined;
  // The SDK adds /v1 itself.
  return url.origin + url.pathname.replace(/(\/v1(\/messages)?)?\/*$/, '');
}

export function resolveBaseUrl(
  reading: Reading,
  candidates: Stated<string>[],
  fromEnvironment: string | undefined,
  httpConsent: string[],
): { baseUrl: string; source?: string; blocked?: Blocked } {
  const [chosen, ...overruled] = candidates;
  const text = chosen?.value ?? (fromEnvironment?.trim() || undefined);
  if (text === undefined) return { baseUrl: settings.baseUrl.default };
  const source = chosen?.scope.label ?? 'ANTHROPIC_BASE_URL';
  const baseUrl = cleanBaseUrl(text);
  if (baseUrl === undefined) {
    // The value is not repeated, since it may hold a password.
    const problem = 'It must start with https:// or http:// and hold no user name, password or query.';
    if (chosen?.value) reading.notify('baseUrl', chosen.scope, problem);
    const reason = `Nothing is sent, because outrider.baseUrl (${source}) is not usable. ${problem}`;
    return { baseUrl: settings.baseUrl.default, source, blocked: { kind: 'base-url', reason } };
  }
  for (const { scope, value } of overruled) {
    if (cleanBaseUrl(value) !== baseUrl)
      reading.notify('baseUrl', scope, `It is ignored, because ${source} pins ${baseUrl}.`);
  }
  const { protocol, hostname, origin } = new URL(baseUrl);
  if (protocol === 'https:' || LOOPBACK.test(hostname) || httpConsent.includes(origin)) return { baseUrl, source };
  const reason = `${origin} is not encrypted, so your API key and code could be read on the way. Nothing is sent until you agree to that.`;
  return { baseUrl, source, blocked: { kind: 'http-consent', reason, origin } };
}
