import * as vscode from 'vscode';
import { domainLabel } from '../../policy/explain/explain';
import type { Policy } from '../../policy/policy';

export function createStatusItem(): vscode.StatusBarItem {
  const item = vscode.window.createStatusBarItem('outrider.policy', vscode.StatusBarAlignment.Right);
  return Object.assign(item, { name: 'Outrider Policy', command: 'outrider.showPolicy' });
}

export function showStatus(item: vscode.StatusBarItem, policy: Policy): void {
  const domains = domainLabel(policy);
  const attention = policy.blocked !== undefined || policy.notices.length > 0;
  const summary = policy.blocked ? 'Sending blocked' : `${policy.zeroDataRetention ? 'ZDR · ' : ''}${domains.label}`;
  // The panel's footer says that the web is open. Here only a restriction is worth the room.
  const isOpen = !policy.blocked && !domains.filtered;
  const brief = policy.zeroDataRetention ? 'ZDR' : 'Outrider';
  item.text = `$(${attention ? 'warning' : 'shield'}) ${isOpen ? brief : summary}`;
  item.tooltip =
    `Outrider: ${policy.blocked?.reason ?? `Zero Data Retention is ${policy.zeroDataRetention ? 'on' : 'off'}\n${domains.tooltip}\n${policy.web.linksReason ?? ''}`}`.trim();
  item.accessibilityInformation = { label: `Outrider policy: ${summary}` };
  item.show();
}
