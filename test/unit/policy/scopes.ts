import { resolvePolicy, type PolicyInput, type Scope } from '../../../src/policy/policy';

type Values = Partial<Record<Scope['kind'], Record<string, unknown>>>;

/** The policy of a trusted workspace whose scopes are labelled by their kind. */
export function policyOf(values: Values = {}, rest: Partial<PolicyInput> = {}) {
  const scopes = Object.entries(values).map(([kind, own]) => ({
    kind,
    label: kind,
    file: `/${kind}.json`,
    values: own,
  }));
  return resolvePolicy({ scopes: scopes as Scope[], trusted: true, ...rest });
}

export const noticesOf = (policy) => policy.notices.map((notice) => notice.text).join('\n');
