import type { Policy, WebAccess } from '../policy';

type AccessSummary = 'off' | 'any' | { allow: string[] } | { block: string[] };

export interface PolicySummary {
  zeroDataRetention: boolean;
  search: AccessSummary;
  fetch: AccessSummary;
  followWorkspaceLinks: boolean;
  sandbox: boolean;
  scriptTools: boolean;
  mode: Policy['permissions']['mode'];
  alwaysConfine?: true;
  trusted: boolean;
  blocked?: NonNullable<Policy['blocked']>['kind'];
}

/** For the ledger. It holds no path, command or other text from the workspace. */
export function summarizePolicy(policy: Policy): PolicySummary {
  const summarize = (access: WebAccess): AccessSummary => {
    if (!access.on) return 'off';
    const { filter } = access;
    if (filter.kind === 'none') return 'any';
    return filter.kind === 'allow' ? { allow: filter.domains } : { block: filter.domains };
  };
  return {
    zeroDataRetention: policy.zeroDataRetention,
    search: summarize(policy.web.search),
    fetch: summarize(policy.web.fetch),
    followWorkspaceLinks: policy.web.followWorkspaceLinks,
    sandbox: policy.sandbox.enabled,
    scriptTools: policy.sandbox.callTools,
    mode: policy.permissions.mode,
    ...(policy.commands.alwaysConfine && { alwaysConfine: true }),
    trusted: policy.trusted,
    ...(policy.blocked && { blocked: policy.blocked.kind }),
  };
}
