import type { BetaMessage, BetaStopReason } from '@anthropic-ai/sdk/resources/beta/messages/messages';
import { answeredId, isCall } from './blocks';
import type { Notice } from './notice';

export type Step =
  /** The answer is complete. */
  | { action: 'finish' }
  /** Run the client calls, and send their results. */
  | { action: 'run-tools' }
  /** Send the history again as it stands, with this response last. */
  | { action: 'resume' }
  /** The text hit the output limit: keep it, and ask for the rest. */
  | { action: 'ask-for-more' }
  /** A call hit the output limit. Half an input can look like a whole one, so nothing of this response may run. */
  | { action: 'retry-longer' }
  | { action: 'overflow'; discard: boolean }
  | { action: 'halt'; discard: boolean; notice: Notice };

/** What follows a response whose text hit the output limit. */
export const GO_ON = '[Outrider] You reached the output limit. Go on from where you stopped.';

export type Reply = Pick<BetaMessage, 'content' | 'stop_reason' | 'stop_details'>;

export function nextStep(reply: Reply): Step {
  const calls = reply.content.filter(isCall);
  const answered = new Set(reply.content.map(answeredId));
  const unsigned = reply.content.some((block) => block.type === 'thinking' && !block.signature);
  const unfinished = unsigned || calls.some((call) => !answered.has(call.id));
  const halt = (text: string, discard: boolean): Step => ({
    action: 'halt',
    discard,
    notice: { level: 'error', text },
  });

  const reason: BetaStopReason | null = reply.stop_reason;
  switch (reason) {
    case 'end_turn':
    case 'stop_sequence':
      return { action: 'finish' };
    case 'tool_use':
      if (calls.some((call) => call.type === 'tool_use')) return { action: 'run-tools' };
      return { action: unfinished ? 'resume' : 'finish' };
    case 'pause_turn':
    case 'compaction':
      return { action: 'resume' };
    case 'max_tokens':
      return { action: unfinished ? 'retry-longer' : 'ask-for-more' };
    case 'model_context_window_exceeded':
      return { action: 'overflow', discard: unfinished };
    case 'refusal': {
      const details = reply.stop_details?.type === 'refusal' ? reply.stop_details : undefined;
      const category = details?.category ? ` (${details.category.replaceAll('_', ' ')})` : '';
      const explanation = details?.explanation ? ` ${details.explanation}` : '';
      const text = `The model declined to answer${category}.${explanation} Edit your message, or select another model and retry.`;
      return { action: 'halt', discard: true, notice: { level: 'error', text, remedy: 'selectModel' } };
    }
    case 'schema_enforcement_failed':
      return halt('The model could not produce a valid tool call, so nothing was run.', true);
    case 'server_timeout':
      return halt('The API stopped this response because it ran too long.', unfinished);
    case null:
      return halt('The response ended without saying why, so nothing was run.', true);
    default:
      return halt(`The response ended for an unknown reason, "${String(reason satisfies never)}".`, unfinished);
  }
}

export function discards(step: Step): boolean {
  return step.action === 'retry-longer' || ('discard' in step && step.discard);
}
