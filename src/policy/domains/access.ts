import { covers, mayOverlap, toSite } from './entry';

export type DomainFilter = { kind: 'none' } | { kind: 'allow' | 'block'; domains: string[] };
export type WebAccess = { on: false; reason: string } | { on: true; filter: DomainFilter };

/** Whether `next` bars a site that `previous` could reach. */
export function reachesLess(next: WebAccess, previous: WebAccess): boolean {
  if (!previous.on || !next.on) return previous.on;
  const [now, before] = [next.filter, previous.filter];
  if (now.kind === 'none') return false;
  if (before.kind === 'none') return true;
  const [nowSites, beforeSites] = [now.domains.map(toSite), before.domains.map(toSite)];
  if (before.kind === 'block') {
    return now.kind === 'allow' || nowSites.some((site) => !beforeSites.some((old) => covers(old, site)));
  }
  return now.kind === 'allow'
    ? beforeSites.some((old) => !nowSites.some((site) => covers(site, old)))
    : beforeSites.some((old) => nowSites.some((site) => mayOverlap(site, old)));
}
