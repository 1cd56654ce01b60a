// What a host has refused in this chat. A lack is a family of tools (`web_search`), one of its fields
// (`web_fetch.url_sources`), or one of the three names below.
import type { ToolDeclaration } from '../../log/blocks';
import type { History } from '../../log/history/history';
import type { ModelProfile } from '../../models/profile';
import type { Policy } from '../../policy/policy';

export const NEWER_WEB = 'newer-web';
export const SCRIPTS = 'scripts';
export const HOUR_CACHE = 'hour-cache';

export type Lacks = ReadonlySet<string>;

/** Without one of these, a tool could do more than the policy permits. */
const LIMITS = new Set(['allowed_domains', 'blocked_domains', 'max_uses', 'max_content_tokens']);

/** Another host or model may well offer what this one lacks. */
export const placeOf = (policy: Policy, model: ModelProfile): string => `${policy.baseUrl} ${model.id}`;

export function lacksOf(history: History, policy: Policy, model: ModelProfile): Lacks {
  return history.lacks.get(placeOf(policy, model)) ?? new Set();
}

export const familyOf = (type: string | null | undefined): string =>
  /^(web_search|web_fetch|code_execution|tool_search)/.exec(type ?? '')?.[0] ?? 'custom';

/** The policy and model to declare tools for, so that older versions are chosen. */
export function narrow(policy: Policy, model: ModelProfile, lacks: Lacks): [Policy, ModelProfile] {
  const basic = lacks.has(NEWER_WEB) && ({ toolVersion: 'basic', dynamicFiltering: false } as const);
  return [
    { ...policy, web: { ...policy.web, ...basic } },
    {
      ...model,
      scripts: model.scripts && !lacks.has(SCRIPTS) && !lacks.has('code_execution'),
      toolSearch: model.toolSearch && !lacks.has('tool_search'),
    },
  ];
}

/** Leaves out the refused tools and fields. A tool whose limit cannot be sent is left out whole. */
export function withoutLacks(tools: ToolDeclaration[], lacks: Lacks, { web }: Policy): ToolDeclaration[] {
  const isLimit = (field: string) =>
    LIMITS.has(field) ||
    (field === 'url_sources' && !web.followWorkspaceLinks) ||
    (field === 'allowed_callers' && web.toolVersion !== 'basic');
  return tools.flatMap((tool) => {
    const family = familyOf(tool.type);
    const refused = Object.keys(tool).filter((field) => lacks.has(`${family}.${field}`));
    if (lacks.has(family) || refused.some(isLimit)) return [];
    return Object.fromEntries(
      Object.entries(tool).filter(([field]) => !refused.includes(field)),
    ) as unknown as ToolDeclaration;
  });
}
