import { settings, type SettingName, type SettingValue } from './descriptors';
import type { Reading, Stated } from './scopes';

type NameOf<T> = { [N in SettingName]: SettingValue<N> extends T ? N : never }[SettingName];

export const isUsers = ({ scope }: Stated<unknown>) => scope.kind === 'user' || scope.kind === 'remote';

/** The ways in which scopes combine. Each notes the scopes that decided. */
export function combine(reading: Reading) {
  const { stated, notify } = reading;
  const sources: Partial<Record<SettingName, string[]>> = {};
  const credit = (name: SettingName, labels: (string | undefined)[]) => {
    const all = new Set([...(sources[name] ?? []), ...labels.filter((label) => label !== undefined)]);
    if (all.size > 0) sources[name] = [...all];
  };
  const from = <T>(name: SettingName, deciding: Stated<T>[]) => {
    const labels = deciding.map(({ scope }) => scope.label);
    credit(name, labels);
    return deciding.map(({ value }) => value);
  };
  const latest = <N extends SettingName>(name: N) => from(name, stated(name).slice(-1))[0];

  /** Whether any scope asks for the strict value. */
  function anySays<N extends SettingName>(name: N, strict: SettingValue<N>): boolean {
    const saying = stated(name).filter(({ value }) => value === strict);
    const [first] = saying;
    if (!first) return false;
    for (const { scope, value } of stated(name)) {
      if (value !== strict) notify(name, scope, `It is overruled by ${first.scope.label}, which is stricter.`);
    }
    from(name, saying);
    return true;
  }

  function lowest(name: NameOf<number>): number {
    const all = stated(name);
    const values = all.map(({ value }) => value);
    const limit = Math.min(...values, all.some(isUsers) ? Infinity : settings[name].default);
    for (const { scope, value } of all) {
      if (value > limit && scope.kind !== 'admin') notify(name, scope, `It cannot raise the limit of ${limit}.`);
    }
    const deciding = all.filter(({ value }) => value === limit);
    from(name, deciding);
    return limit;
  }

  function joined(name: NameOf<string[]>): string[] {
    const filled = stated(name).filter(({ value }) => value.length > 0);
    const entries = from(name, filled).flatMap((list) => list.map((entry) => entry.trim()));
    return [...new Set(entries)].filter(Boolean);
  }

  return { ...reading, sources, credit, from, latest, anySays, lowest, joined };
}
export type Combined = ReturnType<typeof combine>;
