import * as z from 'zod';
import { protects, settingNames, settings, type SettingName, type SettingValue } from './descriptors';
import { looksLikeOutrider, meantSetting } from './near-miss';
import type { Setting } from './setting';
import type { ScopeRef, Stated } from './stated';

export interface Scope extends ScopeRef {
  values: Record<string, unknown>;
  /** Why the scope's file, which exists, could not be read. */
  unreadable?: string;
  /** Whole keys that seem meant for Outrider, and that the editor does not know. */
  strayKeys?: string[];
  /** Why a protection may be missing from `values`. The user has to see these before anything is sent. */
  doubts?: { setting: string; problem: string }[];
}

export interface Notice {
  /** A whole message, which names the setting and its scope. */
  text: string;
  /** Without the `outrider.` prefix. */
  setting: string;
  scope: ScopeRef;
  /** The list entry as it was typed. */
  entry?: string;
  /** A protection may be off, so nothing is sent until the user has seen this. */
  holds?: true;
}

/** What the scopes say, cleaned, from the administrator down to the folders. */
export interface Reading {
  stated: <N extends SettingName>(name: N) => Stated<SettingValue<N>>[];
  notify: (setting: string, scope: ScopeRef, text: string, entry?: string) => void;
  notices: Notice[];
  /** An administrator's file with a misspelt name or a bad or empty value, which could be the very thing that it was to enforce. */
  misread: Scope[];
}

const ORDER = ['admin', 'user', 'remote', 'workspace', 'folder'];
const byLowerCase = new Map(settingNames.map((name) => [name.toLowerCase(), name]));
const FLAGS = new Map(Object.entries({ true: true, yes: true, on: true, false: false, no: false, off: false }));

export const isObject = (value: unknown): value is Record<string, unknown> =>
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
  // Any scope can ask for a stricter mode, and `resolveMode` turns down a looser one.
  if (settings[name].role !== 'grants' || kind === 'user' || name === 'permissions.mode') return undefined;
  if (kind === 'admin' && settings[name].adminCanSet) return undefined;
  return 'It is ignored, because it grants something and only your own user settings can do that.';
}

const isEmpty = (raw: unknown): boolean => raw === null || (typeof raw === 'string' && raw.trim() === '');

/** What a template leaves where nothing was filled in. An empty list is a value. */
const isUnfilled = (raw: unknown) => isEmpty(raw) || (Array.isArray(raw) && raw.length > 0 && raw.every(isEmpty));

/** Collects the values and notices of one scope after another. */
class Reader {
  readonly notices: Notice[] = [];
  readonly found = new Map<SettingName, Stated<unknown>[]>();
  readonly #texts = new Set<string>();

  readonly notify: Reading['notify'] = (setting, scope, problem, entry) =>
    this.#add(`outrider.${setting}`, problem, { setting, scope, ...(entry !== undefined && { entry }) });

  /** Returns the mistakes of an administrator's file. They stop everything, so they get no notice of their own. */
  read({ values, kind, label, file, strayKeys = [], doubts = [] }: Scope): string[] {
    const scope = { kind, label, ...(file !== undefined && { file }) };
    for (const key of strayKeys) this.#stray(key, scope);
    for (const { setting, problem } of doubts)
      this.#add(`outrider.${setting}`, problem, { setting, scope, holds: true });
    return [...flatten(values)].flatMap(([key, raw]) => {
      if (raw === undefined || key === '$schema' || key === 'version') return [];
      const name = byLowerCase.get(key.toLowerCase());
      return (name ? this.#known(name, raw, scope) : this.#unknown(key, raw, scope)) ?? [];
    });
  }

  #add(subject: string, problem: string, notice: Omit<Notice, 'text'>): void {
    const text = `${subject} (${notice.scope.label}): ${problem}`;
    if (!this.#texts.has(text)) this.notices.push({ text, ...notice });
    this.#texts.add(text);
  }

  #stray(key: string, scope: ScopeRef): void {
    const [first = '', ...rest] = key.split('.');
    const meant = meantSetting(looksLikeOutrider(first) ? rest.join('.') : key.replace(/^outrider/i, ''));
    const problem = `There is no such setting, so it is ignored.${meant ? ` Did you mean outrider.${meant}?` : ''}`;
    this.#add(key, problem, {
      setting: key.replace(/^outrider\./, ''),
      scope,
      ...(meant && protects(meant) && { holds: true }),
    });
  }

  #unknown(key: string, raw: unknown, scope: ScopeRef): string | undefined {
    if (scope.kind !== 'admin') {
      this.#stray(`outrider.${key}`, scope);
      return undefined;
    }
    const meant = meantSetting(key);
    if (isEmpty(raw) && !(meant && protects(meant))) return undefined;
    return `there is no setting "${key}".${meant ? ` Did you mean "${meant}"?` : ''}`;
  }

  #known(name: SettingName, raw: unknown, scope: ScopeRef): string | undefined {
    const { schema, expects, whenInvalid, role }: Setting<unknown> = settings[name];
    const [isAdmin, tidied] = [scope.kind === 'admin', tidy(schema, raw)];
    if (isAdmin && protects(name) && (isEmpty(raw) || isUnfilled(tidied)))
      return `"${name}" has no value. Give it ${expects}, or remove it.`;
    if (isEmpty(raw)) {
      if (role === 'tightens' || name === 'permissions.mode')
        this.notify(name, scope, `It has no value, so it is ignored. It must be ${expects}.`);
      return undefined;
    }
    const ignored = whyIgnored(name, scope);
    if (ignored) {
      this.notify(name, scope, ignored);
      return undefined;
    }
    const parsed = schema.safeParse(tidied);
    const value = parsed.success ? parsed.data : whenInvalid;
    if (value !== undefined) this.found.set(name, [...(this.found.get(name) ?? []), { scope, value }]);
    if (parsed.success) return undefined;
    if (isAdmin) return `${name} must be ${expects}.`;
    const outcome = whenInvalid === undefined ? 'it is ignored' : `it counts as ${JSON.stringify(whenInvalid)}`;
    const strict = Array.isArray(whenInvalid) || whenInvalid === '' ? 'nothing that it governs is permitted' : outcome;
    this.notify(name, scope, `It must be ${expects}. Until it is fixed, ${strict}.`);
    return undefined;
  }
}

export function readScopes(scopes: Scope[]): Reading {
  const reader = new Reader();
  const misread = scopes
    .toSorted((a, b) => ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind))
    .flatMap((scope) => {
      const mistakes = reader.read(scope);
      return mistakes.length > 0 ? { ...scope, unreadable: mistakes.slice(0, 5).join(' Also, ') } : [];
    });
  const stated = <N extends SettingName>(name: N) => (reader.found.get(name) ?? []) as Stated<SettingValue<N>>[];
  return { stated, notify: reader.notify, notices: reader.notices, misread };
}
