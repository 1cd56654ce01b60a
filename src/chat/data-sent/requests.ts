import * as z from 'zod';
import { groupBy } from '../../base/group-by';
import { oneLine } from '../../base/text';
import type { Delivery, Part, SentFile, SentRequest } from '../../data-sent-protocol';
import type { LedgerRecord } from '../../store/ledger';
import type { Contents } from './contents';

/** A request to the API, with what the chat's log says of it. */
export interface Request {
  number: number;
  record: LedgerRecord;
  delivery: Delivery;
  parts: Part[];
  serverCalls: string[];
}

/** `first` and `last` are the requests that carried the part, or may have. */
export interface Carried {
  part: Part;
  first: number;
  last: number;
  certain: boolean;
}

export const mayHaveLeft = (delivery: Delivery): boolean => delivery !== 'refused' && delivery !== 'not-sent';

/** How many of these requests were made while the log had fewer entries than this. */
function madeBefore(requests: Request[], entries: number): number {
  let [low, high] = [0, requests.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((requests[middle]?.record.entries ?? 0) < entries) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * Lists each part under the first of one sender's requests that delivered it, and under the first that may have.
 * Returns the parts that left.
 */
export function assignParts({ stays, serverCalls }: Contents, requests: Request[]): Carried[] {
  const possible = requests.filter(({ record, delivery }) => record.models.length > 0 && mayHaveLeft(delivery));
  const sent = possible.filter(({ delivery }) => delivery === 'sent');
  for (const { at, text } of serverCalls) possible[madeBefore(possible, at + 1) - 1]?.serverCalls.push(text);

  const delivered = new Set<Part>();
  return stays.flatMap(({ part, first: from, last: to }) => {
    const firstOf = (some: Request[]) => {
      const request = some[madeBefore(some, from)];
      return request && (request.record.entries ?? 0) <= to ? request : undefined;
    };
    const [first, certain, last] = [firstOf(possible), firstOf(sent), possible[madeBefore(possible, to + 1) - 1]];
    if (!first || !last) return [];
    if (!delivered.has(part)) for (const request of new Set([first, certain])) request?.parts.push(part);
    if (certain) delivered.add(part);
    return [{ part, first: first.number, last: last.number, certain: certain !== undefined }];
  });
}

export function filesThatLeft(carried: Carried[], isDenied: (path: string) => boolean): SentFile[] {
  const files = new Map<string, SentFile>();
  for (const { part, first, last, certain } of carried) {
    for (const path of part.files) {
      const file = files.get(path) ?? { path, ways: [], first, last, certain, deniedNow: isDenied(path) };
      if (!file.ways.includes(part.kind)) file.ways.push(part.kind);
      file.first = Math.min(file.first, first);
      file.last = Math.max(file.last, last);
      file.certain ||= certain;
      files.set(path, file);
    }
  }
  return [...files.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** In the order of time, except that a subagent's requests stand together, where it began. */
export function inReadingOrder(requests: Request[]): Request[] {
  const groups = groupBy(requests, ({ record }) => record.subagent ?? record.id);
  return [...groups.values()].flat();
}

const policyInForce = z.object({ zeroDataRetention: z.boolean(), mode: z.string() });

export function requestRow({ record, ...request }: Request, taskOf: (subagent: string) => string): SentRequest {
  const { time, method, host, endpoint, models, bytes, status, requestId, subagent } = record;
  const policy = policyInForce.safeParse(record.policy).data;
  return {
    ...request,
    ...{ time, method, host, endpoint, models, bytes, status, requestId },
    reason: record.refusal ?? record.notSent,
    policy: policy && `Zero Data Retention ${policy.zeroDataRetention ? 'on' : 'off'}, mode ${policy.mode}`,
    subagent: subagent === undefined ? undefined : { id: subagent, task: oneLine(taskOf(subagent), 120) },
    serverTools: record.serverTools.map((tool) => JSON.stringify(tool)),
  };
}
