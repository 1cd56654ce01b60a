import type { BlockedPlace } from '../domains/blocked';
import type { Effect } from '../permissions/effect';
import { deniesMore } from '../permissions/path-rules';
import type { Policy } from '../policy';
import { losesEntry } from '../settings/rules';
import { coversAddress, type Address } from './hosts';

/** `read-only` is Plan mode's: no writes and no network. */
export type ConfinementLevel = 'none' | 'confined' | 'read-only';

type Decision = { verdict: 'allow' } | { verdict: 'ask'; reason?: string } | { verdict: 'deny'; reason: string };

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

/** The proxy sees no path in an encrypted connection, so an entry with a path blocks its whole host. */
const blocks = ({ host, port }: BlockedPlace, target: Address) =>
  host === undefined ||
  ((port === undefined || Number(port) === target.port) &&
    (coversAddress(host, target) || target.host.endsWith(`.${host}`)));

/** Whether a confined command may connect to an address. A denial's reason says how to change it. */
export function decideHost(target: Address, policy: Policy): Decision {
  const { allowedHosts, asksForHosts, alwaysConfine } = policy.commands;
  const deny = (reason: string): Decision => ({ verdict: 'deny', reason });
  if (policy.blocked?.kind === 'admin-file' || policy.blocked?.kind === 'settings-file')
    return deny('The policy cannot be read. Show Policy says why.');
  if (policy.permissions.mode === 'plan') return deny('Commands have no network in Plan mode.');
  const place = policy.web.blocked.find((each) => blocks(each, target));
  if (place) {
    const entry = `${place.label} in outrider.web.blockedDomains`;
    return deny(
      place.host === undefined ? `Every host is blocked until ${entry} is fixed.` : `It is blocked by ${entry}.`,
    );
  }
  if (allowedHosts.some((entry) => coversAddress(entry, target))) return { verdict: 'allow' };
  if (!asksForHosts) return deny("It is not in the administrator's outrider.commands.allowedHosts.");
  // The command began in another mode. Now it would not be confined at all.
  return { verdict: policy.permissions.mode === 'auto' && !alwaysConfine ? 'allow' : 'ask' };
}

/** Whether a command that began under `previous` may be doing what `next` forbids. */
export function confinesMore(next: Policy, previous: Policy): boolean {
  const blocked = ({ web }: Policy) => web.blocked.map(({ label }) => label);
  const [now, before] = [next.commands, previous.commands];
  return (
    (now.alwaysConfine && !before.alwaysConfine) ||
    (before.asksForHosts && !now.asksForHosts) ||
    losesEntry(now.allowedHosts, before.allowedHosts) ||
    losesEntry(now.writablePaths, before.writablePaths) ||
    losesEntry(blocked(previous), blocked(next)) ||
    deniesMore(next.permissions.denyPaths, previous.permissions.denyPaths)
  );
}
