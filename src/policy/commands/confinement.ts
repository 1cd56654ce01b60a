import type { Decision } from '../permissions/decide';
import type { Effect } from '../permissions/effect';
import { deniesMore } from '../permissions/path-rules';
import type { Policy } from '../policy';
import { losesEntry } from '../settings/rules';
import { coversAddress, type Address } from './hosts';

/** `read-only` is Plan mode's: no writes and no network. */
export type ConfinementLevel = 'none' | 'confined' | 'read-only';

type Command = Pick<Extract<Effect, { kind: 'command' }>, 'unconfined' | 'cannotConfine'>;

/** How a command runs once it is allowed. In the mode `confined`, `none` always goes with a question. */
export function confinementOf({ unconfined, cannotConfine }: Command, policy: Policy): ConfinementLevel {
  const { mode } = policy.permissions;
  if (mode === 'plan') return 'read-only';
  if (policy.commands.alwaysConfine) return 'confined';
  return mode === 'confined' && !unconfined && cannotConfine === undefined ? 'confined' : 'none';
}

/** Refuses or asks about a command that will not be confined where the policy wants it to be. */
export function decideEscape({ unconfined, cannotConfine }: Command, policy: Policy): Decision | undefined {
  if (!unconfined && cannotConfine === undefined) return undefined;
  const { mode } = policy.permissions;
  if (mode === 'plan' || policy.commands.alwaysConfine) {
    const rule = mode === 'plan' ? 'Plan mode' : 'outrider.commands.alwaysConfine';
    return { verdict: 'deny', reason: `${rule} permits only confined commands. ${cannotConfine ?? ''}`.trim() };
  }
  if (mode !== 'confined') return undefined;
  const free = 'It would run unconfined, and could reach any of your files and any host.';
  return { verdict: 'ask', reason: `${cannotConfine ?? ''} ${free}`.trim() };
}

/** Whether a confined command may connect to an address. A denial's reason says how to change it. */
export function decideHost(target: Address, policy: Policy): Decision {
  const { allowedHosts, blockedHosts, asksForHosts } = policy.commands;
  const deny = (reason: string): Decision => ({ verdict: 'deny', reason });
  if (policy.blocked?.kind === 'admin-file' || policy.blocked?.kind === 'settings-file')
    return deny('The policy cannot be read. Show Policy says why.');
  if (policy.permissions.mode === 'plan') return deny('Commands have no network in Plan mode.');
  if (blockedHosts.some((entry) => coversAddress(entry, target)))
    return deny('It is blocked by outrider.web.blockedDomains.');
  if (blockedHosts.includes('*'))
    return deny('outrider.web.blockedDomains has an entry that cannot be understood. Show Policy names it.');
  if (allowedHosts.some((entry) => coversAddress(entry, target))) return { verdict: 'allow' };
  return asksForHosts ? { verdict: 'ask' } : deny("It is not in the administrator's outrider.commands.allowedHosts.");
}

/** Whether a command that began under `previous` may be doing what `next` forbids. */
export function confinesMore(next: Policy, previous: Policy): boolean {
  const [now, before] = [next.commands, previous.commands];
  return (
    (now.alwaysConfine && !before.alwaysConfine) ||
    (before.asksForHosts && !now.asksForHosts) ||
    losesEntry(now.allowedHosts, before.allowedHosts) ||
    losesEntry(now.writablePaths, before.writablePaths) ||
    losesEntry(before.blockedHosts, now.blockedHosts) ||
    deniesMore(next.permissions.denyPaths, previous.permissions.denyPaths)
  );
}
