import type {
  BetaToolUnion,
  BetaWebFetchTool20260318,
  BetaWebSearchTool20260318,
} from '@anthropic-ai/sdk/resources/beta/messages/messages';
import type { DomainFilter, Policy } from '../../policy/policy';

type WebTool = BetaWebSearchTool20260318 | BetaWebFetchTool20260318;

const BASIC_WEB_TOOLS = ['web_search_20250305', 'web_fetch_20250910'];
const ZDR_TOOLS = new Set([
  ...BASIC_WEB_TOOLS,
  ...['web_search_20260209', 'web_search_20260318', 'web_fetch_20260209', 'web_fetch_20260309', 'web_fetch_20260318'],
  ...['custom', 'tool_search_tool_bm25_20251119', 'tool_search_tool_regex_20251119'],
]);

function includes(outer: string, inner: string): boolean {
  const [outerHost = '', ...outerPath] = outer.split('/');
  const [innerHost = '', ...innerPath] = inner.split('/');
  return `.${innerHost}`.endsWith(`.${outerHost}`) && outerPath.every((part, index) => part === innerPath[index]);
}

function checkDomains(tool: WebTool, filter: DomainFilter, isFetch: boolean): string | undefined {
  const { allowed_domains: allowed, blocked_domains: blocked } = tool;
  if (allowed && blocked) return 'has both an allow list and a block list';
  if (filter.kind === 'none') return undefined;
  if (filter.kind === 'allow') {
    if (!allowed?.length) return 'lacks the list of allowed domains';
    const extra = allowed.find((entry) => !filter.domains.some((domain) => includes(domain, entry)));
    return extra === undefined ? undefined : `allows "${extra}", which the policy does not`;
  }
  // For fetch, an entry with a path blocks nothing.
  const effective = (blocked ?? []).filter((entry) => !isFetch || !entry.includes('/'));
  const missing = filter.domains.find((domain) => !effective.some((entry) => includes(entry, domain)));
  return missing === undefined ? undefined : `does not block "${missing}"`;
}

function checkFetch(tool: BetaWebFetchTool20260318, { web }: Policy): string | undefined {
  if ((tool.max_content_tokens ?? Infinity) > web.maxContentTokens) {
    return `is not limited to ${web.maxContentTokens} tokens a page`;
  }
  const followsLinks = tool.url_sources?.client_tool_results?.type !== 'none';
  return followsLinks && !web.followWorkspaceLinks ? 'may fetch URLs found in files and command output' : undefined;
}

function checkWebTool(tool: WebTool, policy: Policy): string | undefined {
  const { web } = policy;
  const isFetch = tool.type.startsWith('web_fetch');
  const access = isFetch ? web.fetch : web.search;
  if (!access.on) return 'is declared while it is off';
  const isBasic = BASIC_WEB_TOOLS.includes(tool.type);
  if (web.toolVersion === 'basic' && !isBasic) return 'is not the basic version';
  // The newer versions run inside the sandbox unless they are told otherwise.
  const direct = tool.allowed_callers?.length ? tool.allowed_callers.every((caller) => caller === 'direct') : isBasic;
  if (!direct && (policy.zeroDataRetention || !policy.sandbox.enabled || !web.dynamicFiltering)) {
    return 'may run in the sandbox, while only direct calls are permitted';
  }
  if ((tool.max_uses ?? Infinity) > web.maxUses) return `is not limited to ${web.maxUses} uses`;
  if (tool.response_inclusion === 'excluded') return 'would hide its results';
  const domains = checkDomains(tool, access.filter, isFetch);
  return domains ?? (isFetch ? checkFetch(tool as BetaWebFetchTool20260318, policy) : undefined);
}

function checkTool(tool: BetaToolUnion, policy: Policy): string | undefined {
  const type = tool.type ?? 'custom';
  if (type === 'mcp_toolset') return 'belongs to the MCP connector, which is not permitted';
  if (policy.zeroDataRetention && !ZDR_TOOLS.has(type)) return 'is not permitted under Zero Data Retention';
  if (policy.zeroDataRetention && 'strict' in tool && tool.strict) return 'is strict, so its schema would be retained';
  if (/^web_(search|fetch)/.test(type)) return checkWebTool(tool as WebTool, policy);
  if (type.startsWith('code_execution') && !policy.sandbox.enabled) return 'is declared while the sandbox is off';
  if (type.startsWith('tool_search') && policy.toolSearch === 'off') return 'is declared while tool search is off';
  const scriptable = 'allowed_callers' in tool && tool.allowed_callers?.some((caller) => caller !== 'direct');
  const scripts = policy.sandbox.callTools && !policy.zeroDataRetention;
  return scriptable && !scripts ? 'may be called by scripts, while that is off' : undefined;
}

export function checkTools(tools: BetaToolUnion[], policy: Policy): string | undefined {
  for (const tool of tools) {
    const violation = checkTool(tool, policy);
    if (violation) return `The tool ${'name' in tool ? tool.name : tool.type} ${violation}.`;
  }
  return undefined;
}
