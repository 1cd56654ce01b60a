import type { Log } from '../../log/log';
import type { Policy } from '../../policy/policy';
import type { ChatStatus } from '../../protocol';
import type { Composer } from '../composer/composer';
import type { Turn } from '../turn/turn';

export function chatStatus(log: Log, policy: Policy, composer: Composer, turn: Turn | undefined): ChatStatus {
  const { entries, history, spending } = log;
  const ended = turn ? -1 : entries.findLastIndex(({ type }) => type === 'end');
  const [last, end] = [entries[ended - 1], entries[ended]];
  const { mode, maxMode } = policy.permissions;
  const contextWindow = history.setup?.contextWindow;
  const billed = spending.total.output.amount > 0;
  return {
    running: turn !== undefined,
    resume: end?.type === 'end' ? end.resume : undefined,
    retry: turn?.retry,
    asking: turn?.asking,
    compacting: turn?.compacting,
    planReady: mode === 'plan' && maxMode !== 'plan' && last?.type === 'response' && last.stopReason === 'end_turn',
    usage:
      contextWindow && billed
        ? { cost: spending.total, contextTokens: history.contextTokens, contextWindow }
        : undefined,
    latestChange: log.changes.latest?.index,
    ...composer.status,
  };
}
