import { notOffered, type Cloud } from '../hosts/hosts';
import { labelsOf, type Combined } from '../settings/combine';
import type { SettingName } from '../settings/descriptors';
import { joined, strictest } from '../settings/rules';
import type { WebAccess } from './access';
import { compileDomains, type CompiledDomains } from './compile';

/** What each web tool can reach. `barred` are sites that bar Anthropic's crawler. */
export function resolveWeb(scopes: Combined, cloud: Cloud, barred: string[]): CompiledDomains {
  const domains = compileDomains(scopes, barred);
  scopes.apply('web.allowedDomains', joined('allow'));
  scopes.apply('web.blockedDomains', joined('deny'));
  const offBy = (cause: SettingName): WebAccess => ({
    on: false,
    reason: `It is turned off by outrider.${cause} (${scopes.sources[cause]?.join(', ') ?? ''}).`,
  });
  const access = (name: 'web.search' | 'web.fetch', compiled: WebAccess): WebAccess => {
    if (!scopes.apply(name, strictest<boolean>(false))) return offBy(name);
    const reason = notOffered(cloud, name === 'web.search' ? 'search' : 'fetch');
    if (reason) return { on: false, reason };
    return scopes.values['web.maxUses'] === 0 ? offBy('web.maxUses') : compiled;
  };
  return { ...domains, search: access('web.search', domains.search), fetch: access('web.fetch', domains.fetch) };
}

export function followsWorkspaceLinks({ stated, credit, notify }: Combined): {
  follows: boolean;
  linksReason?: string;
} {
  const name = 'web.followWorkspaceLinks';
  const banned = stated(name).filter(({ scope, value }) => (scope.kind === 'admin' || scope.kind === 'user') && !value);
  const wished = stated(name).filter(({ scope, value }) => scope.kind === 'user' && value);
  for (const { scope, value } of stated(name)) {
    if (value && scope.kind === 'admin') notify(name, scope, 'It is ignored, because this file can only turn it off.');
    else if (value && banned[0]) notify(name, scope, `It is overruled by ${banned[0].scope.label}, which is stricter.`);
  }
  credit(name, labelsOf(banned));
  if (banned.length > 0) return { follows: false };
  // A repository can write remote settings through its dev container, so a list there vouches for nothing.
  const vouched = stated('web.allowedDomains').filter(
    ({ scope, value }) => value.length > 0 && (scope.kind === 'user' || scope.kind === 'admin'),
  );
  credit(name, labelsOf([...wished, ...vouched]));
  if (wished.length > 0 || vouched.length === 0) return { follows: wished.length > 0 };
  const cause = `outrider.web.allowedDomains (${labelsOf(vouched).join(', ')})`;
  const linksReason = `Links in files and command output can be fetched within the allowed domains, because ${cause} turns on outrider.${name}. To turn it off, set it to false in your settings.json.`;
  return { follows: true, linksReason };
}
