// These shapes are looser than the SDK's on purpose: the fake has to read requests that are wrong.

export interface CacheControl {
  type: string;
  ttl?: string;
}
export interface Caller {
  type: string;
  tool_id?: string;
}
export interface Citation {
  type: string;
  [field: string]: unknown;
}

export interface Block {
  type: string;
  id?: string;
  name?: string;
  input?: unknown;
  caller?: Caller;
  tool_use_id?: string;
  content?: unknown;
  text?: string;
  citations?: unknown;
  thinking?: string;
  signature?: string;
  cache_control?: CacheControl | null;
  [field: string]: unknown;
}

export interface Message {
  role: string;
  content: string | Block[];
}

export interface Tool {
  type?: string;
  name?: string;
  allowed_callers?: string[];
  allowed_domains?: string[] | null;
  blocked_domains?: string[] | null;
  defer_loading?: boolean;
  cache_control?: CacheControl | null;
  [field: string]: unknown;
}

export interface MessagesBody {
  model: string;
  max_tokens: number;
  messages: Message[];
  system?: string | Block[];
  tools?: Tool[];
  tool_choice?: { type: string; name?: string; disable_parallel_tool_use?: boolean };
  thinking?: {
    type: string;
    display?: string;
    budget_tokens?: number;
    block_binding?: { prefix_mismatch_behavior?: string };
  };
  output_config?: { effort?: string };
  container?: string | null;
  cache_control?: CacheControl | null;
  mcp_servers?: { name: string }[];
  stream?: boolean;
  [field: string]: unknown;
}

export interface StreamEvent {
  type: string;
  [field: string]: unknown;
}

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const blocksOf = (content: string | Block[] | undefined): Block[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []);

/** Every block of the history, with the path that error messages give for it. */
export function* history(body: MessagesBody): Generator<{ block: Block; role: string; index: number; path: string }> {
  for (const [index, { role, content }] of body.messages.entries()) {
    for (const [position, block] of blocksOf(content).entries()) {
      yield { block, role, index, path: `messages.${index}.content.${position}` };
    }
  }
}

export const isServerCall = (block: Block): boolean =>
  block.type === 'server_tool_use' || block.type === 'mcp_tool_use';
export const isServerResult = (block: Block): boolean => block.type.endsWith('_tool_result');
export const isThinking = (block: Block): boolean => block.type === 'thinking' || block.type === 'redacted_thinking';

/** The id of the script that made this call, if one did. */
export const scriptOf = (block: Block): string | undefined => block.caller?.tool_id;

/** The names of the tools that a block loads. */
export function referencedTools(block: Block): string[] {
  if (block.type === 'tool_addition' && isObject(block.tool) && block.tool.type === 'tool_reference') {
    return [String(block.tool.name)];
  }
  const inner = isObject(block.content) ? block.content.tool_references : block.content;
  if (!Array.isArray(inner)) return [];
  return inner
    .filter(isObject)
    .filter((item) => item.type === 'tool_reference')
    .map((item) => String(item.tool_name));
}
