import { isUsers, type ScopeRef, type Stated } from './stated';

/** The value in force, and the scopes that decided it. */
export interface Decided<T> {
  value: T;
  by: Stated<unknown>[];
}

/** Tells a scope why its value does not apply, or applies unexpectedly. */
type Overrule = (scope: ScopeRef, why: string) => void;

/** How the scopes' values of one setting combine, and what "stricter" means for the result. */
export interface Rule<T> {
  combine(stated: Stated<T>[], fallback: T, overrule: Overrule): Decided<T>;
  stricter(next: T, previous: T): boolean;
}

/** For a setting whose value in force depends on other settings or has a form of its own. `resolvePolicy` gives it. */
export interface DerivedRule<Effective> {
  stricter(next: Effective, previous: Effective): boolean;
}

export const derived = <Effective>(stricter: DerivedRule<Effective>['stricter']): DerivedRule<Effective> => ({
  stricter,
});

export const losesEntry = (next: string[], previous: string[]) => previous.some((entry) => !next.includes(entry));

/** The most specific scope wins, and no value is stricter than another. */
export function latest<T>(): Rule<T> {
  return {
    combine: (stated, fallback) => ({ value: stated.at(-1)?.value ?? fallback, by: stated.slice(-1) }),
    stricter: () => false,
  };
}

/** Any scope can ask for the strict value. If none does, the most specific scope wins. */
export function strictest<T>(strict: T): Rule<T> {
  return {
    combine(stated, fallback, overrule) {
      const by = stated.filter(({ value }) => value === strict);
      const [first] = by;
      if (!first) {
        const value = stated.at(-1)?.value ?? fallback;
        return { value, by: value === fallback ? [] : stated.slice(-1) };
      }
      for (const { scope, value } of stated) {
        if (value !== strict) overrule(scope, `It is overruled by ${first.scope.label}, which is stricter.`);
      }
      return { value: strict, by };
    },
    stricter: (next, previous) => next === strict && previous !== strict,
  };
}

const REMOTE =
  "A repository's devcontainer.json can write remote settings. To decide yourself, set it in your user settings.";

/** The lowest limit wins. Only the user's own settings can go above the default. */
export const lowest: Rule<number> = {
  combine(stated, fallback, overrule) {
    const limit = Math.min(...stated.map(({ value }) => value), stated.some(isUsers) ? Infinity : fallback);
    for (const { scope, value } of stated) {
      if (value > limit && scope.kind !== 'admin') overrule(scope, `It cannot raise the limit of ${limit}.`);
      if (scope.kind === 'remote' && limit > fallback && !stated.some((each) => each.scope.kind === 'user'))
        overrule(scope, `It raises the limit from ${fallback} to ${limit}. ${REMOTE}`);
    }
    return { value: limit, by: stated.filter(({ value }) => value === limit) };
  },
  stricter: (next, previous) => next < previous,
};

/** Every scope's entries count. */
export function joined(entries: 'allow' | 'deny'): Rule<string[]> {
  return {
    combine(stated) {
      const by = stated.filter(({ value }) => value.length > 0);
      const all = by.flatMap(({ value }) => value.map((entry) => entry.trim()));
      return { value: [...new Set(all)].filter(Boolean), by };
    },
    stricter: (next, previous) => (entries === 'allow' ? losesEntry(next, previous) : losesEntry(previous, next)),
  };
}

/** A list that grants something. The administrator's replaces the user's. */
export const adminOrUser: Rule<string[]> = {
  combine(stated, fallback, overrule) {
    const chosen = stated.find(({ scope }) => scope.kind === 'admin') ?? stated.at(-1);
    if (!chosen) return { value: fallback, by: [] };
    for (const { scope, value } of stated) {
      if (value.some((entry) => !chosen.value.includes(entry)))
        overrule(scope, `It is replaced by ${chosen.scope.label}.`);
    }
    return { value: chosen.value.map((entry) => entry.trim()).filter(Boolean), by: [chosen] };
  },
  stricter: losesEntry,
};

/** The administrator's value, or else the user's. A change leads elsewhere, so no running turn may outlast it. */
export function pinnable<T>(): Rule<T> {
  return {
    combine(stated, fallback, overrule) {
      const [chosen] = stated;
      if (!chosen) return { value: fallback, by: [] };
      for (const { scope, value } of stated) {
        if (value !== chosen.value)
          overrule(scope, `It is ignored, because ${chosen.scope.label} pins ${String(chosen.value)}.`);
      }
      return { value: chosen.value, by: [chosen] };
    },
    stricter: (next, previous) => next !== previous,
  };
}
