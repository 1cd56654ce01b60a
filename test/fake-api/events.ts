import type { ContentReply, ResponseMessage } from './reply';
import { isServerCall, scriptOf, type Block, type StreamEvent } from './wire';

const DEFAULT_CHUNK = 16;

/** Splits between code points, since the API never sends half a character. */
function* pieces(text: string, size: number): Generator<string> {
  for (let start = 0; start < text.length;) {
    let end = start + Math.max(1, size);
    if ((text.codePointAt(end - 1) ?? 0) > 0xffff) end += 1;
    yield text.slice(start, end);
    start = end;
  }
}

function* blockEvents(block: Block, index: number, chunk: number, truncatedInput?: string): Generator<StreamEvent> {
  const start = (blank: Partial<Block> = {}) => ({
    type: 'content_block_start',
    index,
    content_block: { ...block, ...blank },
  });
  const delta = (type: string, field: string, value: unknown) => ({
    type: 'content_block_delta',
    index,
    delta: { type, [field]: value },
  });
  function* deltas(type: string, field: string, text = ''): Generator<StreamEvent> {
    for (const piece of pieces(text, chunk)) yield delta(type, field, piece);
  }

  if (block.type === 'text') {
    const citations: unknown[] | undefined = Array.isArray(block.citations) ? block.citations : undefined;
    yield start(citations ? { text: '', citations: [] } : { text: '' });
    for (const citation of citations ?? []) yield delta('citations_delta', 'citation', citation);
    yield* deltas('text_delta', 'text', block.text);
  } else if (block.type === 'thinking') {
    yield start({ thinking: '', signature: '' });
    yield* deltas('thinking_delta', 'thinking', block.thinking);
    yield delta('signature_delta', 'signature', block.signature);
  } else if (truncatedInput !== undefined || ((block.type === 'tool_use' || isServerCall(block)) && !scriptOf(block))) {
    yield start({ input: {} });
    yield delta('input_json_delta', 'partial_json', '');
    yield* deltas('input_json_delta', 'partial_json', truncatedInput ?? JSON.stringify(block.input));
  } else if (block.type === 'compaction' && !block.signature) {
    yield start({ content: null });
    yield delta('compaction_delta', 'content', block.content);
  } else {
    yield start();
  }
  yield { type: 'content_block_stop', index };
}

export function* messageEvents(message: ResponseMessage, reply: ContentReply): Generator<StreamEvent> {
  if (reply.whole) {
    yield { type: 'message_start', message };
  } else {
    const { content, stop_reason, stop_details, container, usage } = message;
    const { input_tokens, cache_creation_input_tokens, cache_read_input_tokens, cache_creation } = usage;
    const opening = {
      input_tokens,
      cache_creation_input_tokens,
      cache_read_input_tokens,
      cache_creation,
      output_tokens: 1,
    };
    yield {
      type: 'message_start',
      message: { ...message, content: [], stop_reason: null, stop_details: null, container: null, usage: opening },
    };
    const lastCall = content.findLastIndex((block) => block.type === 'tool_use');
    for (const [index, block] of content.entries()) {
      yield* blockEvents(
        block,
        index,
        reply.chunk ?? DEFAULT_CHUNK,
        index === lastCall ? reply.truncatedInput : undefined,
      );
    }
    yield { type: 'message_delta', delta: { stop_reason, stop_sequence: null, stop_details, container }, usage };
  }
  yield { type: 'message_stop' };
}
