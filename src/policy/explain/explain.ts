import { retention } from '../../models/retention';
import { unavailable, type Feature } from '../features';
import type { Policy, WebAccess } from '../policy';
import type { SettingName } from '../settings/descriptors';

export interface PolicyPart {
  title: string;
  value: string;
  /** Labels of the scopes that decided it, or "Default". */
  scopes: string[];
}

const onOff = (on: boolean) => (on ? 'On' : 'Off');
const listed = (entries: string[]) => entries.join(', ') || 'None';
const domainCount = (count: number) => `${count} ${count === 1 ? 'domain' : 'domains'}`;

function describeAccess(access: WebAccess): string {
  if (!access.on) return `Off. ${access.reason}`;
  const { filter } = access;
  if (filter.kind === 'none') return 'Any domain';
  return `${filter.kind === 'allow' ? 'Only' : 'Any domain except'} ${filter.domains.join(', ')}`;
}

/** The rows of Show Policy. */
export function explainPolicy(policy: Policy): PolicyPart[] {
  const { web, permissions, limits, sources } = policy;
  const part = (title: string, setting: SettingName, value: string | number, ...also: SettingName[]): PolicyPart => {
    const scopes = [...new Set([setting, ...also].flatMap((name) => sources[name] ?? []))];
    return { title, value: String(value), scopes: scopes.length > 0 ? scopes : ['Default'] };
  };
  const state = (feature: Feature) => unavailable(feature, policy) ?? 'On';
  const lists = ['web.allowedDomains', 'web.blockedDomains'] as const;
  const sandbox = ['sandbox.enabled', 'zeroDataRetention'] as const;
  const marks = { eligible: '', required: ' (requires data retention)', unknown: ' (retention status unknown)' };
  const cap = permissions.maxMode === 'auto' ? '' : ` (the administrator allows up to ${permissions.maxMode})`;
  const paths = permissions.denyPaths.map(
    ({ patterns, except }) => listed(patterns) + (except.length > 0 ? ` (except ${listed(except)})` : ''),
  );
  return [
    part('Requests go to', 'baseUrl', policy.blocked?.reason ?? policy.baseUrl),
    part('Extra headers', 'headers', listed(Object.keys(policy.headers))),
    part('Model aliases', 'modelAliases', listed(Object.entries(policy.modelAliases).map((pair) => pair.join(' is ')))),
    part(
      'Model',
      'model',
      policy.model + (policy.zeroDataRetention ? marks[retention(policy.model, policy.modelAliases)] : ''),
    ),
    part('Effort', 'effort', policy.effort ?? "The model's own"),
    part('Zero Data Retention', 'zeroDataRetention', onOff(policy.zeroDataRetention)),
    part('Web search', 'web.search', describeAccess(web.search), ...lists),
    part('Web fetch', 'web.fetch', describeAccess(web.fetch), ...lists),
    part('Fetch links found in files and command output', 'web.followWorkspaceLinks', onOff(web.followWorkspaceLinks)),
    part('Dynamic filtering', 'web.dynamicFiltering', onOff(web.dynamicFiltering), 'web.toolVersion', ...sandbox),
    part('Web tool version', 'web.toolVersion', web.toolVersion),
    part('Uses of each web tool per request', 'web.maxUses', web.maxUses),
    part('Tokens per fetched page', 'web.maxContentTokens', web.maxContentTokens),
    part('Search location', 'web.location', listed(Object.values(web.location ?? {}))),
    part('Sandbox', 'sandbox.enabled', state('sandbox'), ...sandbox),
    part('Scripts that call tools', 'sandbox.callTools', state('scriptTools'), ...sandbox),
    part('Tool search', 'toolSearch', policy.toolSearch),
    part('Mode', 'permissions.mode', permissions.mode + cap),
    part('Allowed commands', 'permissions.allowCommands', listed(permissions.allowCommands)),
    part('Denied commands', 'permissions.denyCommands', listed(permissions.denyCommands)),
    part('Allowed MCP tools', 'permissions.allowTools', listed(permissions.allowTools)),
    part('Denied paths', 'permissions.denyPaths', paths.join('; ')),
    part('Continuations per turn', 'limits.continuations', limits.continuations),
    part('Steps per turn', 'limits.steps', limits.steps),
    part('Dollars per turn', 'limits.dollarsPerTurn', limits.dollarsPerTurn),
    part('Own prices for', 'prices', listed(Object.keys(policy.prices))),
    part('Save chats', 'history.save', onOff(policy.history.save)),
  ];
}

/** The domain filter at a glance. `filtered` is false when the whole web is open. */
export function domainLabel({ web }: Policy): { label: string; tooltip: string; filtered: boolean } {
  const tooltip = `Search: ${describeAccess(web.search)}\nFetch: ${describeAccess(web.fetch)}`;
  const filters = [web.search, web.fetch].flatMap((access) => (access.on ? [access.filter] : []));
  const [first] = filters;
  if (!first) return { label: 'Web off', tooltip, filtered: true };
  if (first.kind === 'none') {
    const label = filters.length === 2 ? 'Any domain' : web.search.on ? 'Search only' : 'Fetch only';
    return { label, tooltip, filtered: filters.length < 2 };
  }
  const allowed = new Set(filters.flatMap((filter) => (filter.kind === 'allow' ? filter.domains : [])));
  const label = first.kind === 'allow' ? domainCount(allowed.size) : `${first.domains.length} blocked`;
  return { label, tooltip, filtered: true };
}
