import { resolveBaseUrl, type Blocked } from '../settings/base-url';
import type { Combined } from '../settings/combine';
import { settings } from '../settings/descriptors';
import { addressOf, detailSettings, missingDetails } from './address';
import { hostOf, type Cloud } from './hosts';

interface Destination {
  cloud: Cloud;
  baseUrl: string;
  blocked?: Blocked;
}

const PINS = ['cloud.provider', 'cloud.region', 'cloud.project', 'cloud.resource'] as const;

/** Where requests go, from the `cloud.*` settings and the base URL. */
export function resolveHost(scopes: Combined, envBaseUrl: string | undefined, httpConsent: string[]): Destination {
  const { values, stated, notices } = scopes;
  const cloud: Cloud = {
    provider: values['cloud.provider'],
    region: values['cloud.region'],
    foundryHosting: values['cloud.foundryHosting'],
    project: values['cloud.project'],
    resource: values['cloud.resource'],
  };
  const nowhere = (cause: string): Destination => ({
    cloud,
    baseUrl: settings.baseUrl.default,
    blocked: { kind: 'base-url', reason: `Nothing is sent, because ${cause}. Run "Outrider: Choose Provider".` },
  });
  // Whoever misspelt a cloud's name does not want their code to go to Anthropic instead.
  const misspelt = notices.some(({ setting, scope }) => setting === 'cloud.provider' && scope.kind === 'user');
  if (misspelt && stated('cloud.provider').length === 0)
    return nowhere(`outrider.cloud.provider must be ${settings['cloud.provider'].expects}`);

  // Any other base URL would lead around the administrator's choice.
  const pin = PINS.flatMap((name) => stated<typeof name>(name)).find(({ scope }) => scope.kind === 'admin')?.scope;
  const candidates = stated('baseUrl').filter(({ scope }) => {
    if (!pin || scope.kind === 'admin') return true;
    scopes.notify('baseUrl', scope, `It is ignored, because ${pin.label} pins the host.`);
    return false;
  });
  // The variable names a gateway to Anthropic's own API, which must not receive a cloud's credentials.
  const fromEnvironment = pin || cloud.provider !== 'anthropic' ? undefined : envBaseUrl;
  const given = resolveBaseUrl(scopes, candidates, fromEnvironment, httpConsent);
  scopes.credit('baseUrl', given.source === undefined ? (scopes.sources['cloud.provider'] ?? []) : [given.source]);
  if (given.blocked?.kind === 'base-url') return { cloud, baseUrl: given.baseUrl, blocked: given.blocked };

  const place = { ...cloud, workspaceId: values.workspaceId };
  const replacement = given.source === undefined ? undefined : given.baseUrl;
  const missing = missingDetails(place, replacement !== undefined).map((each) => `outrider.${detailSettings[each]}`);
  if (missing.length > 0) return nowhere(`${hostOf(cloud).title} needs ${missing.join(' and ')}`);
  return { cloud, baseUrl: addressOf(place, replacement), blocked: given.blocked };
}
