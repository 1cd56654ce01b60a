import type { FakeModel } from './models';
import type { FakeApiOptions } from './options';
import { reject } from './rejection';
import { isScriptable, runsScripts } from './tool-rules';
import type { MessagesBody } from './wire';

export function checkModel(body: MessagesBody, model: FakeModel, options: FakeApiOptions): void {
  if (model.requiresRetention && options.organization?.zdr) {
    reject('In order to access this model, your organization or workspace must have data retention enabled.');
  }
  if (body.max_tokens > model.maxTokens) {
    reject(
      `max_tokens: ${body.max_tokens} > ${model.maxTokens}, which is the maximum allowed number of output tokens for ${model.id}`,
    );
  }
  checkThinking(body, model);
  const effort = body.output_config?.effort;
  if (effort && !model.effort.includes(effort)) {
    if (model.effort.length === 0) reject('This model does not support the effort parameter.');
    reject(
      `This model does not support effort level '${effort}'. Supported levels: ${model.effort.toSorted().join(', ')}.`,
    );
  }
  const scripted = body.tools?.find(isScriptable);
  if (scripted && !model.scripts) {
    reject(
      `'${model.id}' does not support programmatic tool calling. Set \`allowed_callers\` to ["direct"] on \`${scripted.name}\`.`,
    );
  }
  const sandbox = body.tools?.find(runsScripts);
  if (sandbox && !model.scripts) reject(`'${model.id}' does not support tool types: ${sandbox.type}.`);
  const choice = body.tool_choice?.type;
  if ((choice === 'any' || choice === 'tool') && !model.forcedToolChoice) {
    reject('tool_choice: type "tool" and "any" are not supported for this model.');
  }
  if (!model.systemMessages && body.messages.some((message) => message.role === 'system')) {
    reject("role 'system' is not supported on this model");
  }
  if (body.compaction && !model.compaction) reject('compaction: This model does not support compaction.');
}

function checkThinking({ thinking, max_tokens }: MessagesBody, model: FakeModel): void {
  if (!thinking) return;
  if (!model.thinking.includes(thinking.type))
    reject(`"thinking.type.${thinking.type}" is not supported for this model.`);
  if (thinking.block_binding && thinking.type !== 'adaptive' && thinking.type !== 'enabled') {
    reject('thinking.block_binding: Requires thinking to be on');
  }
  if (thinking.type !== 'enabled') return;
  const budget = thinking.budget_tokens ?? 0;
  if (budget < 1024) reject('thinking.enabled.budget_tokens: Input should be greater than or equal to 1024');
  if (budget >= max_tokens) reject('`max_tokens` must be greater than `thinking.budget_tokens`.');
}
