import { quotedList, reject } from './rejection';
import { history, isObject, referencedTools, type MessagesBody, type Tool } from './wire';

const TOOL_NAME = /^[a-zA-Z0-9_-]{1,128}$/;
const MAX_TOOLS = 10_000;
const SERVER_TOOL_VERSIONS = new Map([
  ['web_search', [20250305, 20260209, 20260318]],
  ['web_fetch', [20250910, 20260209, 20260309, 20260318]],
  ['code_execution', [20250522, 20250825, 20260120, 20260521]],
  ['tool_search_tool_regex', [20251119]],
  ['tool_search_tool_bm25', [20251119]],
]);
/** The first version that knows each field. */
const FIELD_SINCE = { use_cache: 20260309, response_inclusion: 20260318 };

const familyOf = (tool: Tool): string => (tool.type ?? 'custom').replace(/_\d{8}$/, '');
const versionOf = (tool: Tool): number => Number(/_(\d{8})$/.exec(tool.type ?? '')?.[1] ?? 0);

export const isWebTool = (tool: Tool): boolean => familyOf(tool) === 'web_search' || familyOf(tool) === 'web_fetch';

/** Newer web tools run inside scripts unless they are told not to. */
export const isScriptable = (tool: Tool): boolean =>
  tool.allowed_callers?.some((caller) => caller.startsWith('code_execution')) ??
  (isWebTool(tool) && versionOf(tool) >= 20260209);

export const filtersDynamically = (tool: Tool): boolean => isWebTool(tool) && isScriptable(tool);
export const usesContainer = (tool: Tool): boolean => familyOf(tool) === 'code_execution' || filtersDynamically(tool);
export const runsScripts = (tool: Tool): boolean => familyOf(tool) === 'code_execution' && versionOf(tool) >= 20260120;

export function checkTools(body: MessagesBody): void {
  const tools = body.tools ?? [];
  if (tools.length > MAX_TOOLS)
    reject(`tools: At most ${MAX_TOOLS} tools are allowed`, 'available_tools_limit_exceeded');
  const named = tools.filter((tool) => tool.type !== 'mcp_toolset');
  const names = new Set(named.map((tool) => tool.name));
  tools.forEach((tool, index) => {
    if (tool.type !== 'mcp_toolset') checkTool(tool, `tools.${index}.${tool.type ?? 'custom'}`, names);
  });
  if (names.size < named.length) reject('tools: Tool names must be unique.', 'tool_name_conflict');
  if (tools.length > 0 && tools.every((tool) => tool.defer_loading)) {
    reject('At least one tool must have defer_loading=false. All tools cannot be deferred.');
  }
  if (body.container && !tools.some(usesContainer)) {
    reject('container: Container identifier can only be provided when using the code execution tool');
  }
  checkScripting(body, tools);
  checkReferences(body, names);
}

function checkTool(tool: Tool, path: string, names: Set<string | undefined>): void {
  if (!TOOL_NAME.test(tool.name ?? '')) reject(`${path}.name: String should match pattern '${TOOL_NAME.source}'`);
  const family = familyOf(tool);
  if (family === 'custom' && !(isObject(tool.input_schema) && tool.input_schema.type === 'object')) {
    reject(`${path}.input_schema.type: Input should be 'object'`);
  }
  const versions = SERVER_TOOL_VERSIONS.get(family);
  if (versions && tool.type !== family && !versions.includes(versionOf(tool))) {
    reject(`${path}: Input tag '${tool.type}' found using 'type' does not match any of the expected tags`);
  }
  if (versions && tool.name !== family) reject(`${path}.name: Input should be '${family}'`);
  for (const [field, since] of Object.entries(FIELD_SINCE)) {
    if (field in tool && versionOf(tool) < since) reject(`${path}.${field}: Extra inputs are not permitted`);
  }
  if (tool.defer_loading && tool.cache_control) {
    reject(`Tool '${tool.name}' cannot have both defer_loading=true and cache_control set.`);
  }
  const location = tool.user_location;
  if (isObject(location) && !['city', 'region', 'country', 'timezone'].some((field) => location[field])) {
    reject(`${path}.user_location: At least one of city, region, country or timezone is required`);
  }
  for (const source of Object.values(isObject(tool.url_sources) ? tool.url_sources : {})) {
    const listed = isObject(source) && Array.isArray(source.tools) ? source.tools.filter(isObject) : [];
    const unknown = listed.map((reference) => String(reference.name)).filter((name) => !names.has(name));
    if (unknown.length > 0) reject(`${path}.url_sources: These tools are not declared: ${quotedList(unknown)}`);
  }
}

function checkScripting(body: MessagesBody, tools: Tool[]): void {
  if (tools.some(filtersDynamically) && tools.some((tool) => tool.name === 'code_execution' && !runsScripts(tool))) {
    reject(
      "Auto-injecting tools would conflict with existing tool names: ['code_execution']. Each tool name must be unique.",
      'tool_name_conflict',
    );
  }
  const hasInterpreter = tools.some(runsScripts);
  for (const tool of tools.filter((tool) => familyOf(tool) === 'custom' && isScriptable(tool))) {
    if (!hasInterpreter) reject(`Tool '${tool.name}' names a code execution caller, but no such tool was provided.`);
    if (tool.strict) reject(`Tool '${tool.name}' cannot have strict=true with a code execution caller.`);
    if (body.tool_choice?.disable_parallel_tool_use) {
      reject('tool_choice.disable_parallel_tool_use is not supported with programmatic tool calling.');
    }
    if (body.tool_choice?.name === tool.name && !tool.allowed_callers?.includes('direct')) {
      reject(`tool_choice: Tool '${tool.name}' cannot be called directly.`);
    }
  }
}

function checkReferences(body: MessagesBody, declared: Set<string | undefined>): void {
  const available = new Set(declared);
  for (const { block } of history(body)) {
    if (block.type === 'tool_addition' && isObject(block.tool) && isObject(block.tool.definition)) {
      available.add(String(block.tool.definition.name));
    }
    const missing = referencedTools(block).find((name) => !available.has(name));
    if (missing) reject(`Tool reference '${missing}' not found in available tools`, 'tool_reference_unresolved');
  }
}
