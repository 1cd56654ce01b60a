import { compileDomains, type CompiledDomains, type WebAccess } from './domains/compile';
import { covers, mayOverlap, toSite } from './domains/entry';
import { ruleWords } from './permissions/command-rules';
import type { PathRules } from './permissions/path-rules';
import { resolveBaseUrl, type Blocked } from './settings/base-url';
import { combine, isUsers, type Combined } from './settings/combine';
import { HEADER_PLACEHOLDER, modes, settings, type SettingName, type SettingValue } from './settings/descriptors';
import { readScopes, type Notice, type Scope } from './settings/scopes';

export type { Blocked } from './settings/base-url';
export type { DomainFilter, WebAccess } from './domains/compile';
export type { Notice, Scope, ScopeRef } from './settings/scopes';

export type Mode = (typeof modes)[number];

/** Plain data. Every value is the effective one: under Zero Data Retention, `sandbox.enabled` is false. */
export interface Policy {
  model: string;
  effort?: SettingValue<'effort'>;
  baseUrl: string;
  headers: SettingValue<'headers'>;
  modelAliases: SettingValue<'modelAliases'>;
  prices: SettingValue<'prices'>;
  zeroDataRetention: boolean;
  web: CompiledDomains & {
    dynamicFiltering: boolean;
    toolVersion: SettingValue<'web.toolVersion'>;
    maxUses: number;
    maxContentTokens: number;
    location?: SettingValue<'web.location'>;
    followWorkspaceLinks: boolean;
  };
  sandbox: { enabled: boolean; callTools: boolean };
  toolSearch: SettingValue<'toolSearch'>;
  permissions: {
    mode: Mode;
    maxMode: Mode;
    allowCommands: string[];
    denyCommands: string[];
    allowTools: string[];
    denyPaths: PathRules[];
  };
  limits: { continuations: number; steps: number; dollarsPerTurn: number };
  history: { save: boolean };
  trusted: boolean;
  notices: Notice[];
  /** The labels of the scopes that decided each setting. A setting at its default has none. */
  sources: Partial<Record<SettingName, string[]>>;
  blocked?: Blocked;
}

export interface PolicyInput {
  scopes: Scope[];
  trusted: boolean;
  envBaseUrl?: string;
  /** Unencrypted origins that the user agreed to. */
  httpConsent?: string[];
  chat?: {
    /** The chat has run under Zero Data Retention. */
    zeroDataRetention?: boolean;
    mode?: Mode;
    model?: string;
    effort?: SettingValue<'effort'> | 'default';
    /** Sites that bar Anthropic's crawler. */
    barredDomains?: string[];
    /** Prefixes remembered through "always allow". */
    allowCommands?: string[];
  };
}

const CHAT = 'This chat';
const rank = (mode: Mode) => modes.indexOf(mode);

function resolveWeb(scopes: Combined, sandbox: boolean, barred: string[]): Policy['web'] {
  const domains = compileDomains(scopes, barred);
  scopes.joined('web.allowedDomains');
  scopes.joined('web.blockedDomains');
  const maxUses = scopes.lowest('web.maxUses');
  const access = (name: 'web.search' | 'web.fetch', compiled: WebAccess): WebAccess => {
    const cause = scopes.anySays(name, false) ? name : maxUses === 0 ? 'web.maxUses' : undefined;
    if (!cause) return compiled;
    return { on: false, reason: `It is turned off by outrider.${cause} (${scopes.sources[cause]?.join(', ') ?? ''}).` };
  };
  const basic = scopes.anySays('web.toolVersion', 'basic');
  const location = scopes.latest('web.location');
  return {
    search: access('web.search', domains.search),
    fetch: access('web.fetch', domains.fetch),
    entries: domains.entries,
    dynamicFiltering: !scopes.anySays('web.dynamicFiltering', false) && sandbox && !basic,
    toolVersion: basic ? 'basic' : 'latest',
    maxUses,
    maxContentTokens: scopes.lowest('web.maxContentTokens'),
    ...(location && Object.keys(location).length > 0 && { location }),
    followWorkspaceLinks: followsWorkspaceLinks(scopes),
  };
}

function followsWorkspaceLinks({ stated, from, notify }: Combined): boolean {
  const name = 'web.followWorkspaceLinks';
  const banned = stated(name).filter(({ scope, value }) => (scope.kind === 'admin' || scope.kind === 'user') && !value);
  const wished = stated(name).filter(({ scope, value }) => scope.kind === 'user' && value);
  for (const { scope, value } of stated(name)) {
    if (value && scope.kind === 'admin') notify(name, scope, 'It is ignored, because this file can only turn it off.');
    else if (value && banned[0]) notify(name, scope, `It is overruled by ${banned[0].scope.label}, which is stricter.`);
  }
  if (from(name, banned).length > 0) return false;
  // A repository can write remote settings through its dev container, so a list there vouches for nothing.
  const vouched = stated('web.allowedDomains').filter(
    ({ scope, value }) => value.length > 0 && (scope.kind === 'user' || scope.kind === 'admin'),
  );
  return from<unknown>(name, [...wished, ...vouched]).length > 0;
}

