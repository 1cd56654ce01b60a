import { identify, unaliased, type ModelAliases } from './profile';

/** The newest version of each line that is known to qualify. */
const ELIGIBLE_UP_TO: Partial<Record<string, number>> = { opus: 5.5, sonnet: 5.6, haiku: 5.5 };
const REQUIRES_RETENTION = /fable|mythos|opus-5[-.]6(?!\d)/i;

/**
 * Whether a model can run under Zero Data Retention. The API does not report this.
 * `zeroDataRetentionModels` are those that the organization's own agreement adds.
 */
export function retention(
  id: string,
  { modelAliases, zeroDataRetentionModels }: { modelAliases: ModelAliases; zeroDataRetentionModels: string[] },
): 'eligible' | 'required' | 'unknown' {
  const real = unaliased(id, modelAliases);
  const isAgreed = (name: string) => zeroDataRetentionModels.some((agreed) => sameModel(agreed, name));
  // An alias is the user's word, so it cannot clear a name that itself needs retention.
  if ([id, real].some((name) => REQUIRES_RETENTION.test(name) && !isAgreed(name) && !isAgreed(id))) return 'required';
  if (isAgreed(id) || isAgreed(real)) return 'eligible';
  const model = identify(real);
  return model && model.version <= (ELIGIBLE_UP_TO[model.line] ?? 0) ? 'eligible' : 'unknown';
}

/** A model has several ids: dated, and one at each cloud. */
const sameModel = (a: string, b: string) => (identify(a)?.key ?? a) === (identify(b)?.key ?? b);
