import * as z from 'zod';
import { efforts } from '../../models/profile';
import { reachesLess } from '../domains/access';
import { foundryHostings, providers } from '../hosts/hosts';
import { allowsFewerServers } from '../mcp-servers';
import { deniesMore } from '../permissions/path-rules';
import {
  address,
  aliases,
  dollars,
  flag,
  headers,
  list,
  location,
  modelId,
  modelIds,
  oneOf,
  prices,
  profile,
  project,
  region,
  resource,
  servers,
  wholeNumber,
  workspaceId,
} from './kinds';
import { adminOrUser, derived, joined, losesEntry } from './rules';
import { destination, limit, plain, restriction, setting } from './setting';

/** From the strictest to the most permissive. */
export const modes = ['plan', 'ask', 'edit', 'confined', 'auto'] as const;
export type Mode = (typeof modes)[number];
export const modeRank = (mode: Mode) => modes.indexOf(mode);

/** What is filled in within the value of a header. */
export const HEADER_PLACEHOLDER = /\$\{(apiKey|secret:[\w.-]+)\}/g;

const secrets = [
  ...['.env', '.env.*', '!.env.example', '!.env.sample', '!.env.template', '!.env.dist'],
  ...['*.pem', '*.key', '*.p12', '*.pfx', '*.ppk', 'id_rsa', 'id_dsa', 'id_ecdsa', 'id_ed25519', '~/.ssh'],
];

const none: string[] = [];
const noTexts: Record<string, string> = {};
const noPrices: z.output<typeof prices.schema> = {};

const webTool = (title: string) =>
  setting(title, flag, { role: 'tightens', default: true, whenInvalid: false, rule: derived(reachesLess) });

/** The lists are compiled into the access of each web tool. */
const domainList = (title: string, whenInvalid: string[]) =>
  setting(title, list(), { role: 'tightens', default: none, whenInvalid, rule: undefined });

/** The user's settings give it, and an administrator's list replaces it. */
const commandGrant = (title: string) =>
  setting(title, list(), { role: 'grants', adminCanSet: true, default: none, rule: derived(losesEntry) });

