import { settings, type SettingName, type SettingValue } from './descriptors';
import type { Rule } from './rules';
import type { Reading } from './scopes';
import type { Stated } from './stated';
import { valueNames, type CombinedValues } from './values';

/** What the scopes say, with each setting's rule applied. */
export interface Combined extends Reading {
  values: CombinedValues;
  /** The labels of the scopes that decided each setting. A setting at its default has none. */
  sources: Partial<Record<SettingName, string[]>>;
  credit: (name: SettingName, labels: (string | undefined)[]) => void;
  /** Applies a rule to one setting, and notes the scopes that decided. */
  apply: <N extends SettingName>(name: N, rule: Rule<SettingValue<N>>) => SettingValue<N>;
}

export const labelsOf = (stated: Stated<unknown>[]) => stated.map(({ scope }) => scope.label);

export function combine(reading: Reading): Combined {
  const sources: Combined['sources'] = {};
  const credit: Combined['credit'] = (name, labels) => {
    const all = new Set([...(sources[name] ?? []), ...labels.filter((label) => label !== undefined)]);
    if (all.size > 0) sources[name] = [...all];
  };
  const apply: Combined['apply'] = <N extends SettingName>(name: N, rule: Rule<SettingValue<N>>) => {
    const fallback = settings[name].default as SettingValue<N>;
    const { value, by } = rule.combine(reading.stated(name), fallback, (scope, why) =>
      reading.notify(name, scope, why),
    );
    credit(name, labelsOf(by));
    return value;
  };
  const values = valueNames.flatMap((name) => {
    const { rule } = settings[name];
    return 'combine' in rule ? [[name, apply(name, rule as Rule<SettingValue<typeof name>>)]] : [];
  });
  return { ...reading, values: Object.fromEntries(values) as CombinedValues, sources, credit, apply };
}

/** Credited with what was chosen for one chat alone. */
export const THIS_CHAT = 'This chat';
