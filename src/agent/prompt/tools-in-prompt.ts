import type { ToolDeclaration } from '../../log/blocks';
import { isDeferred } from '../../log/history/setup';
import type { Log } from '../../log/log';
import { withoutUrls } from '../../log/redact';
import type { Tool } from '../../tools/tool';
import { serverInstructions } from './server-instructions';

const SERVER_CHARS = 500;

const namesOf = (tools: readonly ToolDeclaration[]) => tools.flatMap((tool) => ('name' in tool ? tool.name : []));

/** What the system prompt names: the MCP servers, and Outrider's own deferred tools. */
export interface Named {
  servers: string[];
  deferred: string[];
}

export function namedBy(tools: readonly ToolDeclaration[]): Named {
  const deferred = namesOf(tools.filter(isDeferred)).filter((name) => !name.startsWith('mcp__'));
  return { servers: serversOf(tools), deferred };
}

/** The MCP servers that have tools here, by the names that those tools begin with. */
function serversOf(tools: readonly ToolDeclaration[]): string[] {
  return [...new Set(namesOf(tools).flatMap((name) => /^mcp__(.+?)__/.exec(name)?.[1] ?? []))].sort();
}

function listServers(servers: readonly string[]): string {
  const shown: string[] = [];
  for (const server of servers) if (shown.join(', ').length + server.length < SERVER_CHARS) shown.push(server);
  return shown.join(', ') + (servers.length > shown.length ? ` and ${servers.length - shown.length} more` : '');
}

/** What the declarations do not tell the model. It searches only for tools that it has reason to expect. */
export function describeTools(tools: readonly ToolDeclaration[], { servers, deferred }: Named): string[] {
  const [fetch] = tools.flatMap((tool) => ('url_sources' in tool ? tool : []));
  const followsLinks = fetch?.url_sources?.client_tool_results?.type !== 'none';
  const lines = [
    deferred.length > 0 && `Tool search loads more tools: ${deferred.join(', ')}.`,
    servers.length > 0 &&
      `Connected MCP servers: ${listServers(servers)}. Their tools are named mcp__SERVER__TOOL${deferred.length > 0 ? '; find them by tool search' : ''}.`,
    fetch &&
      `web_fetch opens only a URL that the user wrote, or that ${followsLinks ? 'a local tool, ' : ''}a search or a fetched page gave. For one that you made up${followsLinks ? '' : ', or found in a file or in output'}, search first or ask the user.`,
  ];
  return lines.flatMap((line) => (line ? `- ${line}` : []));
}

/**
 * Tells in notes what the system prompt lacks: tools that came later, and the words of servers that it has no room for.
 * What a compaction took away is told again.
 */
export function noteUnnamedTools(log: Log, tools: readonly Tool[], named: Named, present: Named): void {
  const servers = present.servers.filter((server) => !named.servers.includes(server));
  const deferred = present.deferred.filter((name) => !named.deferred.includes(name));
  const late = serverInstructions(tools, servers);
  const words = [...serverInstructions(tools, named.servers).rest, ...late.inPrompt, ...late.rest];
  const notes = [
    deferred.length > 0 && `[Outrider] Tool search now also finds: ${deferred.join(', ')}.`,
    servers.length > 0 &&
      `[Outrider] Tool search now also finds the tools of these MCP servers: ${listServers(servers)}.`,
    ...words.map((text) => withoutUrls(`<context>\n${text}\n</context>`)),
  ].filter((text) => text !== false);
  if (notes.length === 0) return;
  const carried = log.history.slots.map(({ position }) => log.entries[position.entry]);
  const told = new Set(carried.flatMap((entry) => (entry?.type === 'note' ? entry.text : [])));
  for (const text of notes) if (!told.has(log.redact(text))) log.append({ type: 'note', text });
}
