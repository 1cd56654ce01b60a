import type { BetaTextCitation } from '@anthropic-ai/sdk/resources/beta/messages/messages';
import { byteSize, shorten } from '../base/text';
import { isCall, scriptOf, type Call, type ResponseBlock, type StreamEvent } from '../log/blocks';
import { documentsIn, type CitedDocument } from '../log/history/documents';
import type { Items } from './items';
import { groupTitle } from './local-card';
import { startOf, type Passage } from './passage';
import { asJson, CARD_CHARS, describeCall, describeResult } from './server-card';
import type { Sources } from './sources';
import type { TextItem } from './view-item';

/** A long input, such as a file's text, shows its size in steps of this much. */
const PROGRESS_CHARS = 2000;

export interface ResponseContext {
  items: Items;
  sources: Sources;
  /** Every call so far by id, since a result can come many responses after its call. */
  calls: Map<string, Call>;
  /** The documents of the history, which holds a response's own once that is stored. */
  documents: readonly CitedDocument[];
  passagesCited: (citation: BetaTextCitation) => Passage[] | undefined;
}

/**
 * Turns one response into items. The stream and, later, the stored entry each get a view with the same `id`, so the
 * second overwrites the first in place, and a chat looks the same after a reload.
 */
export class ResponseView {
  /** The items that this response began, each with the index of its first block. */
  readonly began = new Map<string, number>();
  readonly #fetched: CitedDocument[] = [];
  #text?: TextItem;
  #streaming?: string;
  #inputChars = 0;

  constructor(
    private readonly id: string,
    private readonly context: ResponseContext,
  ) {}

  /** Shows a stored response. */
  showAll(content: readonly ResponseBlock[], durations: readonly number[] = []): void {
    content.forEach((block, index) => {
      this.#finish(block, index, durations[index]);
      if (this.#text?.text && content[index + 1]?.type !== 'text') this.context.items.put(this.#text);
    });
  }

  /** Follows the stream. `content` is the response so far; a call's input is read only once it is whole. */
  follow(event: StreamEvent, content: readonly ResponseBlock[], ms?: number): void {
    if (event.type === 'message_start') this.showAll(content);
    else if (event.type === 'content_block_start') this.#begin(event.content_block, event.index);
    else if (event.type === 'content_block_delta') this.#grow(event.delta);
    else if (event.type === 'content_block_stop') {
      const block = content[event.index];
      if (block) this.#finish(block, event.index, ms);
      if (block?.type === 'text' && block.citations?.length && this.#text) this.context.items.put(this.#text);
    }
  }

  #begin(block: ResponseBlock, index: number): void {
    this.#streaming = undefined;
    this.#inputChars = 0;
    if (block.type === 'text') {
      this.#text ??= this.#newText(index);
      this.#grow({ type: 'text_delta', text: block.text });
    } else if (block.type === 'thinking') {
      this.#streaming = this.#itemId(index);
      this.context.items.put({ kind: 'thinking', id: this.#streaming, text: block.thinking, running: true });
    } else if (isCall(block)) {
      this.#streaming = block.id;
      this.#showCall(block, index, '');
    }
  }

  #grow(delta: Extract<StreamEvent, { type: 'content_block_delta' }>['delta']): void {
    const { items } = this.context;
    if (delta.type === 'text_delta' && this.#text && delta.text) {
      if (!items.get(this.#text.id)) items.put(this.#text);
      items.append(this.#text.id, 'text', delta.text);
    } else if (delta.type === 'thinking_delta' && this.#streaming) {
      items.append(this.#streaming, 'text', delta.thinking);
    } else if (delta.type === 'input_json_delta' && this.#streaming) {
      const shown = items.call(this.#streaming)?.input.length ?? CARD_CHARS;
      if (shown < CARD_CHARS) items.append(this.#streaming, 'input', delta.partial_json);
      const before = this.#inputChars;
      this.#inputChars += delta.partial_json.length;
      if (Math.floor(this.#inputChars / PROGRESS_CHARS) > Math.floor(before / PROGRESS_CHARS))
        items.updateCall(this.#streaming, { meta: `${byteSize(this.#inputChars)} so far` });
    }
  }

  #finish(block: ResponseBlock, index: number, ms: number | undefined): void {
    const { items, sources, calls } = this.context;
    if (block.type === 'text') {
      const before = this.#text ?? this.#newText(index);
      const text = before.text + block.text;
      const offset = before.text.length + block.text.trimEnd().length;
      const cited = (block.citations ?? []).flatMap((citation) => {
        const source = sources.cite(citation, () => [...this.context.documents, ...this.#fetched]);
        const own = { text: citation.cited_text, callId: source.callId, start: startOf(citation) };
        return (this.context.passagesCited(citation) ?? [own]).map(({ text: quote, callId, start }) => ({
          ...source,
          callId,
          start,
          offset,
          quote: shorten(quote, 1000),
        }));
      });
      this.#text = { ...before, text, citations: [...before.citations, ...cited] };
      return;
    }
    this.#text = undefined;
    const call = 'tool_use_id' in block ? calls.get(block.tool_use_id) : undefined;
    if (block.type === 'thinking' || block.type === 'redacted_thinking') {
      const text = block.type === 'thinking' ? block.thinking : '';
      items.put({ kind: 'thinking', id: this.#itemId(index), text, running: false, ms });
    } else if (isCall(block)) {
      this.#showCall(block, index, shorten(JSON.stringify(block.input ?? {}), CARD_CHARS));
    } else if (call && 'tool_use_id' in block) {
      this.#fetched.push(...documentsIn(block));
      sources.see(block);
      items.updateCall(call.id, { reason: undefined, ms, ...describeResult(call, block) });
    } else {
      items.put({ kind: 'unknown', id: this.#itemId(index), type: block.type, json: asJson(block) });
    }
  }

  #showCall(call: Call, index: number, input: string): void {
    this.began.set(call.id, index);
    this.context.calls.set(call.id, call);
    this.context.items.put({
      kind: 'call',
      id: call.id,
      name: call.name,
      parent: scriptOf(call),
      ...(scriptOf(call) && { group: groupTitle(call.name) }),
      state: call.type === 'tool_use' && input ? 'waiting' : 'running',
      input,
      output: '',
      ...describeCall(call),
    });
  }

  #newText(index: number): TextItem {
    return { kind: 'text', id: this.#itemId(index), text: '', citations: [] };
  }

  #itemId(index: number): string {
    const id = `${this.id}.${index}`;
    this.began.set(id, index);
    return id;
  }
}
