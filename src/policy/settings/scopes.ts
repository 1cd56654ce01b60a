import * as z from 'zod';
import { settingNames, settings, type SettingName, type SettingValue } from './descriptors';
import type { Setting } from './setting';
import type { ScopeRef, Stated } from './stated';

export interface Scope extends ScopeRef {
  values: Record<string, unknown>;
  /** Why the scope's file, which exists, could not be read. */
  unreadable?: string;
}

export interface Notice {
  /** A whole message, which names the setting and its scope. */
  text: string;
  /** Without the `outrider.` prefix. */
  setting: string;
  scope: ScopeRef;
  /** The list entry as it was typed. */
  entry?: string;
}

/** What the scopes say, cleaned, from the administrator down to the folders. */
export interface Reading {
  stated: <N extends SettingName>(name: N) => Stated<SettingValue<N>>[];
  notify: (setting: string, scope: ScopeRef, text: string, entry?: string) => void;
  notices: Notice[];
  /** An administrator's file with a misspelt name or value, which could be the very thing that it was to enforce. */
  misread: Scope[];
}

const ORDER = ['admin', 'user', 'remote', 'workspace', 'folder'];
const byLowerCase = new Map(settingNames.map((name) => [name.toLowerCase(), name]));
const FLAGS = new Map(Object.entries({ true: true, yes: true, on: true, false: false, no: false, off: false }));

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Turns a value as people type it into the form that the schema asks for, where only one reading is possible. */
function tidy(schema: z.ZodType, raw: unknown): unknown {
  if (schema instanceof z.ZodEnum && raw === false) return 'off';
  if (schema instanceof z.ZodObject && isObject(raw)) {
    return Object.fromEntries(Object.entries(raw).filter(([, value]) => value !== '' && value !== null));
  }
  if (typeof raw !== 'string') return raw;
  const text = raw.trim();
  if (schema instanceof z.ZodBoolean) return FLAGS.get(text.toLowerCase()) ?? raw;
  if (schema instanceof z.ZodEnum) return text.toLowerCase();
  if (schema instanceof z.ZodNumber) {
    return /^\$?(\d+|[1-9]\d{0,2}(,\d{3})+)(\.\d+)?$/.test(text) ? Number(text.replace(/[$,]/g, '')) : raw;
  }
  if (schema instanceof z.ZodArray) {
    // A domain list is split where its entries are parsed, since a pasted URL may hold commas.
    const domains = [settings['web.allowedDomains'].schema, settings['web.blockedDomains'].schema] as z.ZodType[];
    return domains.includes(schema) ? [text] : text.split(/\n|,(?![^{}]*\})/);
  }
  return text;
}

/** Settings may be written flat or nested, with or without the prefix, in any letter case. */
function* flatten(values: Record<string, unknown>, parent = ''): Generator<[string, unknown]> {
  for (const [part, value] of Object.entries(values)) {
    const key = (parent + part.trim()).replace(/^outrider(\.|$)/i, '');
    const prefix = key && `${key.toLowerCase()}.`;
    const isGroup = isObject(value) && settingNames.some((name) => name.toLowerCase().startsWith(prefix));
    if (isGroup) yield* flatten(value, key && `${key}.`);
    else yield [key, value];
  }
}

function whyIgnored(name: SettingName, { kind }: ScopeRef): string | undefined {
  if (settings[name].role !== 'grants' || kind === 'user') return undefined;
  if (kind === 'admin' && settings[name].adminCanSet) return undefined;
  return 'It is ignored, because it grants something and only your own user settings can do that.';
}

export function readScopes(scopes: Scope[]): Reading {
  const notices: Notice[] = [];
  const misread: Scope[] = [];
  const doubt = (scope: ScopeRef, unreadable: string) =>
    scope.kind === 'admin' && misread.push({ ...scope, values: {}, unreadable });
  const seen = new Set<string>();
  const found = new Map<SettingName, Stated<unknown>[]>();
  const notify: Reading['notify'] = (setting, scope, problem, entry) => {
    const text = `outrider.${setting} (${scope.label}): ${problem}`;
    if (!seen.has(text)) notices.push({ text, setting, scope, ...(entry !== undefined && { entry }) });
    seen.add(text);
  };

  function read(name: SettingName, raw: unknown, scope: ScopeRef): unknown {
    const { schema, expects, whenInvalid }: Setting<unknown> = settings[name];
    const parsed = schema.safeParse(tidy(schema, raw));
    if (parsed.success) return parsed.data;
    const outcome = whenInvalid === undefined ? 'it is ignored' : `it counts as ${JSON.stringify(whenInvalid)}`;
    const strict = Array.isArray(whenInvalid) || whenInvalid === '' ? 'nothing that it governs is permitted' : outcome;
    notify(name, scope, `It must be ${expects}. Until it is fixed, ${strict}.`);
    doubt(scope, `${name} must be ${expects}.`);
    return whenInvalid;
  }

  for (const { values, kind, label, file } of scopes.toSorted(
    (a, b) => ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind),
  )) {
    const scope = { kind, label, ...(file !== undefined && { file }) };
    for (const [key, raw] of flatten(values)) {
      if (raw === undefined || raw === null || (typeof raw === 'string' && raw.trim() === '')) continue;
      const name = byLowerCase.get(key.toLowerCase());
      const ignored = name ? whyIgnored(name, scope) : 'There is no such setting, so it is ignored.';
      if (key === '$schema' || key === 'version') continue;
      if (ignored) notify(name ?? key, scope, ignored);
      if (!name) doubt(scope, `there is no setting "${key}".`);
      if (!name || ignored) continue;
      const value = read(name, raw, scope);
      if (value !== undefined) found.set(name, [...(found.get(name) ?? []), { scope, value }]);
    }
  }
  const stated = <N extends SettingName>(name: N) => (found.get(name) ?? []) as Stated<SettingValue<N>>[];
  return { stated, notify, notices, misread };
}
