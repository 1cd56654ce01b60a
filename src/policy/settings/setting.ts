import type * as z from 'zod';
import type { Kind } from './kinds';
import { latest, lowest, pinnable, strictest } from './rules';

/**
 * `grants`: only the user's own settings count, and the administrator's where they tighten.
 * `tightens`: every scope counts and the strictest wins. `preference`: the most specific scope wins.
 */
export type Role = 'grants' | 'tightens' | 'preference';

/** All that there is to know about one setting. */
export interface Setting<T> extends Kind<T> {
  /** Its row in Show Policy. */
  title: string;
  role: Role;
  /** A grant that the administrator's file can pin or cap. */
  adminCanSet?: boolean;
  default: T | undefined;
  /** Stands in for a value that cannot be understood. Without one, that value is ignored. */
  whenInvalid?: T;
}

type Facts<T, Default, SomeRule> = Pick<Setting<T>, 'role' | 'adminCanSet' | 'whenInvalid'> & {
  default: Default;
  /** Without a rule, the setting is no part of the policy: it is read where it is needed. */
  rule: SomeRule;
};

export function setting<T, const Default extends NoInfer<T> | undefined, SomeRule>(
  title: string,
  kind: { schema: z.ZodType<T>; expects: string },
  facts: Facts<NoInfer<T>, Default, SomeRule>,
): Omit<Setting<T>, 'default'> & { default: Default; rule: SomeRule } {
  return { title, ...kind, ...facts };
}

/** The most specific scope that counts for its role gives the value. */
export function plain<T, Default extends NoInfer<T> | undefined>(
  role: Role,
  title: string,
  kind: Kind<T>,
  fallback: Default,
) {
  return setting(title, kind, { role, default: fallback, rule: latest<T | Default>() });
}

/** Any scope can set it to `strict`. */
export function restriction<T>(title: string, kind: Kind<T>, fallback: NoInfer<T>, strict: NoInfer<T>) {
  return setting(title, kind, { role: 'tightens', default: fallback, whenInvalid: strict, rule: strictest<T>(strict) });
}

/** Any scope can lower it. */
export function limit(title: string, kind: Kind<number>, fallback: number) {
  return setting(title, kind, { role: 'tightens', default: fallback, whenInvalid: fallback, rule: lowest });
}

/** It says where requests go. The user sets it, unless the administrator pins it. */
export function destination<T, Default extends NoInfer<T> | undefined>(
  title: string,
  kind: Kind<T>,
  fallback: Default,
) {
  return setting(title, kind, { role: 'grants', adminCanSet: true, default: fallback, rule: pinnable<T | Default>() });
}
