import * as z from 'zod';
import { efforts } from '../../models/profile';

/** From the strictest to the most permissive. */
export const modes = ['plan', 'ask', 'edit', 'auto'] as const;

/** What is filled in within the value of a header. */
export const HEADER_PLACEHOLDER = /\$\{(apiKey|secret:[\w.-]+)\}/g;

/**
 * `grants`: only the user's own settings count, and the administrator's where they tighten.
 * `tightens`: every scope counts and the strictest wins. `preference`: the most specific scope wins.
 */
export type Role = 'grants' | 'tightens' | 'preference';

export interface Setting<T> {
  role: Role;
  schema: z.ZodType<T>;
  default: T | undefined;
  /** What a value must be, to finish the sentence "It must be …". */
  expects: string;
  /** Stands in for a value that cannot be understood. Without one, that value is ignored. */
  closed?: T;
}

function setting<T, D extends NoInfer<T> | undefined>(
  role: Role,
  schema: z.ZodType<T>,
  fallback: D,
  expects: string,
  closed?: NoInfer<T>,
): Setting<T> & { default: D } {
  return { role, schema, default: fallback, expects, closed };
}

const flag = (role: Role, fallback: boolean, closed: boolean) =>
  setting(role, z.boolean(), fallback, 'true or false', closed);

const choice = <const T extends string, D extends NoInfer<T> | undefined>(
  role: Role,
  options: readonly T[],
  fallback: D,
  closed?: NoInfer<T>,
) => setting<T, D>(role, z.enum(options), fallback, `one of ${options.join(', ')}`, closed);

const count = (fallback: number, least: number) =>
  setting('tightens', z.int().min(least), fallback, `a whole number, ${least} or more`, fallback);

const list = (role: Role, fallback: string[] = [], closed?: string[]) =>
  setting(
    role,
    z.array(z.string().max(4000)).max(1000),
    fallback,
    'a list of at most 1,000 strings of up to 4,000 characters',
    closed,
  );

const dollars = z.number().min(0);
const price = z.strictObject({
  input: dollars,
  output: dollars,
  cacheRead: dollars.optional(),
  cacheWrite: dollars.optional(),
});
const place = z.string().min(1).max(255).optional();
const location = z.strictObject({
  city: place,
  region: place,
  country: z
    .string()
    .regex(/^[A-Za-z]{2}$/)
    .optional(),
  timezone: place,
});

const secrets = [
  ...['.env', '.env.*', '!.env.example', '!.env.sample', '!.env.template', '!.env.dist'],
  ...['*.pem', '*.key', '*.p12', '*.pfx', '*.ppk', 'id_rsa', 'id_dsa', 'id_ecdsa', 'id_ed25519', '~/.ssh'],
];

export const settings = {
  model: setting('preference', z.string().regex(/^\S+$/), 'claude-opus-5-5', 'a model id such as claude-opus-5-5'),
  effort: choice('preference', efforts, undefined),
  baseUrl: setting('grants', z.string(), 'https://api.anthropic.com', 'an address that starts with https://', ''),
  headers: setting(
    'grants',
    z.record(z.string().regex(/^[\w-]+$/), z.string().regex(/^[\x20-\x7e]*$/)),
    {},
    'an object of header names and one-line ASCII values',
  ),
  modelAliases: setting(
    'grants',
    z.record(z.string(), z.string()),
    {},
    'an object such as {"large": "claude-opus-5-5"}',
  ),
  prices: setting(
    'grants',
    z.record(z.string(), price),
    {},
    'an object such as {"model-id": {"input": 4, "output": 20}}, with optional cacheRead and cacheWrite',
  ),
  zeroDataRetention: flag('tightens', false, true),
  'web.search': flag('tightens', true, false),
  'web.fetch': flag('tightens', true, false),
  'web.dynamicFiltering': flag('tightens', true, false),
  'web.toolVersion': choice('tightens', ['latest', 'basic'], 'latest', 'basic'),
  'web.allowedDomains': list('tightens', [], ['']),
  'web.blockedDomains': list('tightens', [], ['*']),
  'web.maxUses': count(10, 0),
  'web.maxContentTokens': count(50_000, 1),
  'web.location': setting(
    'preference',
    location,
    undefined,
    'an object with city, region, timezone or a two-letter country',
  ),
  'web.followWorkspaceLinks': flag('grants', false, false),
  'sandbox.enabled': flag('tightens', true, false),
  'sandbox.callTools': flag('tightens', true, false),
  toolSearch: choice('tightens', ['bm25', 'regex', 'off'], 'bm25', 'off'),
  'permissions.mode': choice('grants', modes, 'ask', 'plan'),
  'permissions.allowCommands': list('grants'),
  'permissions.denyCommands': list('tightens', [], ['*']),
  'permissions.allowTools': list('grants'),
  'permissions.denyPaths': list('tightens', secrets, ['**']),
  'mcp.servers': setting(
    'grants',
    z.record(z.string(), z.record(z.string(), z.unknown())),
    {},
    'an object shaped like "servers" in mcp.json',
  ),
  'limits.continuations': count(10, 0),
  'limits.steps': count(200, 1),
  'limits.dollarsPerTurn': setting('tightens', dollars, 5, 'a number, 0 or more', 5),
  'history.save': flag('tightens', true, false),
};

export type SettingName = keyof typeof settings;
export type SettingValue<N extends SettingName> = z.output<(typeof settings)[N]['schema']>;
export const settingNames = Object.keys(settings) as SettingName[];

/** The grants that the administrator's file can pin or cap. */
export const adminGrants: SettingName[] = ['baseUrl', 'permissions.mode', 'web.followWorkspaceLinks'];

/** The administrator's file in its clean form. */
export function adminFileSchema(): z.ZodType {
  const names = settingNames.filter((name) => settings[name].role !== 'grants' || adminGrants.includes(name));
  const keys = names.flatMap((name) => [name, `outrider.${name}`].map((key) => [key, settings[name].schema] as const));
  return z.strictObject({ $schema: z.string(), version: z.literal(1), ...Object.fromEntries(keys) }).partial();
}
