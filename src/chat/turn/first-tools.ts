import { declareTools } from '../../agent/prompt/declare';
import { delegate } from '../../agent/subagents/delegate';
import type { ToolDeclaration } from '../../log/blocks';
import { History } from '../../log/history/history';
import type { ModelProfile } from '../../models/profile';
import type { Policy } from '../../policy/policy';
import type { Tool } from '../../tools/tool';
import { allowsSubagents } from './prepare-subagent';

/** The tools as a new chat would declare them, for a request that may call none. */
export function firstTools(tools: readonly Tool[], policy: Policy, model: ModelProfile): ToolDeclaration[] {
  const idle = delegate({ answer: () => Promise.reject(new Error('No turn is running.')) });
  return declareTools(allowsSubagents(policy) ? [...tools, idle] : tools, new History(), policy, model);
}
