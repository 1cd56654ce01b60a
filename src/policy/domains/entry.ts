/** A host with its subdomains, and a path prefix that is empty for the whole site. */
export interface Site {
  host: string;
  path: string;
}

export type ParsedEntry = { typed: string } & (
  | { site: Site; remarks: string[] }
  /** `unreachable` marks a private name or address, which Anthropic's servers never visit. */
  | { fault: string; unreachable?: boolean }
);

const LABEL = /^[a-z0-9_]([a-z0-9_-]{0,61}[a-z0-9_])?$/;
const PRIVATE_NAME = /(^|\.)(localhost|local|internal|localdomain|invalid)$/;
const PRIVATE_ADDRESS = /^(\[::1\]|(10|127|192\.168|169\.254|172\.(1[6-9]|2\d|3[01]))(\.\d+)+)$/;
const COUNTRY_SUFFIX = /^(ac|co|com|edu|gov|net|org)\.[a-z]{2}$/;

export const siteText = (site: Site): string => site.host + site.path;

export function toSite(text: string): Site {
  const [host = ''] = text.split('/', 1);
  return { host, path: text.slice(host.length) };
}

const hostWithin = (inner: string, outer: string) => inner === outer || inner.endsWith(`.${outer}`);
const pathWithin = (inner: string, outer: string) => inner === outer || inner.startsWith(`${outer}/`);

/** True only when certain, whether the API ends a path prefix at a slash or anywhere. */
export const covers = (outer: Site, inner: Site): boolean =>
  hostWithin(inner.host, outer.host) && pathWithin(inner.path, outer.path);

/** False only when certain, whatever the API makes of wildcards and letter case in paths. */
export function mayOverlap(a: Site, b: Site): boolean {
  if (!hostWithin(a.host, b.host) && !hostWithin(b.host, a.host)) return false;
  const head = (site: Site) => site.path.toLowerCase().replace(/\*.*/, '');
  return head(a).startsWith(head(b)) || head(b).startsWith(head(a));
}

/** What both sites certainly include. */
export function intersection(a: Site, b: Site): Site | undefined {
  const narrower = (x: string, y: string, within: typeof hostWithin) => {
    if (within(x, y)) return x;
    return within(y, x) ? y : null;
  };
  const host = narrower(a.host, b.host, hostWithin);
  const path = host === null ? null : narrower(a.path, b.path, pathWithin);
  return host === null || path === null ? undefined : { host, path };
}

function parseOne(typed: string, list: 'allow' | 'block'): ParsedEntry {
  const bare = typed.replace(/^(https?:|\*:)?\/\//i, '');
  const name = bare.replace(/^\*?\./, '');
  if (/^[^/]*:\/\/|^\/|[\s\\]/.test(name) || !URL.canParse(`https://${name}`)) {
    return { typed, fault: 'it is not a domain name' };
  }
  const url = new URL(`https://${name}`);
  const host = url.hostname.replace(/\.$/, '');
  const path = url.pathname.replace(/[/*]+$/, '').replace(/[$,|^!]/g, (c) => `%${c.charCodeAt(0).toString(16)}`);
  const labels = host.split('.');
  if (url.username || url.password) return { typed, fault: 'it holds a user name' };
  if (PRIVATE_NAME.test(host) || PRIVATE_ADDRESS.test(host)) {
    return { typed, fault: 'the web tools never reach private addresses', unreachable: true };
  }
  if (/\*|%2a/i.test(host)) return { typed, fault: 'a wildcard cannot be part of a host name' };
  if (/^(\[|[\d.]+$)/.test(host)) return { typed, fault: 'the API filters by domain name, not by IP address' };
  if (!labels.every((label) => LABEL.test(label))) return { typed, fault: 'it is not a domain name' };
  if (labels.length < 2 || COUNTRY_SUFFIX.test(host)) return { typed, fault: 'it is not a whole domain name' };
  if (host.length + path.length > 255) return { typed, fault: 'it is longer than 255 characters' };
  if (url.port && list === 'allow') return { typed, fault: 'the API cannot limit a domain to one port' };

  const remarks = [];
  const typedHost = toSite(name).host;
  if (name !== bare)
    remarks.push(`is read as ${host + path}, which includes the bare domain as well as its subdomains`);
  if (/[,;][\w-]+\.\w/.test(url.search + url.hash)) {
    remarks.push(`is read as ${host + path} alone. Put a space after the comma to start another entry`);
  }
  if (url.port) remarks.push(`blocks ${host + path} on every port`);
  if (/[\p{sc=Cyrillic}\p{sc=Greek}]/u.test(typedHost) && /[a-z]/i.test(typedHost)) {
    remarks.push(`mixes alphabets and may be a lookalike of another site. It is read as ${host}`);
  }
  return { typed, site: { host, path }, remarks };
}

/** One string of a domain list, which may be a pasted URL or hold several entries. */
export function parseEntries(text: string, list: 'allow' | 'block'): ParsedEntry[] {
  // A comma inside a URL's query is part of that URL.
  const pieces = text.match(/[^,;\n?#]*[?#]\S*[^\s,;]|[^,;\n]+/g) ?? [];
  return pieces.flatMap((piece) => {
    const words = piece.split(/\s+/).filter(Boolean);
    const parsed = words.map((word) => parseOne(word, list));
    // "exa mple.com" is a slip, not a wish for mple.com.
    const slip = words.length > 1 && parsed.some((entry) => 'fault' in entry);
    return slip ? [{ typed: piece.trim(), fault: 'it is not a domain name' }] : parsed;
  });
}
