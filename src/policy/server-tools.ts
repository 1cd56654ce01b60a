import type {
  BetaToolUnion,
  BetaWebFetchTool20250910,
  BetaWebSearchTool20250305,
} from '@anthropic-ai/sdk/resources/beta/messages/messages';
import type { ModelProfile } from '../models/profile';
import type { DomainFilter, Policy } from './policy';

function domainList(filter: DomainFilter): { allowed_domains?: string[]; blocked_domains?: string[] } {
  if (filter.kind === 'none') return {};
  return filter.kind === 'allow' ? { allowed_domains: [...filter.domains] } : { blocked_domains: [...filter.domains] };
}

export function webTools({ web }: Policy, model: ModelProfile): BetaToolUnion[] {
  const tools: BetaToolUnion[] = [];
  const basic = web.toolVersion === 'basic';
  // Left out, the callers would default to the sandbox, which retains data.
  const shared = (filter: DomainFilter): Omit<BetaWebSearchTool20250305, 'type' | 'name' | 'user_location'> => ({
    allowed_callers: web.dynamicFiltering && model.scripts ? ['direct', 'code_execution_20260120'] : ['direct'],
    max_uses: web.maxUses,
    ...domainList(filter),
  });

  if (web.search.on && model.webSearch) {
    const { city, region, country, timezone } = web.location ?? {};
    const search: Omit<BetaWebSearchTool20250305, 'type'> = { name: 'web_search', ...shared(web.search.filter) };
    if (web.location) {
      search.user_location = {
        type: 'approximate',
        ...(city && { city }),
        ...(region && { region }),
        ...(country && { country: country.toUpperCase() }),
        ...(timezone && { timezone }),
      };
    }
    tools.push(
      basic
        ? { type: 'web_search_20250305', ...search }
        : { type: 'web_search_20260318', ...search, response_inclusion: 'full' },
    );
  }

  if (web.fetch.on) {
    const fetch: Omit<BetaWebFetchTool20250910, 'type'> = {
      name: 'web_fetch',
      ...shared(web.fetch.filter),
      max_content_tokens: web.maxContentTokens,
      citations: { enabled: true },
      // A URL planted in a file or in a command's output would otherwise be a way to send data out.
      url_sources: {
        user_input: { type: 'all' },
        client_tool_results: web.followWorkspaceLinks ? { type: 'all' } : { type: 'none' },
        server_tool_results: { type: 'all' },
      },
    };
    tools.push(
      basic
        ? { type: 'web_fetch_20250910', ...fetch }
        : { type: 'web_fetch_20260318', ...fetch, response_inclusion: 'full' },
    );
  }
  return tools;
}

export function sandboxTools({ sandbox }: Policy, model: ModelProfile): BetaToolUnion[] {
  // The later versions bring scripts that call tools, which not every model has.
  const type = model.scripts ? 'code_execution_20260521' : 'code_execution_20250825';
  return sandbox.enabled && model.codeExecution ? [{ type, name: 'code_execution' }] : [];
}

const TOOL_SEARCH: Record<Policy['toolSearch'], BetaToolUnion[]> = {
  bm25: [{ type: 'tool_search_tool_bm25_20251119', name: 'tool_search_tool_bm25' }],
  regex: [{ type: 'tool_search_tool_regex_20251119', name: 'tool_search_tool_regex' }],
  off: [],
};

/** The same policy and model always give the same JSON, since any change would cost the prompt cache. */
export function serverTools(policy: Policy, model: ModelProfile): BetaToolUnion[] {
  return [
    ...webTools(policy, model),
    ...sandboxTools(policy, model),
    ...(model.toolSearch ? TOOL_SEARCH[policy.toolSearch] : []),
  ];
}
