// Gateways bend the protocol. What can be read safely is mended here, and the rest is named.
import { AnthropicError, APIError } from '@anthropic-ai/sdk';
import type { BetaMessage } from '@anthropic-ai/sdk/resources/beta/messages/messages';
import { parseJson } from '../base/json-file';
import { isCall, scriptOf, type Params, type ResponseBlock, type Usage } from '../log/blocks';
import { promptTokens } from '../log/cost';
import { estimateTokens } from '../log/history/tokens';

const ENDING_EVENT = /^data:(.*"message_(?:delta|stop)".*)$/gm;
const MESSAGE_STOP = 'event: message_stop\ndata: {"type":"message_stop"}\n\n';

export const BAD_CALL = "a tool call's input was incomplete or not JSON, so nothing was run";

/** Adds what the SDK cannot do without: `usage` in `message_delta`, and `message_stop` after a finished message. */
export function mendStream(response: Response, onBytes: () => void): Response {
  if (!response.ok || !response.body) return response;
  const [decoder, encoder] = [new TextDecoder(), new TextEncoder()];
  let unfinishedLine = '';
  let lacksStop = false;
  const mendLine = (line: string, json: string) => {
    const event = parseJson(json) as { type?: string; usage?: unknown; delta?: { stop_reason?: unknown } } | undefined;
    if (event?.type === 'message_stop') lacksStop = false;
    if (event?.type !== 'message_delta') return line;
    lacksStop = Boolean(event.delta?.stop_reason);
    return event.usage ? line : `data: ${JSON.stringify({ ...event, usage: {} })}`;
  };
  const mend = (lines: string) => (lines.includes('"message_') ? lines.replace(ENDING_EVENT, mendLine) : lines);
  const mender = new TransformStream<Uint8Array, Uint8Array>({
    transform(bytes, output) {
      onBytes();
      const text = decoder.decode(bytes, { stream: true });
      const end = text.lastIndexOf('\n') + 1;
      if (end > 0) output.enqueue(encoder.encode(mend(unfinishedLine + text.slice(0, end))));
      unfinishedLine = end > 0 ? text.slice(end) : unfinishedLine + text;
    },
    flush(output) {
      const rest = mend(unfinishedLine);
      const isWhole = parseJson(rest.replace(/^data:/, '')) !== undefined;
      output.enqueue(encoder.encode(`${isWhole ? rest : ''}\n\n${lacksStop ? MESSAGE_STOP : ''}`));
    },
  });
  return new Response(response.body.pipeThrough(mender), response);
}

/** Why the SDK could not read a stream, where a new try would end alike. Undefined for one that broke off. */
export function whyUnreadable(error: unknown): string | undefined {
  if (!(error instanceof AnthropicError) || error instanceof APIError) return undefined;
  const { message, cause } = error;
  if (message.startsWith('Unable to parse tool parameter')) return BAD_CALL;
  if (message.startsWith('Unexpected event order')) return 'its events were out of order';
  if (message.includes('without sending any chunks')) return 'it held no message in the form of the Messages API';
  if (cause instanceof SyntaxError) return 'an event was not JSON';
  // A network's failure is a TypeError too, but has a cause of its own.
  const isShape = cause instanceof TypeError && cause.cause === undefined && cause.message !== 'terminated';
  return isShape ? 'an event lacked a part that the Messages API always sends' : undefined;
}

/** Whether a block has what is needed to store it and send it back. */
export function isSound(block: unknown): block is ResponseBlock {
  const { type, text, id, name, input } = (block ?? {}) as Partial<Record<string, unknown>>;
  if (type === 'text') return typeof text === 'string';
  if (type !== 'tool_use') return typeof type === 'string';
  return typeof id === 'string' && typeof name === 'string' && typeof input === 'object' && input !== null;
}

/** A gateway may leave out what the API always sends, and what a stored response must have. */
export function fillIn(message: Partial<BetaMessage>, params: Params): void {
  const usage: Partial<Usage> = message.usage ?? {};
  message.model ??= params.model;
  message.content ??= [];
  message.usage = { ...usage, input_tokens: usage.input_tokens ?? 0, output_tokens: usage.output_tokens ?? 0 } as Usage;
}

/** Without any count, neither the spending limit nor compaction would work. A script's round is rightly free. */
export function withUsage(message: BetaMessage, params: Params): BetaMessage {
  const { usage, content } = message;
  const sampled = content.some((block) => block.type === 'text' || (isCall(block) && !scriptOf(block)));
  if (!sampled || promptTokens(usage) > 0) return message;
  const tools = params.tools?.filter((tool) => !('defer_loading' in tool && tool.defer_loading));
  const estimate: Usage = {
    ...usage,
    input_tokens: estimateTokens([params.system, tools, params.messages]),
    output_tokens: usage.output_tokens || estimateTokens(content),
    estimated: true,
  };
  return { ...message, usage: estimate };
}
