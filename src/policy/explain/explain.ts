import { retention } from '../../models/retention';
import { unavailable } from '../features';
import { hostOf, missedOn, notOffered, offers, type Part } from '../hosts/hosts';
import type { PathRules } from '../permissions/path-rules';
import type { Policy, WebAccess } from '../policy';
import { settings, type SettingName } from '../settings/descriptors';
import { valueNamed, valueNames } from '../settings/values';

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

function describePaths({ patterns, except }: PathRules): string {
  return listed(patterns) + (except.length > 0 ? ` (except ${listed(except)})` : '');
}

function describeValue(value: unknown): string {
  if (typeof value === 'boolean') return onOff(value);
  if (typeof value === 'string' || typeof value === 'number') return String(value);
  // An object is listed by its keys alone, since a header's value can be a secret.
  return listed(Array.isArray(value) ? value.map(String) : Object.keys(value ?? {}));
}

const RETENTION_MARKS = {
  eligible: '',
  required: ' (requires data retention)',
  unknown: ' (retention status unknown)',
};

/** The settings that need more words than their value. */
const WORDS: Partial<Record<SettingName, (policy: Policy) => string>> = {
  baseUrl: ({ blocked, baseUrl }) => (blocked ? 'Nowhere, for the reason above' : baseUrl),
  'cloud.provider': ({ cloud }) => missedOn(cloud) ?? hostOf(cloud).title,
  modelAliases: ({ modelAliases }) => listed(Object.entries(modelAliases).map((pair) => pair.join(' is '))),
  model: (policy) => policy.model + (policy.zeroDataRetention ? RETENTION_MARKS[retention(policy.model, policy)] : ''),
  allowedModels: ({ allowedModels }) =>
    allowedModels
      ? `Pinned to ${allowedModels.join(', ') || 'none'}, for chats, subagents and batches`
      : 'Any. No model is pinned',
  'delegate.model': ({ delegate }) => delegate.model ?? "The chat's own",
  'web.followWorkspaceLinks': ({ web }) =>
    web.linksReason ? `On. ${web.linksReason}` : onOff(web.followWorkspaceLinks),
  effort: ({ effort }) => effort ?? "The model's own",
  'web.search': ({ web }) => describeAccess(web.search),
  'web.fetch': ({ web }) => describeAccess(web.fetch),
  'web.toolVersion': ({ web, cloud }) =>
    hostOf(cloud).basicWebTools ? `basic. ${hostOf(cloud).title} knows no other.` : web.toolVersion,
  toolSearch: ({ toolSearch, cloud }) => [toolSearch, notOffered(cloud, 'toolSearch')].filter(Boolean).join('. '),
  'web.location': ({ web }) => listed(Object.values(web.location ?? {})),
  'sandbox.enabled': (policy) => unavailable('sandbox', policy) ?? 'On',
  'sandbox.callTools': (policy) => unavailable('scriptTools', policy) ?? 'On',
  'permissions.mode': ({ permissions: { mode, maxMode } }) =>
    maxMode === 'auto' ? mode : `${mode} (the administrator allows up to ${maxMode})`,
  'commands.allowedHosts': ({ commands: { allowedHosts, asksForHosts }, web }) =>
    `${listed(allowedHosts)}. Any other ${asksForHosts ? 'asks' : 'is refused'}` +
    (web.blocked.length > 0 ? `. Never ${listed(web.blocked.map(({ host }) => host ?? 'any host'))}` : ''),
  'mcp.enabled': (policy) => unavailable('mcpServers', policy) ?? 'On',
  'mcp.allowedServers': ({ mcp }) =>
    mcp.allowedServers.map(({ entries }) => listed(entries)).join('; and of those: ') || 'Any',
  'permissions.denyPaths': ({ permissions }) => permissions.denyPaths.map(describePaths).join('; '),
};

/** The other settings that have a say in a row. */
const ALSO_DECIDED_BY: Partial<Record<SettingName, SettingName[]>> = {
  'web.search': ['web.allowedDomains', 'web.blockedDomains'],
  'web.fetch': ['web.allowedDomains', 'web.blockedDomains'],
  'web.dynamicFiltering': ['web.toolVersion', 'sandbox.enabled', 'zeroDataRetention'],
  'commands.allowedHosts': ['web.blockedDomains'],
  'sandbox.enabled': ['zeroDataRetention'],
  'sandbox.callTools': ['sandbox.enabled', 'zeroDataRetention'],
};

/** The provider decides these rows where it lacks the part. */
const NEEDS: Partial<Record<SettingName, Part>> = {
  'web.search': 'search',
  'web.fetch': 'fetch',
  'web.dynamicFiltering': 'sandbox',
  'sandbox.enabled': 'sandbox',
  'sandbox.callTools': 'sandbox',
  toolSearch: 'toolSearch',
};

/** The rows of Show Policy: one for each setting that has a value in force. */
export function explainPolicy(policy: Policy): PolicyPart[] {
  return valueNames.map((name) => {
    const deciding = [name, ...(ALSO_DECIDED_BY[name] ?? [])];
    const part = NEEDS[name];
    if (part && !offers(policy.cloud, part)) deciding.push('cloud.provider');
    const scopes = [...new Set(deciding.flatMap((each) => policy.sources[each] ?? []))];
    return {
      title: settings[name].title,
      value: WORDS[name]?.(policy) ?? describeValue(valueNamed(policy, name)),
      scopes: scopes.length > 0 ? scopes : ['Default'],
    };
  });
}

/** The domain filter at a glance. `filtered` is false when the whole web is open. */
export function domainLabel({ web }: Policy): { label: string; tooltip: string; filtered: boolean } {
  const tooltip = `Search: ${describeAccess(web.search)}\nFetch: ${describeAccess(web.fetch)}`;
  const filters = [web.search, web.fetch].flatMap((access) => (access.on ? [access.filter] : []));
  const [first] = filters;
  if (!first) return { label: 'Web off', tooltip, filtered: true };
  if (first.kind === 'none') {
    const oneTool = web.search.on ? 'Search only' : 'Fetch only';
    const label = filters.length === 2 ? 'Any domain' : oneTool;
    return { label, tooltip, filtered: filters.length < 2 };
  }
  const allowed = new Set(filters.flatMap((filter) => (filter.kind === 'allow' ? filter.domains : [])));
  const label = first.kind === 'allow' ? domainCount(allowed.size) : `${first.domains.length} blocked`;
  return { label, tooltip, filtered: true };
}
