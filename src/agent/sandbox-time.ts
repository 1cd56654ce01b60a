import type { BetaMessage } from '@anthropic-ai/sdk/resources/beta/messages/messages';
import { isSandboxCall, type Params } from '../log/blocks';
import type { EntryOf } from '../log/entry';
import type { Log } from '../log/log';

const LEAST_MS = 5 * 60_000;
const FREE_BESIDE = /^web_(search|fetch)_(?!2025)/;

/**
 * The container time that a response adds to the bill. The API does not report it, so it is taken from the clock.
 * Beside a web tool that can filter in the sandbox, there is none.
 */
export function sandboxTime(
  { entries }: Log,
  { tools = [] }: Params,
  message: BetaMessage,
  sentAt: number,
): EntryOf<'response'>['sandbox'] {
  const used = Boolean(message.container) || message.content.some(isSandboxCall);
  if (!used || tools.some(({ type }) => FREE_BESIDE.test(type ?? ''))) return undefined;
  const last = entries.findLast((entry) => entry.type === 'response' && entry.sandbox !== undefined);
  const paidUntil = last?.type === 'response' ? (last.sandbox?.until ?? 0) : 0;
  const until = Math.max(Date.now(), sentAt > paidUntil ? sentAt + LEAST_MS : paidUntil);
  return { ms: until - Math.max(sentAt, paidUntil), until };
}
