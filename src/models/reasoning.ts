import type { MessageCreateParamsBase } from '@anthropic-ai/sdk/resources/beta/messages/messages';
import type { ModelProfile } from './profile';

const THINKING_BUDGET = 8000;

/** The thinking and effort parameters that this model accepts. */
export function reasoning(
  model: ModelProfile,
  wanted: string | undefined,
  maxTokens: number,
): Pick<MessageCreateParamsBase, 'thinking' | 'output_config'> {
  const effort = model.efforts.find((level) => level === wanted);
  const budget_tokens = Math.min(THINKING_BUDGET, Math.floor(maxTokens / 2));
  return {
    // Recent models narrate between tool calls in thinking, which is empty unless a display is asked for.
    ...(model.thinking === 'adaptive' && { thinking: { type: 'adaptive', display: 'summarized' } }),
    ...(model.thinking === 'enabled' && { thinking: { type: 'enabled', budget_tokens } }),
    ...(effort && { output_config: { effort } }),
  };
}

/** Enough for any ordinary response, and leaves room to try a cut-off call again. Hard thinking alone can use 32K. */
export function usualMaxTokens(model: ModelProfile, wanted: string | undefined): number {
  const effort = model.efforts.find((level) => level === wanted);
  return Math.min(effort === 'xhigh' || effort === 'max' ? 64_000 : 32_000, model.maxOutput);
}