/** In the order of Show Policy. The manifest, the administrator's schema and the reference are tested against these. */
export const settings = {
  baseUrl: setting('Requests go to', address, {
    role: 'grants',
    adminCanSet: true,
    default: 'https://api.anthropic.com',
    whenInvalid: '',
    rule: derived<string>((next, previous) => next !== previous),
  }),
  'cloud.provider': destination('Provider', oneOf(providers), 'anthropic'),
  'cloud.region': destination('Cloud region', region, undefined),
  'cloud.project': destination('Google Cloud project', project, undefined),
  'cloud.resource': destination('Foundry resource', resource, undefined),
  'cloud.foundryHosting': destination('Foundry deployment is hosted on', oneOf(foundryHostings), undefined),
  'cloud.profile': plain('grants', 'AWS profile', profile, undefined),
  workspaceId: plain('grants', 'Anthropic workspace', workspaceId, undefined),
  headers: plain('grants', 'Extra headers', headers, noTexts),
  modelAliases: plain('grants', 'Model aliases', aliases, noTexts),
  model: plain('preference', 'Model', modelId, 'claude-opus-5-5'),
  allowedModels: setting('Allowed models', modelIds, {
    role: 'tightens',
    default: undefined,
    whenInvalid: none,
    rule: derived<string[] | undefined>((next, previous) => !!next && (!previous || losesEntry(next, previous))),
  }),
  effort: plain('preference', 'Effort', oneOf(efforts), undefined),
  zeroDataRetention: restriction('Zero Data Retention', flag, false, true),
  zeroDataRetentionModels: setting('Further models under Zero Data Retention', list(), {
    role: 'grants',
    adminCanSet: true,
    default: none,
    whenInvalid: none,
    rule: adminOrUser,
  }),

  'web.search': webTool('Web search'),
  'web.fetch': webTool('Web fetch'),
  'web.allowedDomains': domainList('Allowed domains', ['']),
  'web.blockedDomains': domainList('Blocked domains', ['*']),
  'web.followWorkspaceLinks': setting('Fetch links found in files and command output', flag, {
    role: 'grants',
    adminCanSet: true,
    default: false,
    whenInvalid: false,
    rule: derived<boolean>((next, previous) => previous && !next),
  }),
  'web.dynamicFiltering': restriction('Dynamic filtering', flag, true, false),
  'web.toolVersion': restriction('Web tool version', oneOf(['latest', 'basic']), 'latest', 'basic'),
  'web.maxUses': limit('Uses of each web tool per request', wholeNumber(0), 10),
  'web.maxContentTokens': limit('Tokens per fetched page', wholeNumber(1), 50_000),
  'web.location': plain('preference', 'Search location', location, undefined),

  'sandbox.enabled': restriction('Sandbox', flag, true, false),
  'sandbox.callTools': restriction('Scripts that call tools', flag, true, false),
  toolSearch: restriction('Tool search', oneOf(['bm25', 'regex', 'off']), 'bm25', 'off'),

  'permissions.mode': setting('Mode', oneOf<Mode>(modes), {
    role: 'grants',
    adminCanSet: true,
    default: 'ask',
    whenInvalid: 'plan',
    rule: derived<Mode>((next, previous) => modeRank(next) < modeRank(previous)),
  }),
  'permissions.allowCommands': setting('Allowed commands', list(), {
    role: 'grants',
    default: none,
    rule: joined('allow'),
  }),
  'permissions.denyCommands': setting('Denied commands', list(), {
    role: 'tightens',
    default: none,
    whenInvalid: ['*'],
    rule: joined('deny'),
  }),
  'permissions.allowTools': setting('Allowed MCP tools', list(), {
    role: 'grants',
    default: none,
    rule: joined('allow'),
  }),
  'permissions.denyPaths': setting('Denied paths', list(), {
    role: 'tightens',
    default: secrets,
    whenInvalid: ['**'],
    rule: derived(deniesMore),
  }),

  'commands.alwaysConfine': restriction('Always confine commands', flag, false, true),
  'commands.allowedHosts': commandGrant('Hosts that confined commands may reach'),
  'commands.writablePaths': commandGrant('Paths outside the workspace that confined commands may write'),

  'mcp.enabled': restriction('MCP', flag, true, false),
  'mcp.allowedServers': setting('Allowed MCP servers', list(), {
    role: 'tightens',
    default: undefined,
    whenInvalid: none,
    rule: derived(allowsFewerServers),
  }),
  'mcp.servers': setting('MCP servers', servers, { role: 'grants', default: {}, rule: undefined }),

  'delegate.enabled': restriction('Subagents', flag, true, false),
  'delegate.model': plain('preference', 'Model of subagents', modelId, undefined),

  'limits.continuations': limit('Continuations per turn', wholeNumber(0), 10),
  'limits.steps': limit('Steps per turn', wholeNumber(1), 200),
  'limits.subagents': limit('Subagents per turn', wholeNumber(0), 12),
  'limits.dollarsPerTurn': limit('Dollars per turn', dollars, 5),

  'cache.lifetime': plain('preference', 'Prompt cache lifetime', oneOf(['auto', '5m', '1h']), 'auto'),
  prices: plain('grants', 'Own prices for', prices, noPrices),
  'history.save': restriction('Save chats', flag, true, false),
  'composer.attachActiveFile': plain('preference', 'Attach the active file', flag, true),
  'composer.enterSends': plain('preference', 'Enter sends', flag, true),
};

export type SettingName = keyof typeof settings;
export type SettingValue<N extends SettingName> = z.output<(typeof settings)[N]['schema']>;
export const settingNames = Object.keys(settings) as SettingName[];

/** Whether more could be sent or done if a value for this setting were lost. */
export const protects = (name: SettingName) => settings[name].role === 'tightens' || !!settings[name].adminCanSet;

/** The administrator's file in its clean form. */
export function adminFileSchema(): z.ZodType {
  const names = settingNames.filter((name) => settings[name].role !== 'grants' || settings[name].adminCanSet);
  const keys = names.flatMap((name) => [name, `outrider.${name}`].map((key) => [key, settings[name].schema] as const));
  return z.strictObject({ $schema: z.string(), version: z.literal(1), ...Object.fromEntries(keys) }).partial();
}
