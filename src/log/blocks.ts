import type * as Api from '@anthropic-ai/sdk/resources/beta/messages/messages';

export type ResponseBlock = Api.BetaContentBlock;
export type RequestBlock = Api.BetaContentBlockParam;
export type Block = ResponseBlock | RequestBlock;
export type Message = Api.BetaMessageParam;
export type Params = Api.MessageCreateParamsBase;
export type ToolDeclaration = Api.BetaToolUnion;
export type StreamEvent = Api.BetaRawMessageStreamEvent;
/** `estimated` is set where a gateway reported no usage. */
export type Usage = Api.BetaUsage & { estimated?: true };
export type ClientCall = Api.BetaToolUseBlock;
export type ServerCall = Api.BetaServerToolUseBlock | Api.BetaMCPToolUseBlock;
export type Call = ClientCall | ServerCall;
export type ServerResult = Extract<ResponseBlock, { tool_use_id: string }>;
export type ResultContent = NonNullable<Api.BetaToolResultBlockParam['content']>;

const SANDBOX_CALLS = new Set(['code_execution', 'bash_code_execution', 'text_editor_code_execution']);

export function isCall(block: Block): block is Call {
  return block.type === 'tool_use' || block.type === 'server_tool_use' || block.type === 'mcp_tool_use';
}

export function isSandboxCall(block: Block): boolean {
  return block.type === 'server_tool_use' && SANDBOX_CALLS.has(block.name);
}

export function isThinking(block: Block): boolean {
  return block.type === 'thinking' || block.type === 'redacted_thinking';
}

/** The id of the call that a block answers. It goes by the field, so result types that we don't know pair too. */
export function answeredId(block: Block): string | undefined {
  return 'tool_use_id' in block ? block.tool_use_id : undefined;
}

/** The id of the sandbox script that made a call. */
export function scriptOf(block: Block): string | undefined {
  return 'caller' in block && block.caller && 'tool_id' in block.caller ? block.caller.tool_id : undefined;
}

/** A string field of a call's input, which the model may have left out or mistyped. */
export function inputField(call: Call, name: string): string | undefined {
  const value: unknown = typeof call.input === 'object' && call.input ? Reflect.get(call.input, name) : undefined;
  return typeof value === 'string' ? value : undefined;
}

/** Whether these tools give the request a container: code execution itself, or a web tool that filters in one. */
export function usesSandbox(tools: readonly ToolDeclaration[]): boolean {
  return tools.some(
    (tool) =>
      tool.type?.startsWith('code_execution_') === true ||
      ('allowed_callers' in tool && tool.allowed_callers?.some((caller) => caller !== 'direct')),
  );
}

type ResultObject = Exclude<ServerResult['content'], string | unknown[]>;

/** A server result's content, where that is one object. The API's newer results may have any content, or none. */
export function resultObject(block: Block): ResultObject | undefined {
  const content: unknown = 'tool_use_id' in block && block.type !== 'tool_result' ? block.content : undefined;
  return typeof content === 'object' && content !== null && !Array.isArray(content)
    ? (content as ResultObject)
    : undefined;
}

/** The ids of the files that a sandbox result names. */
export function outputFileIds(block: ResponseBlock): string[] {
  const content = resultObject(block);
  const outputs = content && 'return_code' in content ? content.content : undefined;
  return outputs?.map(({ file_id }) => file_id) ?? [];
}

/** A response's prose. Citations split it into several blocks, so nothing goes between them. */
export function proseOf(blocks: readonly ResponseBlock[]): string {
  return blocks.map((block) => (block.type === 'text' ? block.text : '')).join('');
}

export function textOf(content: ResultContent): string {
  if (typeof content === 'string') return content;
  return content.map((block) => (block.type === 'text' ? block.text : `[${block.type}]`)).join('\n');
}

/** The API rejects a text block that is empty or all whitespace. */
export function isBlank(block: Block | Exclude<ResultContent, string>[number]): boolean {
  return block.type === 'text' && !block.text.trim();
}

export function withoutBlanks(content: ResultContent): ResultContent {
  if (content.length === 0) return content;
  const kept = typeof content === 'string' ? content.trim() && content : content.filter((part) => !isBlank(part));
  return kept.length > 0 ? kept : '(Nothing but whitespace.)';
}
