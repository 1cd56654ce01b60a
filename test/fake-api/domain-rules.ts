import type { FakeApiOptions } from './options';
import { quotedList, reject } from './rejection';
import { isWebTool } from './tool-rules';
import type { MessagesBody, Tool } from './wire';

const LISTS = ['allowed_domains', 'blocked_domains'] as const;
const MAX_ENTRIES = 64;
const LABEL = /^(?!-)[a-z0-9_-]+(?<!-)$/;
const LOCAL_NAME = /\.(localhost|local|internal|localdomain|invalid)$/;
/** A sample of the public suffix list; single labels are refused anyway. */
const PUBLIC_SUFFIX = /^(ac|co|com|edu|gov|net|org)\.(au|br|cn|in|jp|kr|mx|nz|uk|za)$/;

function split(entry: string): { host: string; path: string } {
  const slash = entry.includes('/') ? entry.indexOf('/') : entry.length;
  return { host: entry.slice(0, slash).toLowerCase(), path: entry.slice(slash) };
}

function covers(outer: string, inner: string): boolean {
  const [a, b] = [split(outer), split(inner)];
  return (b.host === a.host || b.host.endsWith(`.${a.host}`)) && b.path.startsWith(a.path);
}

function documentedFault(entry: string): string | undefined {
  const { host } = split(entry);
  if (host.endsWith(':')) return 'a scheme is not allowed';
  if (host.includes('*')) return 'a wildcard is only allowed in the path';
  return host === '' ? 'the host is missing' : undefined;
}

function grammarFault(entry: string): string | undefined {
  const { host, path } = split(entry);
  const labels = host.split('.');
  if (entry.length > 255) return 'it is longer than 255 characters';
  if (!labels.every((label) => LABEL.test(label))) return 'the host is not a plain ASCII host name';
  if (labels.length < 2 || PUBLIC_SUFFIX.test(host)) return 'the host is not a registrable domain';
  if (/\.(\d+|0x[0-9a-f]*)$/.test(host)) return 'an IP address is not allowed';
  if (LOCAL_NAME.test(host)) return 'a local name is not allowed';
  return /[\s?#$,|^!]/.test(path) ? 'the path holds a reserved character' : undefined;
}

export function checkDomains(body: MessagesBody, options: FakeApiOptions): void {
  const tools = body.tools ?? [];
  tools.forEach((tool, index) => {
    if (!isWebTool(tool)) return;
    const path = `tools.${index}.${tool.type}`;
    if (tool.allowed_domains && tool.blocked_domains)
      reject(`${path}: Cannot use both allowed_domains and blocked_domains.`);
    for (const list of LISTS) {
      if (tool[list]) checkList(tool[list], `${path}.${list}`, options.unverified?.domainGrammar ?? true);
    }
    checkReach(tool, options);
  });
  if ((options.unverified?.oneKindOfDomainList ?? true) && LISTS.every((list) => tools.some((tool) => tool[list]))) {
    reject('tools: Cannot use both allowed_domains and blocked_domains in one request.');
  }
}

function checkList(entries: string[], path: string, grammar: boolean): void {
  if (!Array.isArray(entries) || entries.some((entry) => typeof entry !== 'string'))
    reject(`${path}: Input should be a list of strings`);
  if (entries.length === 0) reject(`${path}: Empty list of domains is ambiguous. Provide at least one domain or null.`);
  for (const entry of entries) {
    const fault = documentedFault(entry) ?? (grammar ? grammarFault(entry) : undefined);
    if (fault) reject(`${path}: Invalid domain '${entry}': ${fault}.`);
  }
  if (!grammar) return;
  if (entries.length > MAX_ENTRIES) reject(`${path}: List should have at most ${MAX_ENTRIES} items`);
  const distinct = new Set(entries.map(split).map((entry) => entry.host + entry.path));
  if (distinct.size < entries.length) reject(`${path}: Domains must be unique.`);
}

function checkReach(tool: Tool, { organization = {}, barredDomains = [] }: FakeApiOptions): void {
  const allowed = tool.allowed_domains ?? [];
  const within = (list: string[], entry: string) => list.some((outer) => covers(outer, entry));
  const conflicts = allowed.filter(
    (entry) =>
      within(organization.blocked ?? [], entry) || (organization.allowed && !within(organization.allowed, entry)),
  );
  if (conflicts.length > 0)
    reject(`The following domains conflict with your organization's domain settings: ${quotedList(conflicts)}`);
  const barred = tool.name === 'web_search' ? allowed.filter((entry) => within(barredDomains, entry)) : [];
  if (barred.length > 0) {
    reject(
      `The following domains are not accessible to our user agent: ${quotedList(barred)}. Remove them from allowed_domains.`,
    );
  }
}
