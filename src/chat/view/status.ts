import type { Question } from '../../agent/run';
import { unansweredQuestion } from '../../log/history/questions';
import type { Log } from '../../log/log';
import type { Policy } from '../../policy/policy';
import type { ChatStatus } from '../../protocol';
import type { Composer } from '../composer/composer';
import { turnOf, type ChatState } from '../state';

export function chatStatus(
  log: Log,
  policy: Policy,
  composer: Composer,
  state: ChatState,
  [question]: Question[],
): ChatStatus {
  const turn = turnOf(state);
  const { entries, history, spending } = log;
  const ended = state.kind === 'idle' ? entries.findLastIndex(({ type }) => type === 'end') : -1;
  const [last, end] = [entries[ended - 1], entries[ended]];
  const { mode, maxMode } = policy.permissions;
  const contextWindow = history.setup?.contextWindow;
  const billed = spending.total.output.amount > 0;
  return {
    running: turn !== undefined,
    resume: end?.type === 'end' ? end.resume : undefined,
    retry: turn?.retry,
    startedAt: turn?.startedAt,
    silence: turn?.silence?.text,
    asking: question && log.redact(question.title),
    unanswered: state.kind === 'idle' ? unansweredQuestion(history)?.callId : undefined,
    todos: history.todos,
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
