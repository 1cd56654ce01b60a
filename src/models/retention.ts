import { identify, unaliased, type ModelAliases } from './profile';

/** Whether a model can run under Zero Data Retention. The API does not report this. */
export function retention(id: string, aliases: ModelAliases = {}): 'eligible' | 'required' | 'unknown' {
  const real = unaliased(id, aliases);
  if (/fable|mythos/i.test(`${id} ${real}`)) return 'required';
  const model = identify(real);
  return model && ['opus', 'sonnet', 'haiku'].includes(model.line) && model.version <= 5.5 ? 'eligible' : 'unknown';
}
