import type { ToolDeclaration } from '../../log/blocks';
import type { ModelProfile } from '../../models/profile';
import { unavailable } from '../../policy/features';
import type { Policy } from '../../policy/policy';
import { sandboxTools, webTools } from '../../policy/server-tools';
import type { JobSpec, ToolChoice } from '../../store/batch-format';

export const TOOL_LABELS: Record<ToolChoice, string> = { search: 'Web search', fetch: 'Web fetch', sandbox: 'Sandbox' };

export function whyOff(tool: ToolChoice, policy: Policy, model: ModelProfile): string | undefined {
  if (tool === 'sandbox')
    return unavailable('sandbox', policy) ?? (model.codeExecution ? undefined : `${model.name} cannot run code.`);
  const access = policy.web[tool];
  if (!access.on) return `${TOOL_LABELS[tool]} is off. ${access.reason}`;
  return tool === 'search' && !model.webSearch ? `${model.name} cannot search the web.` : undefined;
}

/** The chosen tools, as far as the policy allows them. */
export function declareTools(
  { tools, searches }: Pick<JobSpec, 'tools' | 'searches'>,
  policy: Policy,
  model: ModelProfile,
): ToolDeclaration[] {
  const web = (name: string, maxUses: number) =>
    webTools({ ...policy, web: { ...policy.web, maxUses } }, model).filter(
      (tool) => 'name' in tool && tool.name === name,
    );
  const { maxUses } = policy.web;
  return [
    ...(tools.includes('search') && searches > 0 ? web('web_search', Math.min(searches, maxUses)) : []),
    ...(tools.includes('fetch') ? web('web_fetch', maxUses) : []),
    ...(tools.includes('sandbox') ? sandboxTools(policy, model) : []),
  ];
}
