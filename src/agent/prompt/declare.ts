import type { BetaTool } from '@anthropic-ai/sdk/resources/beta/messages/messages';
import { resultObject, type ToolDeclaration } from '../../log/blocks';
import type { History } from '../../log/history/history';
import { DELEGATE } from '../../log/subagents/entries';
import type { ModelProfile } from '../../models/profile';
import type { Policy } from '../../policy/policy';
import { serverTools } from '../../policy/server-tools';
import type { Tool } from '../../tools/tool';
import { lacksOf, narrow, withoutLacks } from './lacks';

const isCustom = (tool: ToolDeclaration): tool is BetaTool => 'input_schema' in tool;

/** The request's `tools`. Deferred ones come last, so that adding one leaves the rest as they were. */
export function declareTools(
  tools: readonly Tool[],
  history: History,
  wanted: Policy,
  profile: ModelProfile,
  lacks = lacksOf(history, wanted, profile),
): ToolDeclaration[] {
  const [policy, model] = narrow(wanted, profile, lacks);
  const server = serverTools(policy, model);
  const searchable = server.some(({ type }) => type?.startsWith('tool_search_'));
  const scripts = policy.sandbox.callTools && model.scripts && model.codeExecution;
  const custom = tools.map((tool): BetaTool => {
    const scriptOutput = scripts ? tool.scriptOutput : undefined;
    return {
      name: tool.name,
      description: scriptOutput ? `${tool.description} A script gets ${scriptOutput}` : tool.description,
      input_schema: tool.inputSchema,
      ...(scriptOutput && { allowed_callers: ['direct', 'code_execution_20260120'] }),
      // Otherwise the API holds a file's whole text back until it is written, which looks like a stall.
      ...(!tool.readOnly && !tool.deferred && { eager_input_streaming: true }),
      ...(searchable && tool.deferred && { defer_loading: true }),
    };
  });
  const gone = goneTools(tools, history).map(({ name, input_schema }): BetaTool => {
    return { name, description: 'This tool is gone.', input_schema, ...(searchable && { defer_loading: true }) };
  });
  const all = [...custom, ...gone];
  const ordered = [
    ...all.filter((tool) => !tool.defer_loading),
    ...server.map((tool) => ignoringSubagents(tool, tools)),
    ...all.filter((tool) => tool.defer_loading),
  ];
  return withoutLacks(ordered, lacks, policy);
}

/** The API rejects a history in which tool search found a tool that is no longer declared. */
function goneTools(tools: readonly Tool[], history: History): BetaTool[] {
  const found = new Set(
    history.slots.flatMap(({ block }) => {
      const result = resultObject(block);
      return result && 'tool_references' in result ? result.tool_references.map(({ tool_name }) => tool_name) : [];
    }),
  );
  for (const { name } of tools) found.delete(name);
  return history.setup?.tools.filter(isCustom).filter(({ name }) => found.has(name)) ?? [];
}

/** A model wrote a subagent's answer, so its URLs are not fetchable, even where those of other results are. */
function ignoringSubagents(tool: ToolDeclaration, tools: readonly Tool[]): ToolDeclaration {
  const delegates = tools.some(({ name }) => name === DELEGATE);
  if (!delegates || !('url_sources' in tool) || tool.url_sources?.client_tool_results?.type !== 'all') return tool;
  const others = { type: 'except' as const, tools: [{ type: 'tool_reference' as const, name: DELEGATE }] };
  return { ...tool, url_sources: { ...tool.url_sources, client_tool_results: others } };
}
