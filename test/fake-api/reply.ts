import { newId } from './digest';
import type { FakeModel } from './models';
import { signUnbound, type Prefix } from './signatures';
import { scriptOf, type Block, type MessagesBody, type StreamEvent } from './wire';

/** Events are numbered from 0, `message_start` first. Each fault strikes before its event is sent. */
export interface Delivery {
  /** The wait before each delta. */
  delayMs?: number;
  /** Stalls before an event or before a block starts, until the promise settles or the client leaves. */
  holdAt?: { event?: number; block?: number; until: Promise<unknown> };
  /** While it stalls, a `ping` is sent this often. Without it, the stream is dead. */
  pingMs?: number;
  /** Destroys the connection. */
  dropAt?: number;
  /** Ends the stream with an error event. */
  errorAt?: { event: number; type: string; message: string };
}

export interface ContentReply extends Delivery {
  content: Block[];
  stop_reason?: string;
  stop_details?: Record<string, unknown>;
  /** By default a reply that runs code names the request's container or a new one. Null names none. */
  container?: string | null;
  usage?: Record<string, unknown>;
  /** Sends everything in `message_start`, as the continuation of a script can. */
  whole?: boolean;
  /** Characters in a delta. */
  chunk?: number;
  /** Partial JSON to stream as the input of the last `tool_use`. */
  truncatedInput?: string;
}

export interface EventsReply extends Delivery {
  events: StreamEvent[];
}

export interface ErrorReply {
  status: number;
  error: { type: string; message: string; details?: Record<string, unknown> };
  headers?: Record<string, string>;
}

export interface RawReply {
  status: number;
  raw: string;
  contentType?: string;
  headers?: Record<string, string>;
}

export type Reply = ContentReply | EventsReply | ErrorReply | RawReply;
export type Responder = (body: MessagesBody) => Reply | Promise<Reply>;

export interface ResponseMessage {
  content: Block[];
  stop_reason: string;
  stop_details: Record<string, unknown> | null;
  container: { id: string; expires_at: string } | null;
  usage: Record<string, unknown>;
  [field: string]: unknown;
}

export interface Asked {
  body: MessagesBody;
  bytes: number;
  model: FakeModel;
  prefix: Prefix | undefined;
  /** The prompt's tokens as the cache divides them. */
  cached?: Record<string, unknown>;
}

const CONTAINER_IDLE_MS = 5 * 60_000;
const tokens = (characters: number): number => Math.ceil(characters / 4);

export function composeMessage(reply: ContentReply, asked: Asked): ResponseMessage {
  const content = withSignatures(reply.content, asked);
  const container = reply.container === undefined ? impliedContainer(content, asked.body) : reply.container;
  const count = (type: string) => content.filter((block) => block.type === type).length;
  return {
    id: newId('msg'),
    type: 'message',
    role: 'assistant',
    model: asked.body.model,
    content,
    stop_reason: reply.stop_reason ?? (count('tool_use') > 0 ? 'tool_use' : 'end_turn'),
    stop_sequence: null,
    stop_details: reply.stop_details ?? null,
    container: container ? { id: container, expires_at: new Date(Date.now() + CONTAINER_IDLE_MS).toISOString() } : null,
    usage: {
      input_tokens: tokens(asked.bytes),
      output_tokens: tokens(JSON.stringify(content).length),
      cache_creation_input_tokens: 0,
      cache_read_input_tokens: 0,
      // A script that states the size of the prompt states all of it.
      ...(reply.usage?.input_tokens === undefined && asked.cached),
      server_tool_use: {
        // Failed searches are free.
        web_search_requests: content.filter(
          (block) => block.type === 'web_search_tool_result' && Array.isArray(block.content),
        ).length,
        web_fetch_requests: count('web_fetch_tool_result'),
      },
      ...reply.usage,
    },
  };
}

function withSignatures(content: Block[], { body, model, prefix }: Asked): Block[] {
  const display = body.thinking?.display ?? (model.omitsThinking ? 'omitted' : 'summarized');
  return content.map((scripted) => {
    let block = scripted;
    if (block.type === 'thinking' && !block.signature) {
      const thinking = display === 'omitted' ? '' : block.thinking;
      block = { ...block, thinking, signature: prefix?.sign(thinking) ?? signUnbound(thinking) };
    }
    prefix?.add('assistant', block);
    return block;
  });
}

function impliedContainer(content: Block[], body: MessagesBody): string | null {
  const runsCode = content.some(
    (block) => scriptOf(block) ?? (block.type === 'server_tool_use' && block.name?.endsWith('code_execution')),
  );
  return runsCode ? (body.container ?? newId('container')) : null;
}
