import type { ModelProfile } from '../../models/profile';
import { features, unavailable } from '../features';
import type { Policy } from '../policy';
import { serverTools } from '../server-tools';
import { explainPolicy } from './explain';

export const ATTENTION_HEADING = '## Needs attention';
export const RULES_HEADING = '## Commands always allowed in this workspace';
export const HOSTS_HEADING = '## Hosts always allowed in this workspace';

/** The text of Show Policy. `hosts` are those that the user has remembered. */
export function policyReport(policy: Policy, model: ModelProfile, hosts: readonly string[]): string {
  const section = (heading: string, lines: readonly string[]) =>
    lines.length > 0 ? [heading, lines.map((line) => `- ${line.replace(/\s+/g, ' ')}`).join('\n')] : [];
  const off = new Set(features.flatMap((feature) => unavailable(feature, policy) ?? []));
  const { reason = '' } = policy.blocked ?? {};
  off.delete(reason);
  return `${[
    '# Policy in force',
    'Any scope can tighten, and none can loosen another. Each line ends with the scopes that decided it.',
    ...section(ATTENTION_HEADING, [
      ...reason.split('\n\n').filter(Boolean),
      ...policy.notices.map(({ text }) => text).filter((text) => !reason.includes(text)),
    ]),
    ...section(RULES_HEADING, policy.permissions.alwaysAllowed),
    ...section(HOSTS_HEADING, hosts),
    ...section(
      '## Settings',
      explainPolicy(policy).map(({ title, value, scopes }) => `${title}: ${value} [${scopes.join(', ')}]`),
    ),
    ...section('## Unavailable', [...off]),
    `## Server tools, as sent with ${model.id}`,
    `\`\`\`json\n${JSON.stringify(serverTools(policy, model), null, 2)}\n\`\`\``,
  ].join('\n\n')}\n`;
}
