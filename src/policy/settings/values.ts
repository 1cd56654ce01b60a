import { settingNames, settings, type SettingName } from './descriptors';
import type { DerivedRule } from './rules';

type RuleOf<N extends SettingName> = (typeof settings)[N]['rule'];

/** The value in force of each setting that has a rule, by its name. */
export type Values = {
  [N in SettingName as RuleOf<N> extends undefined ? never : N]: RuleOf<N> extends DerivedRule<infer T> ? T : never;
};

/** Those that a rule alone decides. */
export type CombinedValues = { [N in keyof Values as RuleOf<N> extends { combine: unknown } ? N : never]: Values[N] };

type Group<Name> = Name extends `${infer First}.${string}` ? First : never;

/** The same values as objects, so that `web.maxUses` is `policy.web.maxUses`. */
export type NestedValues = { [N in Exclude<keyof Values, `${string}.${string}`>]: Values[N] } & {
  [G in Group<keyof Values>]: { [N in keyof Values as N extends `${G}.${infer Rest}` ? Rest : never]: Values[N] };
};

export const valueNames = settingNames.filter((name): name is keyof Values => settings[name].rule !== undefined);

export function nest(values: Values): NestedValues {
  const nested: Record<string, unknown> = {};
  for (const name of valueNames) {
    const [first = '', second] = name.split('.');
    const value = values[name];
    if (value !== undefined) nested[first] = second ? { ...(nested[first] as object), [second]: value } : value;
  }
  return nested as NestedValues;
}

export function valueNamed(values: NestedValues, name: keyof Values): unknown {
  return name.split('.').reduce<unknown>((within, part) => (within as Record<string, unknown>)[part], values);
}

/** Whether any setting's rule says that `next` forbids something that `previous` allowed. */
export function hasStricterValue(next: NestedValues, previous: NestedValues): boolean {
  return valueNames.some((name) => {
    const rule: DerivedRule<unknown> = settings[name].rule;
    return rule.stricter(valueNamed(next, name), valueNamed(previous, name));
  });
}
