import type { Policy } from '../policy';
import { covers, mayOverlap, toSite } from './entry';

const domainsIn = (text: string) => text.match(/(?<![\w.-])[\w-]+(\.[\w-]+)+(\/[^\s'"`,\]\\]*)?/g) ?? [];

/** The sites that the API names when an allowed one bars Anthropic's crawler. */
export function barredDomains(apiMessage: string): string[] {
  return domainsIn(/not accessible to our user agent: *\[([^\]]*)/i.exec(apiMessage)?.[1] ?? '');
}

/** Traces a conflict with the organization's own domain lists back to the settings. Otherwise undefined. */
export function explainRejection(apiMessage: string, policy: Policy): string | undefined {
  if (!/organi[sz]ation/i.test(apiMessage) || !/domain/i.test(apiMessage)) return undefined;
  const allowed = policy.web.entries.filter((entry) => entry.setting === 'web.allowedDomains');
  const culprits = domainsIn(apiMessage.toLowerCase()).flatMap((text) => {
    const site = toSite(text);
    const exact = allowed.filter((entry) => covers(entry, site) && covers(site, entry));
    return exact.length > 0 ? exact : allowed.filter((entry) => mayOverlap(entry, site));
  });
  if (culprits.length === 0) return undefined;
  const names = [...new Set(culprits)].map((entry) => `"${entry.typed}" (${entry.scope.label})`).join(', ');
  return `Your Anthropic organization does not permit ${names} in outrider.web.allowedDomains. Change that setting, or ask the organization's administrator to permit it.`;
}
