import { modelProfile } from '../../models/profile';
import { policyReport, REMEMBERED_HEADING } from '../../policy/explain/report';
import type { App } from '../app';

export const POLICY_REPORT = 'Outrider Policy.md';

export async function showPolicy({ policies, current, reports, services }: App): Promise<void> {
  await policies.readFiles();
  await reports.show(POLICY_REPORT, {
    async text() {
      const { chat } = current;
      const { policy } = chat;
      // The exact tools depend on what the model can do, which a turn would ask the API too.
      const api = await services.connect(chat);
      const model =
        'level' in api ? modelProfile(policy.model, undefined, policy.modelAliases) : await api.model(policy.model);
      return policyReport(policy, model, policies.remembered);
    },
    lenses: (lines) =>
      policies.remembered.map((prefix, index) => ({
        line: lines.indexOf(REMEMBERED_HEADING) + 2 + index,
        command: { title: 'Revoke', command: 'outrider.revokeCommand', arguments: [prefix] },
      })),
  });
}

export function revokeCommand({ policies }: App, prefix: string): Promise<void> {
  return policies.setRemembered(policies.remembered.filter((other) => other !== prefix));
}
