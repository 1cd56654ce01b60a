import { retention } from '../../models/retention';
import { domainLabel } from '../../policy/explain/explain';
import type { Policy } from '../../policy/policy';
import { modes } from '../../policy/settings/descriptors';
import type { PanelSettings } from '../../protocol';

export function panelSettings(policy: Policy, hasKey: boolean): PanelSettings {
  const { model, zeroDataRetention, permissions } = policy;
  return {
    hasKey,
    model,
    effort: policy.effort,
    zeroDataRetention,
    retentionUnknown: zeroDataRetention && retention(model, policy) === 'unknown',
    domains: domainLabel(policy),
    linksReason: policy.web.linksReason,
    modelReason: policy.modelChoice.reason,
    enterSends: policy.composer.enterSends,
    mode: permissions.mode,
    modes: modes.slice(0, modes.indexOf(permissions.maxMode) + 1),
  };
}
