import { retention } from '../models/retention';
import type { Policy } from './policy';
import { listsModel } from './resolve-models';

/** Why no request may go to this model. */
export function refusal(policy: Policy, modelId: string): string | undefined {
  if (policy.blocked) return policy.blocked.reason;
  if (!listsModel(policy.allowedModels, modelId)) {
    const allowed = policy.allowedModels?.join(', ') || 'none';
    return `${modelId} is not in outrider.allowedModels (${policy.sources.allowedModels?.join(', ') ?? ''}), which allows ${allowed}.`;
  }
  if (!policy.zeroDataRetention || retention(modelId, policy) !== 'required') return undefined;
  return `${modelId} requires Anthropic to retain data, and Zero Data Retention is on. Select another model or, if your agreement covers this one, name it in outrider.zeroDataRetentionModels.`;
}
