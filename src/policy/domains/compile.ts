import type { Reading } from '../settings/scopes';
import type { ScopeRef } from '../settings/stated';
import type { WebAccess } from './access';
import { covers, intersection, mayOverlap, parseEntries, siteText, toSite, type Site } from './entry';

/** A valid entry of one scope's list. */
export interface DomainEntry extends Site {
  setting: 'web.allowedDomains' | 'web.blockedDomains';
  scope: ScopeRef;
  typed: string;
}

export interface CompiledDomains {
  search: WebAccess;
  fetch: WebAccess;
  entries: DomainEntry[];
}

/** The longest list that the API is known to accept. */
const MAX_DOMAINS = 64;

const off = (reason: string): WebAccess => ({ on: false, reason });
const distinct = <T extends Site>(sites: T[]) => [...new Map(sites.map((site) => [siteText(site), site])).values()];
const named = (entry: DomainEntry) => `"${entry.typed}" (${entry.scope.label})`;

function remark(reading: Reading, entry: DomainEntry, text: string): void {
  reading.notify(entry.setting, entry.scope, `"${entry.typed}" ${text}.`, entry.typed);
}

/** One list for each scope that has one, and the reason, if any, why the web tools cannot run with them. */
function readLists(reading: Reading, setting: DomainEntry['setting']): { lists: DomainEntry[][]; fatal?: string } {
  const blocks = setting === 'web.blockedDomains';
  let fatal: string | undefined;
  const stated = reading.stated(setting).filter(({ value }) => value.length > 0);
  const lists = stated.map(({ scope, value }) => {
    const entries: DomainEntry[] = [];
    for (const parsed of value.flatMap((text) => parseEntries(text, blocks ? 'block' : 'allow'))) {
      const { typed } = parsed;
      if ('site' in parsed) {
        const entry = { ...parsed.site, setting, scope, typed };
        entries.push(entry);
        for (const text of parsed.remarks) remark(reading, entry, text);
      } else if (blocks && !parsed.unreachable) {
        const problem = `"${typed}" cannot be blocked: ${parsed.fault}. The web tools are off until it is fixed.`;
        reading.notify(setting, scope, problem, typed);
        fatal ??= `outrider.${setting} (${scope.label}): ${problem}`;
      } else if (blocks) {
        reading.notify(
          setting,
          scope,
          `"${typed}" binds only confined commands and MCP servers: ${parsed.fault}.`,
          typed,
        );
      } else reading.notify(setting, scope, `"${typed}" is left out: ${parsed.fault}.`, typed);
    }
    if (!blocks && entries.length === 0) {
      reading.notify(setting, scope, 'It has no valid entry, so the web tools are off.');
      fatal ??= `outrider.${setting} (${scope.label}) has no valid entry.`;
    }
    return distinct(entries);
  });
  return { lists, fatal };
}

function intersect(reading: Reading, lists: DomainEntry[][]): DomainEntry[] {
  const shared = lists.reduce((earlier, list) =>
    distinct(
      earlier.flatMap((a) =>
        list.flatMap((b) => {
          const site = intersection(a, b);
          return site ? [{ ...(covers(site, a) ? a : b), ...site }] : [];
        }),
      ),
    ),
  );
  for (const entry of lists.flat()) {
    if (!shared.some((site) => covers(entry, site))) {
      remark(reading, entry, 'is left out, because the allow list of another scope does not include it');
    }
  }
  return shared;
}

function allowOnly(reading: Reading, entries: DomainEntry[], whenEmpty: string): WebAccess {
  if (entries.length === 0) return off(whenEmpty);
  for (const entry of entries.slice(MAX_DOMAINS, MAX_DOMAINS + 1)) {
    remark(reading, entry, `and the entries after it are left out, because the API takes ${MAX_DOMAINS} domains`);
  }
  return { on: true, filter: { kind: 'allow', domains: entries.slice(0, MAX_DOMAINS).map(siteText) } };
}

function compileAllowed(reading: Reading, lists: DomainEntry[][], blocked: DomainEntry[], barred: string[]) {
  const shared = intersect(reading, lists);
  // A request carries one kind of list, so a site that is partly blocked has to go altogether.
  const open = shared.filter((entry) => {
    const block = blocked.find((other) => covers(other, entry)) ?? blocked.find((other) => mayOverlap(other, entry));
    if (!block) return true;
    const partly = covers(block, entry) ? '' : ', and the API cannot allow a site while blocking a part of it';
    remark(reading, entry, `is left out, because ${named(block)} is blocked${partly}`);
    return false;
  });
  if (open.length === 0) {
    const labels = lists.map((list) => list[0]?.scope.label).join(' and ');
    const none = off(
      shared.length === 0
        ? `The allowed domains of ${labels} have nothing in common.`
        : 'Every allowed domain is wholly or partly blocked.',
    );
    return { search: none, fetch: none };
  }
  const searchable = open.filter((entry) => {
    const isBarred = barred.some((text) =>
      covers(toSite(text.toLowerCase()), { ...entry, path: entry.path.toLowerCase() }),
    );
    if (isBarred) remark(reading, entry, "is left out of web search, because the site bars Anthropic's crawler");
    return !isBarred;
  });
  const fetchable = open.filter((entry) => entry.path === '');
  for (const entry of open) {
    if (!fetchable.some((site) => covers(site, entry))) {
      remark(reading, entry, 'can be searched but not fetched, because web fetch cannot be limited to a path');
    }
  }
  return {
    search: allowOnly(reading, searchable, "Every allowed domain bars Anthropic's crawler."),
    fetch: allowOnly(reading, fetchable, 'Every allowed domain has a path, and web fetch cannot be limited to a path.'),
  };
}

function blockOnly(reading: Reading, entries: DomainEntry[]): WebAccess {
  const all = distinct(entries);
  const widest = all.filter((entry) => !all.some((other) => other !== entry && covers(other, entry)));
  if (widest.length === 0) return { on: true, filter: { kind: 'none' } };
  const excess = widest[MAX_DOMAINS];
  if (!excess) return { on: true, filter: { kind: 'block', domains: widest.map(siteText) } };
  const reason = `The block lists hold ${widest.length} domains and the API takes ${MAX_DOMAINS}. Shorten them or use an allow list.`;
  reading.notify(excess.setting, excess.scope, reason, excess.typed);
  return off(reason);
}

function compileBlocked(reading: Reading, blocked: DomainEntry[]) {
  for (const entry of blocked) {
    if (entry.path)
      remark(reading, entry, `keeps web fetch from all of ${entry.host}, because fetch cannot block a path`);
  }
  const hosts = blocked.map((entry) => ({ ...entry, path: '' }));
  return { search: blockOnly(reading, blocked), fetch: blockOnly(reading, hosts) };
}

/** Compiles every scope's lists for each tool. What the API cannot express is narrowed, never widened. */
export function compileDomains(reading: Reading, barred: string[]): CompiledDomains {
  const allowed = readLists(reading, 'web.allowedDomains');
  const { lists, fatal = allowed.fatal } = readLists(reading, 'web.blockedDomains');
  const blocked = lists.flat();
  const entries = [...allowed.lists.flat(), ...blocked];
  if (fatal) return { search: off(fatal), fetch: off(fatal), entries };
  if (allowed.lists.length === 0) return { ...compileBlocked(reading, blocked), entries };
  return { ...compileAllowed(reading, allowed.lists, blocked, barred), entries };
}
