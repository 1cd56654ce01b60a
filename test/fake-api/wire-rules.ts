import { reject } from './rejection';
import { blocksOf, history, isObject, type MessagesBody } from './wire';

const MAX_MESSAGES = 100_000;

/** The API's parser, unlike JavaScript's, refuses half of a surrogate pair. */
export function checkSurrogates(json: string): void {
  if (!/\\ud[89a-f]/i.test(json)) return;
  JSON.parse(json, (key, value: unknown) => {
    if (!key.isWellFormed() || (typeof value === 'string' && !value.isWellFormed())) {
      reject('The request body is not valid JSON: no low surrogate in string');
    }
    return value;
  });
}

/** Just enough structure for the other rules to read the request. */
export function checkShape(body: unknown): asserts body is MessagesBody {
  if (!isObject(body)) reject('The request body must be a JSON object');
  if (typeof body.model !== 'string') reject('model: Field required');
  if (!Number.isInteger(body.max_tokens)) reject('max_tokens: Field required');
  if (!Array.isArray(body.messages) || body.messages.length === 0) reject('messages: at least one message is required');
  if (body.messages.length > MAX_MESSAGES) reject(`messages: List should have at most ${MAX_MESSAGES} items`);
  if (body.tools !== undefined && !(Array.isArray(body.tools) && body.tools.every(isObject))) {
    reject('tools: Input should be a valid list');
  }
  body.messages.forEach((message: unknown, index) => {
    if (!isObject(message) || !['user', 'assistant', 'system'].includes(String(message.role))) {
      reject(`messages.${index}.role: Input should be 'user', 'assistant' or 'system'`);
    }
    if (typeof message.content === 'string') return;
    if (!Array.isArray(message.content)) reject(`messages.${index}.content: Input should be a valid list`);
    const untyped = message.content.findIndex((block) => !isObject(block) || typeof block.type !== 'string');
    if (untyped >= 0) reject(`messages.${index}.content.${untyped}.type: Field required`);
  });
}

export function checkWire(body: MessagesBody, betas: string[]): void {
  for (const field of ['temperature', 'top_p', 'top_k']) {
    if (field in body) reject(`${field}: Extra inputs are not permitted`);
  }
  if (body.container != null && typeof body.container !== 'string') reject('container: Input should be a valid string');
  checkBetas(body, betas);
  checkContent(body);
}

function checkBetas(body: MessagesBody, betas: string[]): void {
  const gated: [field: string, used: unknown, headers: RegExp][] = [
    ['mcp_servers', body.mcp_servers?.length, /^mcp-client-/],
    ['compaction', body.compaction, /^compact-2026-09-04$/],
    ['context_management', body.context_management, /^(context-management-2025-06-27|compact-2026-01-12)$/],
    ['thinking.block_binding', body.thinking?.block_binding, /^thinking-binding-controls-2026-08-01$/],
    ['thinking.display', body.thinking?.display === 'updates', /^thinking-display-updates-2026-08-18$/],
    ['thinking.display', body.thinking?.display === 'titles', /^thinking-display-titles-2026-12-01$/],
  ];
  for (const [field, used, headers] of gated) {
    if (used && !betas.some((beta) => headers.test(beta))) reject(`${field}: Requires its anthropic-beta header`);
  }
}

function checkContent(body: MessagesBody): void {
  body.messages.forEach(({ role, content }, index) => {
    const finalAssistant = role === 'assistant' && index === body.messages.length - 1;
    if (content.length === 0 && !finalAssistant) {
      reject(
        `messages.${index}: all messages must have non-empty content except for the optional final assistant message`,
      );
    }
  });
  if (body.system && blocksOf(body.system).some((block) => !block.text))
    reject('system: text content blocks must be non-empty');
  for (const { block, role, index, path } of history(body)) {
    if (body.messages[index]?.content === '') continue;
    const parts =
      block.type === 'tool_result' && Array.isArray(block.content) ? block.content.filter(isObject) : [block];
    if (parts.some((part) => part.type === 'text' && !part.text))
      reject('messages: text content blocks must be non-empty');
    const texts = [...parts.filter(({ type }) => type === 'text').map(({ text }) => text), block.content];
    if (texts.some((text) => typeof text === 'string' && /^\s+$/.test(text)))
      reject('messages: text content blocks must contain non-whitespace text');
    if (role === 'assistant' && (block.type === 'document' || block.type === 'tool_result')) {
      reject(`${path}: \`${block.type}\` blocks are not permitted in assistant messages`);
    }
    if (role === 'user' && block.type === 'text' && Array.isArray(block.citations) && block.citations.length > 0) {
      reject(`${path}.text.citations: Citations are not permitted on user text`);
    }
    if ((block.type === 'tool_use' || block.type === 'server_tool_use') && !isObject(block.input)) {
      reject(`${path}.${block.type}.input: Input should be a valid dictionary`);
    }
    if (block.type === 'thinking' && !block.signature) reject(`${path}.thinking.signature: Field required`);
  }
}
