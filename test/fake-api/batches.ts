import type { IncomingMessage } from 'node:http';
import { newId } from './digest';
import type { MessagesRoute } from './messages-route';
import { reject, Rejection } from './rejection';
import type { ContentReply, ErrorReply } from './reply';
import type { MessagesBody } from './wire';

const LIMITS = { requests: 100_000, bytes: 256_000_000 };
const CUSTOM_ID = /^[a-zA-Z0-9_-]{1,64}$/;

export interface BatchRequest {
  custom_id: string;
  params: MessagesBody;
}
type Result = { type: 'succeeded' | 'errored' | 'canceled' | 'expired'; [field: string]: unknown };

export interface FakeBatch {
  id: string;
  created: Date;
  requests: BatchRequest[];
  cancelled?: Date;
  /** Set once the batch has ended. */
  results?: { custom_id: string; result: Result }[];
}

/** What goes wrong with a creation: the connection drops before or after the batch is made, or an error comes back. */
export type CreateFault = 'drop-before' | 'drop-after' | ErrorReply;

export class FakeBatches {
  /** Oldest first. */
  readonly all: FakeBatch[] = [];
  /** One is used up by each creation. Undefined lets it pass. */
  readonly createFaults: (CreateFault | undefined)[] = [];
  limits = LIMITS;
  /** A batch stays in progress while this holds, unless it is cancelled. Otherwise it ends when it is next looked at. */
  holds?: (batch: FakeBatch, index: number) => boolean;
  responder?: (params: MessagesBody) => ContentReply | ErrorReply | 'expired';
  /** The next download of results breaks off after this many lines. */
  dropResultsAfter?: number;
  private readonly work = new Map<FakeBatch, { request: IncomingMessage; ending?: Promise<void> }>();

  constructor(
    private readonly messages: MessagesRoute,
    private readonly rejections: string[],
  ) {}

  reset(): void {
    this.all.length = 0;
    this.createFaults.length = 0;
    this.work.clear();
    this.limits = LIMITS;
    this.holds = undefined;
    this.responder = undefined;
    this.dropResultsAfter = undefined;
  }

  create(request: IncomingMessage, body: unknown, bytes: number): FakeBatch {
    if (bytes > this.limits.bytes) throw new Rejection('Request exceeds the maximum size', 413, 'request_too_large');
    const { requests, ...rest } = (body ?? {}) as { requests?: BatchRequest[] };
    for (const field of Object.keys(rest)) reject(`${field}: Extra inputs are not permitted`);
    if (!Array.isArray(requests) || requests.length === 0) reject('requests: List should have at least 1 item');
    if (requests.length > this.limits.requests)
      reject(`requests: List should have at most ${this.limits.requests} items`);
    const ids = new Set<string>();
    requests.forEach(({ custom_id, params }, index) => {
      if (typeof custom_id !== 'string' || !CUSTOM_ID.test(custom_id))
        reject(`requests.${index}.custom_id: String should match pattern '${CUSTOM_ID.source}'`);
      if (ids.has(custom_id)) reject(`requests.${index}.custom_id: Must be unique within a batch: ${custom_id}`);
      if (typeof params !== 'object' || !params) reject(`requests.${index}.params: Field required`);
      ids.add(custom_id);
    });
    const batch = { id: newId('msgbatch'), created: new Date(), requests };
    this.all.push(batch);
    this.work.set(batch, { request });
    return batch;
  }

  async advance(batch: FakeBatch): Promise<void> {
    const work = this.work.get(batch);
    if (!work || (!batch.cancelled && this.holds?.(batch, this.all.indexOf(batch)))) return;
    await (work.ending ??= this.end(batch, work.request));
  }

  private async end(batch: FakeBatch, request: IncomingMessage): Promise<void> {
    const results: NonNullable<FakeBatch['results']> = [];
    for (const { custom_id, params } of batch.requests)
      results.push({ custom_id, result: batch.cancelled ? { type: 'canceled' } : await this.answer(request, params) });
    // Neither in the order of the requests nor in its reverse.
    batch.results = [
      ...results.filter((_, index) => index % 2).reverse(),
      ...results.filter((_, index) => index % 2 === 0),
    ];
  }

  /** As on the real API, a request's own faults show only in its result. */
  private async answer(request: IncomingMessage, params: MessagesBody): Promise<Result> {
    const errored = (error: object): Result => ({ type: 'errored', error: { type: 'error', error, request_id: null } });
    try {
      const asked = this.messages.check(request, params, Buffer.from(JSON.stringify(params)));
      const { stream, speed, thread, max_tokens } = params as unknown as Record<string, unknown>;
      if (stream || speed === 'fast' || thread || max_tokens === 0)
        reject('Streaming, fast mode, threads and max_tokens: 0 are not supported in a batch.');
      if (params.container && this.messages.expiredContainers.has(params.container))
        return errored({ type: 'api_error', message: 'Internal server error' });
      const reply = this.responder?.(params) ?? (await this.messages.nextReply(params));
      if (reply === 'expired') return { type: 'expired' };
      if ('error' in reply) return errored(reply.error);
      if (!('content' in reply)) reject('A batch cannot play raw or streamed replies.');
      const message = this.messages.compose(reply, asked);
      return { type: 'succeeded', message: { ...message, usage: { ...message.usage, service_tier: 'batch' } } };
    } catch (cause) {
      const { type, message } =
        cause instanceof Rejection ? cause : new Rejection(`The fake API failed: ${String(cause)}`);
      this.rejections.push(message);
      return errored({ type, message });
    }
  }
}
