import { hostOf, offers, type Part } from './hosts/hosts';
import type { Policy } from './policy';
import type { SettingName } from './settings/descriptors';

const subjects = {
  sandbox: 'The sandbox is',
  scriptTools: 'Scripts that call tools are',
  fileUpload: 'File upload is',
  batches: 'Batches are',
  mcpServers: 'MCP servers are',
  instructionFiles: 'Instruction files are',
  commands: 'Commands are',
  edits: 'Edits are',
};

export type Feature = keyof typeof subjects;
export const features = Object.keys(subjects) as Feature[];

function cause(feature: Feature, policy: Policy): string | undefined {
  const origin = (name: SettingName) => policy.sources[name]?.join(', ') ?? 'default';
  const when = (condition: boolean, text: string) => (condition ? text : undefined);
  const switchedOff = (name: SettingName, on: boolean) => when(!on, `in outrider.${name} (${origin(name)}).`);
  const retained = when(
    policy.zeroDataRetention,
    `under Zero Data Retention (${origin('zeroDataRetention')}), because Anthropic would keep the data.`,
  );
  const lacked = (part: Part) =>
    when(!offers(policy.cloud, part), `on ${hostOf(policy.cloud).title}, which lacks that feature.`);
  const noSandbox = lacked('sandbox') ?? retained ?? switchedOff('sandbox.enabled', policy.sandbox.enabled);
  const restricted = when(!policy.trusted, 'in Restricted Mode. Trust this workspace to change that.');
  const planning = when(policy.permissions.mode === 'plan', 'in Plan mode, which only reads.');
  switch (feature) {
    case 'sandbox':
    case 'fileUpload':
      return noSandbox;
    case 'scriptTools':
      return noSandbox ?? switchedOff('sandbox.callTools', policy.sandbox.callTools);
    case 'batches':
      return lacked('batches') ?? retained;
    case 'mcpServers':
      return restricted ?? switchedOff('mcp.enabled', policy.mcp.enabled);
    case 'instructionFiles':
      return restricted;
    case 'commands':
      return restricted ?? (policy.commands.inPlanMode ? undefined : planning);
    case 'edits':
      return restricted ?? planning;
  }
}

/** Why a feature cannot be used, as a sentence for the user. */
export function unavailable(feature: Feature, policy: Policy): string | undefined {
  const sends = feature === 'batches' || feature === 'fileUpload';
  if (sends && policy.blocked) return policy.blocked.reason;
  const text = cause(feature, policy);
  return text && `${subjects[feature]} off ${text}`;
}
