/** Where a command connects to, or an entry of a list of hosts. An entry without a port covers every port. */
export interface Address {
  /** In lower case and punycode. An IPv6 address stands in brackets. */
  host: string;
  port?: number;
}

const NAME = /^([a-z0-9_-]+(\.[a-z0-9_-]+)*|\[[0-9a-f:]+\])$/;
const LOOPBACK = new Set(['localhost', '127.0.0.1', '[::1]']);

/** Reads a host as people type or paste it: with a scheme, a path, a leading `*.` or capitals. */
export function parseAddress(typed: string): Address | undefined {
  const [authority = ''] = typed
    .trim()
    .replace(/^([a-z+]+:|\*:)?\/\//i, '')
    .replace(/^\*?\./, '')
    .split(/[/?#]/);
  const bracketed = /^[^[]*:.*:/.test(authority) ? `[${authority}]` : authority;
  // The URL parser drops a port that is the scheme's own, so the port is read apart.
  const [, name = '', digits] = /^([^\s@\\]+?)(?::(\d{1,5}))?$/.exec(bracketed) ?? [];
  if (name.endsWith(':') || !URL.canParse(`http://${name}`)) return undefined;
  const host = new URL(`http://${name}`).hostname.replace(/\.$/, '');
  const port = digits === undefined ? undefined : Number(digits);
  if (!NAME.test(host) || port === 0 || (port ?? 0) > 65_535) return undefined;
  return port === undefined ? { host } : { host, port };
}

export const addressText = ({ host, port }: Address): string => (port === undefined ? host : `${host}:${port}`);

/** As the user is asked about it: the web's two ports go without saying. */
export const shortAddress = ({ host, port }: Address): string =>
  port === 80 || port === 443 ? host : addressText({ host, port });

export const isLoopback = ({ host }: Address): boolean => LOOPBACK.has(host);

/** A host covers its subdomains. A name of one word covers only itself, so that `com` is not most of the web. */
export function coversAddress(text: string, target: Address): boolean {
  const entry = parseAddress(text);
  if (!entry || (entry.port !== undefined && entry.port !== target.port)) return false;
  if (entry.host === target.host || (isLoopback(entry) && isLoopback(target))) return true;
  return entry.host.includes('.') && target.host.endsWith(`.${entry.host}`);
}
