import { groupBy } from '../../base/group-by';
import { oneLine } from '../../base/text';
import type { Delivery, Destination } from '../../data-sent-protocol';
import type { LedgerRecord } from '../../store/ledger';
import { mayHaveLeft } from './requests';

/** Only a request over HTTP has an answer to go by. A command's connection and a message to a program count as made. */
export function deliveryOf(record: LedgerRecord, isWaiting: boolean): Delivery {
  if (record.refusal !== undefined) return 'refused';
  if (record.notSent !== undefined) return 'not-sent';
  if (record.status !== undefined || record.via === 'command' || record.method === 'stdio') return 'sent';
  return isWaiting ? 'waiting' : 'unknown';
}

function nameOf({ via, host, method, server = '' }: LedgerRecord): string {
  if (via !== 'mcp') return host;
  return `${server} (${method === 'stdio' ? 'a program on this machine' : host})`;
}

function useOf(record: LedgerRecord, commands: ReadonlyMap<string, string>): string {
  const { via, call = '', method, endpoint, models } = record;
  const request =
    via === 'mcp' ? endpoint : models.join(', ') || `${method} ${endpoint.replace(/(?<=\/files\/)[^/]+/, '…')}`;
  const use = oneLine(via === 'command' ? (commands.get(call) ?? 'A command') : request, 200);
  const reason = record.refusal ?? record.notSent;
  return reason === undefined ? use : `${use}: not sent. ${reason}`;
}

/** Totals, since one install makes hundreds of connections. `commands` are by the ids of their calls. */
export function totalsByDestination(
  traffic: { record: LedgerRecord; delivery: Delivery }[],
  commands: ReadonlyMap<string, string>,
): Destination[] {
  const groups = groupBy(traffic, ({ record }) => `${record.via ?? 'api'} ${nameOf(record)}`);
  return [...groups.values()].flatMap((group) => {
    const first = group[0]?.record;
    if (!first) return [];
    const counts = { sent: 0, waiting: 0, unknown: 0, 'not-sent': 0, refused: 0 };
    for (const { delivery } of group) counts[delivery]++;
    const bytes = group.reduce((sum, { record, delivery }) => sum + (mayHaveLeft(delivery) ? record.bytes : 0), 0);
    const uses = groupBy(group, ({ record }) => useOf(record, commands));
    return {
      kind: first.via ?? 'api',
      name: nameOf(first),
      counts,
      bytes: first.via === 'command' ? undefined : bytes,
      uses: [...uses].map(([text, { length }]) => ({ text, times: length })),
    };
  });
}
