import type { Chat } from '../../chat/chat';
import { modelProfile } from '../../models/profile';
import { HOSTS_HEADING, policyReport, RULES_HEADING } from '../../policy/explain/report';
import type { PolicySource } from '../policy/policy-source';
import type { Reports } from '../reports';

export const POLICY_REPORT = 'Outrider Policy.md';

/** The report follows the chat that has the focus. */
export async function showPolicy(focusedChat: () => Chat, policies: PolicySource, reports: Reports): Promise<void> {
  await policies.readFiles();
  await reports.show(POLICY_REPORT, {
    async text() {
      const chat = focusedChat();
      const { policy } = chat;
      // The exact tools depend on what the model can do, which a turn would ask the API too.
      const api = await chat.services.connect(chat);
      const model =
        'level' in api ? modelProfile(policy.model, undefined, policy.modelAliases) : await api.model(policy.model);
      return policyReport(policy, model, policies.alwaysAllowed.current.hosts);
    },
    lenses(lines) {
      const { rules, hosts } = policies.alwaysAllowed.current;
      const revokers = (heading: string, entries: string[], command: string) =>
        entries.map((entry, index) => ({
          line: lines.indexOf(heading) + 2 + index,
          command: { title: 'Revoke', command, arguments: [entry] },
        }));
      return [
        ...revokers(RULES_HEADING, rules, 'outrider.revokeCommand'),
        ...revokers(HOSTS_HEADING, hosts, 'outrider.revokeHost'),
      ];
    },
  });
}
