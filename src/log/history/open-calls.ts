import { oneLine } from '../../base/text';
import { answeredId, inputField, isCall, isThinking, type Call } from '../blocks';
import type { LocalDetail } from '../details';
import type { EntryOf } from '../entry';
import { withoutHosts } from '../redact';
import { DELEGATE } from '../subagents/entries';
import type { History } from './history';

export const INTERRUPTED = 'Interrupted: this call may have run, in part or in full. Check before repeating it.';
export const NEVER_RAN = 'Interrupted before this call began. It did not run.';

const UNANSWERED = 'The turn ended before the user answered.';

/** What the model is told of a call that began and did not end. */
export const interruption = (detail?: LocalDetail): string => (detail?.type === 'question' ? UNANSWERED : INTERRUPTED);

/** An error result for each client call that an abandoned turn left open. */
export function closingResults(history: History): EntryOf<'result'>[] {
  return history
    .openClientCalls()
    .map(({ id }) =>
      history.starts.has(id)
        ? { type: 'result', id, outcome: 'interrupted', content: interruption(history.starts.get(id)?.detail) }
        : { type: 'result', id, outcome: 'skipped', content: NEVER_RAN },
    );
}

/** No request can cancel a server call or make up its result, so the history is cut back to before it. */
export function planRollback(history: History): EntryOf<'rollback'> | undefined {
  if (history.open.size === 0) return undefined;
  const open = new Set<string>();
  let keep = 0;
  history.slots.forEach(({ block }, index) => {
    if (isCall(block)) open.add(block.id);
    open.delete(answeredId(block) ?? '');
    // A message must not end in thinking.
    if (open.size === 0 && !isThinking(block)) keep = index + 1;
  });
  const cut = history.slots.slice(keep);
  const calls = cut.map((slot) => slot.block).filter(isCall);
  return cut[0] && { type: 'rollback', from: cut[0].position, note: rollbackNote(history, calls) };
}

function rollbackNote(history: History, calls: Call[]): string {
  const tally = new Map<string, number>();
  for (const call of calls.filter(({ type }) => type === 'tool_use')) {
    const start = history.starts.get(call.id);
    const result = history.results.get(call.id);
    const fate = FATES[result?.outcome ?? 'skipped'];
    const title = start?.title ?? (result?.outcome === 'done' ? undefined : result?.title);
    const task = call.name === DELEGATE && result?.outcome === 'done' ? inputField(call, 'task') : undefined;
    const kept = task ? `. Its answer is kept, and comes at no cost if you delegate this same task: ${task}` : '';
    const line = `- ${call.name}${title ? ` (${oneLine(title, 200)})` : ''}: ${fate}${kept}`;
    tally.set(line, (tally.get(line) ?? 0) + 1);
  }
  const lines = [...tally].map(([line, times]) => (times > 1 ? `${line}, ${times} times` : line));
  const local = lines.length > 0 ? ` These calls on the user's machine were in that part:\n${lines.join('\n')}` : '';
  return withoutHosts(
    `[Outrider] Your last turn was interrupted while a server tool was pending, and its unfinished end was removed.${local}`,
  );
}

const FATES: Record<EntryOf<'result'>['outcome'], string> = {
  done: 'ran',
  failed: 'ran and failed',
  interrupted: 'may have run',
  denied: 'never ran (denied)',
  skipped: 'never ran',
};
