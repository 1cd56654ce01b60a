import { oneLine } from '../base/text';
import type { CallItem } from './view-item';

export type HostOutcome = 'waiting' | 'allowed' | 'denied' | 'withdrawn';

const ANSWERED = { allowed: 'Allowed', denied: 'Denied', withdrawn: 'Did not reach' };

/** A confined command's wish to reach a host. It is not stored: the ledger and the command's result keep the outcome. */
export function hostCard(id: string, { host, command }: { host: string; command: string }, outcome: HostOutcome) {
  const card: CallItem = {
    kind: 'call',
    id,
    name: 'run_command',
    where: 'local',
    title: `${oneLine(command, 60)} wants to reach ${host}`,
    state: 'waiting',
    input: '',
    output: '',
    detail: { type: 'command', command, confined: true },
  };
  if (outcome === 'waiting') return { ...card, approval: { host } };
  const state = outcome === 'allowed' ? 'done' : 'stopped';
  return { ...card, title: `${ANSWERED[outcome]} ${host}`, state } satisfies CallItem;
}