function resolveMode({ stated, credit, notify }: Combined, ofChat?: Mode): { mode: Mode; maxMode: Mode } {
  const name = 'permissions.mode';
  const [cap] = stated(name)
    .filter(({ scope }) => scope.kind === 'admin')
    .sort((a, b) => rank(a.value) - rank(b.value));
  const own = stated(name).find(isUsers);
  const wished = ofChat ?? own?.value ?? settings[name].default;
  const maxMode = cap?.value ?? 'auto';
  const capped = rank(wished) > rank(maxMode);
  if (cap && own && rank(own.value) > rank(maxMode))
    notify(name, own.scope, `${cap.scope.label} caps it at ${maxMode}.`);
  credit(name, [capped ? cap?.scope.label : ofChat ? CHAT : own?.scope.label]);
  return { mode: capped ? maxMode : wished, maxMode };
}

/** Patterns match at any depth, so a leading variable can go. Any other stands for whatever it might expand to. */
function withoutVariables(pattern: string): string {
  const variable = String.raw`(\$\{[^}]*\}|\$[A-Z_]{2,}|%[A-Z_]{2,}%)`;
  return pattern.replace(new RegExp(String.raw`^(!?)${variable}[\\/]`), '$1').replace(new RegExp(variable, 'g'), '*');
}

/** The built-in list always applies. A `!` entry lifts its own scope's entries and, from the user, built-in ones. */
function resolveDenyPaths({ stated, joined, notify }: Combined): PathRules[] {
  const name = 'permissions.denyPaths';
  joined(name);
  const split = (list: string[]): PathRules => {
    const entries = list
      .map((entry) => withoutVariables(entry.trim()))
      .filter((entry) => entry !== '' && entry !== '!');
    return {
      patterns: entries.filter((entry) => !entry.startsWith('!')),
      except: entries.filter((entry) => entry.startsWith('!')).map((entry) => entry.slice(1)),
    };
  };
  const builtIn = split(settings[name].default);
  const lists = stated(name).map(({ scope, value }) => {
    const rules = split(value);
    if (scope.kind === 'user') builtIn.except.push(...rules.except);
    if (value.length === 0 || (scope.kind !== 'user' && rules.patterns.length === 0)) {
      notify(name, scope, 'The built-in entries still apply. To lift one, add "!" and its name in your user settings.');
    }
    return rules;
  });
  return [builtIn, ...lists.filter((rules) => rules.patterns.length > 0)];
}

function resolvePermissions(scopes: Combined, chat: PolicyInput['chat'] = {}): Policy['permissions'] {
  const name = 'permissions.allowCommands';
  const isPrefix = (rule: string) => ruleWords(rule).length > 0 && !/[*;&|<>]/.test(ruleWords(rule).join(''));
  for (const { scope, value } of scopes.stated(name)) {
    for (const rule of value.filter((entry) => entry.trim() !== '' && !isPrefix(entry))) {
      scopes.notify(name, scope, `"${rule}" is ignored. Write the first whole words of one command.`, rule);
    }
  }
  const firstCommand = (rule: string) => rule.replace(/\s*[;&|<>].*/s, '');
  for (const { scope, value } of scopes.stated('permissions.denyCommands')) {
    for (const rule of value.filter((entry) => firstCommand(entry) !== entry)) {
      const problem = `A rule names one command, so "${rule}" denies every "${firstCommand(rule) || '*'}".`;
      scopes.notify('permissions.denyCommands', scope, problem, rule);
    }
  }
  const remembered = chat.allowCommands ?? [];
  const allowCommands = [...new Set([...scopes.joined(name), ...remembered])].filter(isPrefix);
  if (remembered.length > 0) scopes.credit(name, ['Remembered for this workspace']);
  return {
    ...resolveMode(scopes, chat.mode),
    allowCommands,
    denyCommands: scopes.joined('permissions.denyCommands').map((rule) => firstCommand(rule) || '*'),
    allowTools: scopes.joined('permissions.allowTools'),
    denyPaths: resolveDenyPaths(scopes),
  };
}

