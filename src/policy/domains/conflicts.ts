import type { Policy } from '../policy';
import { covers, mayOverlap, toSite } from './entry';

/** Traces a conflict with the organization's own domain lists back to the settings, if it can be. */
export function explainConflict(domains: readonly string[], policy: Policy): string | undefined {
  const allowed = policy.web.entries.filter((entry) => entry.setting === 'web.allowedDomains');
  const culprits = domains.flatMap((text) => {
    const site = toSite(text);
    const exact = allowed.filter((entry) => covers(entry, site) && covers(site, entry));
    return exact.length > 0 ? exact : allowed.filter((entry) => mayOverlap(entry, site));
  });
  if (culprits.length === 0) return undefined;
  const names = [...new Set(culprits)].map((entry) => `"${entry.typed}" (${entry.scope.label})`).join(', ');
  return `Your Anthropic organization does not permit ${names} in outrider.web.allowedDomains. Change that setting, or ask the organization's administrator to permit it.`;
}
