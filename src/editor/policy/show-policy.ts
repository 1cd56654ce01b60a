import { storedModel, type ModelStore } from '../../api/stored-models';
import type { Chat } from '../../chat/chat';
import { modelProfile } from '../../models/profile';
import { ATTENTION_HEADING, HOSTS_HEADING, policyReport, RULES_HEADING } from '../../policy/explain/report';
import type { PolicySource } from './policy-source';
import type { Reports } from '../reports';

export const POLICY_REPORT = 'Outrider Policy.md';

/** The report follows the chat that has the focus. It sends nothing, so it never asks for a secret or a sign-in. */
export async function showPolicy(
  focusedChat: () => Chat,
  policies: PolicySource,
  reports: Reports,
  models: ModelStore,
): Promise<void> {
  await policies.readFiles();
  await reports.show(POLICY_REPORT, {
    text() {
      const { policy } = focusedChat();
      const model = modelProfile(policy.model, storedModel(models, policy.baseUrl, policy.model), policy.modelAliases);
      return policyReport(policy, model, policies.alwaysAllowed.current.hosts);
    },
    lenses(lines) {
      const { rules, hosts } = policies.alwaysAllowed.current;
      const revokers = (heading: string, entries: string[], command: string) =>
        entries.map((entry, index) => ({
          line: lines.indexOf(heading) + 2 + index,
          command: { title: 'Revoke', command, arguments: [entry] },
        }));
      const sendAnyway = {
        line: lines.indexOf(ATTENTION_HEADING) + 2,
        command: { title: 'Send Anyway', command: 'outrider.sendAnyway' },
      };
      return [
        ...(policies.current.blocked?.unseen ? [sendAnyway] : []),
        ...revokers(RULES_HEADING, rules, 'outrider.revokeCommand'),
        ...revokers(HOSTS_HEADING, hosts, 'outrider.revokeHost'),
      ];
    },
  });
}
