import { resolveCommands, type CommandFacts } from './commands/resolve-commands';
import { blockedPlaces, type BlockedPlace } from './domains/blocked';
import type { DomainEntry } from './domains/compile';
import { followsWorkspaceLinks, resolveWeb } from './domains/resolve-web';
import { hostOf, offers } from './hosts/hosts';
import { resolveHost } from './hosts/resolve-host';
import { allowedServers } from './mcp-servers';
import { resolveAllowCommands, resolveDenyCommands, resolveDenyPaths, resolveMode } from './permissions/resolve';
import { resolveModels, type ModelChoice } from './resolve-models';
import type { Blocked } from './settings/base-url';
import { combine, THIS_CHAT, type Combined } from './settings/combine';
import type { Mode, SettingValue } from './settings/descriptors';
import { checkGateway } from './settings/gateway';
import { losesEntry } from './settings/rules';
import { readScopes, type Notice, type Scope } from './settings/scopes';
import { hasStricterValue, nest, type NestedValues } from './settings/values';

export type { Blocked } from './settings/base-url';
export type { DomainFilter, WebAccess } from './domains/access';
export type { Mode } from './settings/descriptors';
export type { Notice, Scope } from './settings/scopes';
export type { ScopeRef } from './settings/stated';

/**
 * Plain data: each setting under its own name, such as `policy.web.maxUses`, and a few facts more.
 * Every value is the effective one: under Zero Data Retention, or on a host without one, `sandbox.enabled` is false.
 */
export type Policy = NestedValues & {
  web: {
    blocked: BlockedPlace[];
    entries: DomainEntry[];
    /** Why workspace links are fetched, though their own setting is not on. */ linksReason?: string;
  };
  /** `alwaysAllowed` are the rules from "Always allow". `askedBy` is the scope whose mode is stricter than the user's. */
  permissions: { maxMode: Mode; alwaysAllowed: string[]; askedBy?: string };
  modelChoice: ModelChoice;
  commands: CommandFacts;
  trusted: boolean;
  notices: Notice[];
  sources: Combined['sources'];
  blocked?: Blocked;
};

export interface PolicyInput {
  scopes: Scope[];
  trusted: boolean;
  envBaseUrl?: string;
  /** Unencrypted origins that the user agreed to. */
  httpConsent?: string[];
  /** The texts of notices that no longer hold requests, since the user has seen them. */
  seen?: string[];
  chat?: {
    /** The chat has run under Zero Data Retention. */
    zeroDataRetention?: boolean;
    mode?: Mode;
    model?: string;
    effort?: SettingValue<'effort'> | 'default';
    /** Sites that bar Anthropic's crawler. */
    barredDomains?: string[];
    /** Rules remembered through "Always allow". */
    alwaysAllowed?: string[];
    /** Hosts remembered through "Always in this workspace". */
    allowedHosts?: string[];
  };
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

function unseenNotices(notices: Notice[], seen: string[]): Blocked | undefined {
  const unseen = notices.filter(({ holds, text }) => holds && !seen.includes(text)).map(({ text }) => text);
  if (unseen.length === 0) return undefined;
  const next = 'Fix your settings. To go on as they are, send again in a chat, or choose Send Anyway in Show Policy.';
  return {
    kind: 'settings-file',
    reason: ['Nothing is sent yet, because a protection may be off.', ...unseen, next].join('\n\n'),
    unseen,
  };
}

/** Any scope can tighten, and none can loosen another. */
export function resolvePolicy({
  scopes: given,
  trusted,
  envBaseUrl,
  httpConsent = [],
  seen = [],
  chat = {},
}: PolicyInput): Policy {
  const scopes = combine(readScopes(given));
  const { values, sources } = scopes;
  const address = resolveHost(scopes, envBaseUrl, httpConsent);
  const { cloud } = address;
  checkGateway(scopes);
  const blocked =
    unreadableScope([...given, ...scopes.misread]) ?? address.blocked ?? unseenNotices(scopes.notices, seen);

  const models = resolveModels(scopes, chat.model);
  if (chat.effort) sources.effort = [THIS_CHAT];
  if (chat.zeroDataRetention) sources.zeroDataRetention ??= [THIS_CHAT];
  const zeroDataRetention = values.zeroDataRetention || chat.zeroDataRetention === true;
  const sandbox = values['sandbox.enabled'] && !zeroDataRetention && offers(cloud, 'sandbox');
  const toolVersion = hostOf(cloud).basicWebTools ? 'basic' : values['web.toolVersion'];
  const web = resolveWeb(scopes, cloud, chat.barredDomains ?? []);
  const serverLists = allowedServers(scopes.stated('mcp.allowedServers'));
  scopes.credit(
    'mcp.allowedServers',
    serverLists.map(({ scope }) => scope),
  );
  const location = values['web.location'];
  const { mode, ...modeFacts } = resolveMode(scopes, chat.mode);
  const { follows, ...linkFacts } = followsWorkspaceLinks(scopes);
  const commands = resolveCommands(scopes, modeFacts.maxMode, chat.allowedHosts ?? []);

  const nested = nest({
    ...values,
    baseUrl: address.baseUrl,
    model: models.model,
    allowedModels: models.allowed,
    'delegate.model': models.forSubagents,
    effort: chat.effort === 'default' ? undefined : (chat.effort ?? values.effort),
    zeroDataRetention,
    'web.search': web.search,
    'web.fetch': web.fetch,
    'web.followWorkspaceLinks': follows,
    'web.dynamicFiltering': values['web.dynamicFiltering'] && sandbox && toolVersion === 'latest',
    'web.toolVersion': toolVersion,
    'web.location': location && Object.keys(location).length > 0 ? location : undefined,
    'sandbox.enabled': sandbox,
    'sandbox.callTools': values['sandbox.callTools'] && sandbox,
    toolSearch: offers(cloud, 'toolSearch') ? values.toolSearch : 'off',
    'permissions.mode': mode,
    'permissions.allowCommands': resolveAllowCommands(scopes),
    'permissions.denyCommands': resolveDenyCommands(scopes),
    'permissions.denyPaths': resolveDenyPaths(scopes),
    'mcp.allowedServers': serverLists,
    'commands.allowedHosts': commands.allowedHosts,
    'commands.writablePaths': commands.writablePaths,
  });
  return {
    ...nested,
    web: { ...nested.web, entries: web.entries, blocked: blockedPlaces(scopes), ...(web.fetch.on && linkFacts) },
    permissions: { ...nested.permissions, ...modeFacts, alwaysAllowed: chat.alwaysAllowed ?? [] },
    commands: { ...nested.commands, ...commands.facts },
    modelChoice: models.choice,
    trusted,
    notices: scopes.notices,
    sources,
    ...(blocked && { blocked }),
  };
}

/** Whether `next` forbids anything that `previous` allowed. */
export function isStricter(next: Policy, previous: Policy): boolean {
  if (next.blocked && !previous.blocked) return true;
  if (losesEntry(next.permissions.alwaysAllowed, previous.permissions.alwaysAllowed)) return true;
  return (previous.trusted && !next.trusted) || hasStricterValue(next, previous);
}
