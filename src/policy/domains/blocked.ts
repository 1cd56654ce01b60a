import type { Reading } from '../settings/scopes';
import { parseEntries } from './entry';

/** An entry of `web.blockedDomains` as it binds what connects from this machine, which can reach private addresses. */
export interface BlockedPlace {
  /** Covers its subdomains. It is missing if the entry cannot be understood, which then blocks everything. */
  host?: string;
  /** Only a private name or an address is blocked on one port. */
  port?: string;
  path: string;
  /** The entry and its scope, for a message. */
  label: string;
}

const hostOf = (url: URL) => url.hostname.replace(/\.$/, '');

function placeOf(typed: string): Omit<BlockedPlace, 'label'> {
  const address = `x://${typed.replace(/^([a-z*]+:)?\/\//i, '').replace(/^\*?\./, '')}`;
  const web = address.replace('x', 'http');
  if (!URL.canParse(address) || !URL.canParse(web) || /[\s@]/.test(typed)) return { path: '' };
  const url = new URL(web);
  if (!/^([\w.-]+|\[.*\])$/.test(url.hostname)) return { path: '' };
  return { host: hostOf(url), port: new URL(address).port || undefined, path: url.pathname.replace(/[/*]+$/, '') };
}

export function blockedPlaces({ stated }: Reading): BlockedPlace[] {
  return stated('web.blockedDomains').flatMap(({ scope, value }) =>
    value
      .flatMap((text) => parseEntries(text, 'block'))
      .map((entry) => ({
        ...('site' in entry ? entry.site : placeOf(entry.typed)),
        label: `"${entry.typed}" (${scope.label})`,
      })),
  );
}

/** Servers differ on letter case and on escapes in a path, so neither gets round a block. */
const plainPath = (path: string) =>
  path
    .replace(/%([0-7][\da-f])/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)))
    .replace(/\/+/g, '/')
    .toLowerCase();

/** Why `web.blockedDomains` bars this address, if it does. */
export function whyBlocked(url: URL, places: readonly BlockedPlace[]): string | undefined {
  const port = url.port || (url.protocol === 'http:' ? '80' : '443');
  const place = places.find(
    (each) =>
      each.host === undefined ||
      (`.${hostOf(url)}`.endsWith(`.${each.host}`) &&
        (each.port ?? port) === port &&
        plainPath(url.pathname).startsWith(plainPath(each.path).replace(/\*.*/, ''))),
  );
  if (!place) return undefined;
  return place.host === undefined
    ? `${url.host} is blocked until ${place.label} in outrider.web.blockedDomains is fixed: it is not a domain name.`
    : `${url.host} is blocked by ${place.label} in outrider.web.blockedDomains.`;
}