function resolveGateway({ stated, latest, notify }: Combined): Pick<Policy, 'headers' | 'modelAliases'> {
  for (const { scope, value } of stated('headers')) {
    for (const [name, text] of Object.entries(value)) {
      if (text.replace(HEADER_PLACEHOLDER, '').includes('${'))
        notify('headers', scope, `"${name}" is sent as typed. Only \${apiKey} and \${secret:name} are filled in.`);
    }
  }
  for (const { scope, value } of stated('modelAliases')) {
    for (const id of Object.values(value).filter((each) => !/claude-/i.test(each)))
      notify('modelAliases', scope, `"${id}" is no Anthropic model id. Write {"gateway's name": "claude-opus-5-5"}.`);
  }
  return { headers: latest('headers') ?? {}, modelAliases: latest('modelAliases') ?? {} };
}

function unreadableScope(scopes: Scope[]): Blocked | undefined {
  for (const { kind, label, file, values, unreadable } of scopes) {
    const isNewer = kind === 'admin' && Number(values.version ?? 1) !== 1;
    const cause = unreadable ?? (isNewer ? 'its version is not one that this Outrider knows' : undefined);
    if (cause === undefined) continue;
    const reason = `Nothing is sent, because the policy in ${file ?? label} cannot be read: ${cause}`;
    return { kind: kind === 'admin' ? 'admin-file' : 'settings-file', reason };
  }
  return undefined;
}

/** Any scope can tighten, and none can loosen another. */
export function resolvePolicy({
  scopes: given,
  trusted,
  envBaseUrl,
  httpConsent = [],
  chat = {},
}: PolicyInput): Policy {
  const scopes = combine(readScopes(given));
  const { anySays, credit, latest, lowest } = scopes;
  const address = resolveBaseUrl(scopes, envBaseUrl, httpConsent);
  credit('baseUrl', [address.source]);
  const blocked = unreadableScope([...given, ...scopes.misread]) ?? address.blocked;
  const zeroDataRetention = anySays('zeroDataRetention', true) || chat.zeroDataRetention === true;
  if (zeroDataRetention && !scopes.sources.zeroDataRetention) credit('zeroDataRetention', [CHAT]);
  if (chat.model) credit('model', [CHAT]);
  const sandbox = !anySays('sandbox.enabled', false) && !zeroDataRetention;
  if (chat.effort) credit('effort', [CHAT]);
  const effort = chat.effort === 'default' ? undefined : (chat.effort ?? latest('effort'));
  return {
    model: chat.model || (latest('model') ?? settings.model.default),
    ...(effort && { effort }),
    baseUrl: address.baseUrl,
    ...resolveGateway(scopes),
    prices: latest('prices') ?? {},
    zeroDataRetention,
    web: resolveWeb(scopes, sandbox, chat.barredDomains ?? []),
    sandbox: { enabled: sandbox, callTools: !anySays('sandbox.callTools', false) && sandbox },
    toolSearch: anySays('toolSearch', 'off') ? 'off' : (latest('toolSearch') ?? settings.toolSearch.default),
    permissions: resolvePermissions(scopes, chat),
    limits: {
      continuations: lowest('limits.continuations'),
      steps: lowest('limits.steps'),
      dollarsPerTurn: lowest('limits.dollarsPerTurn'),
    },
    history: { save: !anySays('history.save', false) },
    trusted,
    notices: scopes.notices,
    sources: scopes.sources,
    ...(blocked && { blocked }),
  };
}

function reachesLess(next: WebAccess, previous: WebAccess): boolean {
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

/** Each of these permits more as it grows. */
const allowances = ({ web, sandbox, limits, permissions, ...policy }: Policy) =>
  [
    ...[!policy.blocked, !policy.zeroDataRetention, policy.trusted, policy.history.save, policy.toolSearch !== 'off'],
    ...[web.dynamicFiltering, web.toolVersion === 'latest', web.maxUses, web.maxContentTokens],
    ...[web.followWorkspaceLinks, sandbox.enabled, sandbox.callTools, rank(permissions.mode)],
    ...[limits.continuations, limits.steps, limits.dollarsPerTurn],
  ].map(Number);

/** Whether `next` forbids anything that `previous` allowed. */
export function isStricter(next: Policy, previous: Policy): boolean {
  const [now, before] = [next.permissions, previous.permissions];
  const exceeds = (list: string[], other: string[]) => list.some((entry) => !other.includes(entry));
  const wasDenied = (pattern: string, { except }: PathRules) =>
    before.denyPaths.some((old) => old.patterns.includes(pattern) && !exceeds(old.except, except));
  const allowed = allowances(previous);
  return (
    next.baseUrl !== previous.baseUrl ||
    allowances(next).some((value, index) => value < (allowed[index] ?? 0)) ||
    reachesLess(next.web.search, previous.web.search) ||
    reachesLess(next.web.fetch, previous.web.fetch) ||
    exceeds(before.allowCommands, now.allowCommands) ||
    exceeds(before.allowTools, now.allowTools) ||
    exceeds(now.denyCommands, before.denyCommands) ||
    now.denyPaths.some((rules) => rules.patterns.some((pattern) => !wasDenied(pattern, rules)))
  );
}
