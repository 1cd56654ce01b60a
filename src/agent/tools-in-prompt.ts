import type { ToolDeclaration } from '../log/blocks';
import { isDeferred } from '../log/history/setup';

const SERVER_CHARS = 500;

const namesOf = (tools: readonly ToolDeclaration[]) => tools.flatMap((tool) => ('name' in tool ? tool.name : []));

/** The MCP servers that have tools here, by the names that those tools begin with. */
export function serversOf(tools: readonly ToolDeclaration[]): string[] {
  return [...new Set(namesOf(tools).flatMap((name) => /^mcp__(.+?)__/.exec(name)?.[1] ?? []))].sort();
}

export function listServers(servers: readonly string[]): string {
  const shown: string[] = [];
  for (const server of servers) if (shown.join(', ').length + server.length < SERVER_CHARS) shown.push(server);
  return shown.join(', ') + (servers.length > shown.length ? ` and ${servers.length - shown.length} more` : '');
}

/** What the declarations do not tell the model. It searches only for tools that it has reason to expect. */
export function describeTools(tools: readonly ToolDeclaration[], servers: readonly string[]): string[] {
  const deferred = namesOf(tools.filter(isDeferred));
  const own = deferred.filter((name) => !name.startsWith('mcp__'));
  const [fetch] = tools.flatMap((tool) => ('url_sources' in tool ? tool : []));
  const followsLinks = fetch?.url_sources?.client_tool_results?.type !== 'none';
  const lines = [
    own.length > 0 && `Tool search loads more tools: ${own.join(', ')}.`,
    servers.length > 0 &&
      `Connected MCP servers: ${listServers(servers)}. Their tools are named mcp__SERVER__TOOL${own.length > 0 ? '; find them by tool search' : ''}.`,
    fetch &&
      `web_fetch opens only a URL that the user wrote, or that ${followsLinks ? 'a local tool, ' : ''}a search or a fetched page gave. For one that you made up${followsLinks ? '' : ', or found in a file or in output'}, search first or ask the user.`,
  ];
  return lines.flatMap((line) => (line ? `- ${line}` : []));
}
