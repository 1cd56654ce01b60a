import type { Prompt } from '../details';
import type { History } from './history';

/** The question that was waiting when the last turn was stopped or its window closed. A message can still answer it. */
export function unansweredQuestion({ slots, results, starts }: History): (Prompt & { callId: string }) | undefined {
  for (const { block } of slots.slice(slots.findLastIndex((slot) => slot.block.type !== 'tool_result') + 1)) {
    const callId = block.type === 'tool_result' ? block.tool_use_id : '';
    const detail = starts.get(callId)?.detail;
    if (detail?.type === 'question' && results.get(callId)?.outcome === 'interrupted') return { ...detail, callId };
  }
  return undefined;
}
