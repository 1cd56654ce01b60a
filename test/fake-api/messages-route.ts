import { FakeCache } from './cache';
import { checkConditions, type Conditions } from './conditions';
import { digest } from './digest';
import { rememberSealed } from './encrypted';
import { messageEvents } from './events';
import { sendError, sendJson, type Exchange, type Route } from './http';
import { fakeModel, findModel, type FakeModel } from './models';
import type { FakeApiOptions } from './options';
import { reject, Rejection } from './rejection';
import {
  composeMessage,
  type Asked,
  type ContentReply,
  type Reply,
  type Responder,
  type ResponseMessage,
} from './reply';
import { stream, whileConnected } from './streaming';
import { validate, type Served } from './validate';
import type { MessagesBody } from './wire';
import { checkShape, checkSurrogates } from './wire-rules';

/** Checks each request, then plays the next reply of the script. A rejected request uses none. */
export class MessagesRoute implements Route {
  readonly method = 'POST';
  readonly path = /^\/v1\/messages$/;
  readonly queue: (Reply | Responder)[] = [];
  readonly expiredContainers = new Set<string>();
  readonly cache = new FakeCache();
  responder: Responder | undefined;
  private readonly served: Served = { sealed: new Set(), pausedOn: new Set() };

  constructor(
    private readonly models: FakeModel[],
    private readonly options: FakeApiOptions,
    private readonly files: ReadonlyMap<string, unknown>,
    private readonly conditions: Conditions,
  ) {}

  reset(): void {
    this.queue.length = 0;
    this.responder = undefined;
    this.cache.clear();
    for (const set of [this.expiredContainers, this.served.sealed, this.served.pausedOn]) set.clear();
  }

  async handle({ request, response, raw, body: sent }: Exchange): Promise<void> {
    const asked = this.check(request, sent, raw);
    const { body } = asked;
    if (body.container && this.expiredContainers.has(body.container)) {
      return sendError(response, { status: 500, error: { type: 'api_error', message: 'Internal server error' } });
    }

    const cached = (this.options.validate ?? true) ? this.cache.read(body, asked.model) : undefined;
    const reply = await this.nextReply(body);
    if ('error' in reply) return sendError(response, reply);
    if ('raw' in reply) {
      response
        .writeHead(reply.status, { 'content-type': reply.contentType ?? 'text/html', ...reply.headers })
        .end(reply.raw);
      return;
    }
    if ('events' in reply) return stream(response, reply.events, reply);

    const message = this.compose(reply, { ...asked, cached: cached?.usage });
    const write = () => cached?.write(message.content);
    if (reply.holdAt?.event === 0) reply.holdAt.until.then(write, write);
    else write();
    if (body.stream) return stream(response, messageEvents(message, reply), reply);
    if (reply.holdAt) await whileConnected(response, reply.holdAt.until);
    if (reply.dropAt === undefined) sendJson(response, 200, message);
    else response.destroy();
  }

  /** Throws a `Rejection` for the first rule that a request breaks. */
  check(request: Exchange['request'], body: unknown, raw: Buffer): Asked {
    const strict = this.options.validate ?? true;
    if (strict) checkSurrogates(raw.toString());
    checkShape(body);
    checkConditions(body, this.conditions);
    const model = findModel(this.models, body.model) ?? (strict ? undefined : fakeModel(body.model));
    if (!model) throw new Rejection(`model: ${body.model}`, 404, 'not_found_error');
    const betas = String(request.headers['anthropic-beta'] ?? '').split(/\s*,\s*/);
    const prefix = strict ? validate(body, betas, model, this.options, this.served) : undefined;
    if (strict) this.checkUploads(body);
    return { body, bytes: raw.length, model, prefix };
  }

  compose(reply: ContentReply, asked: Asked): ResponseMessage {
    const message = composeMessage(reply, asked);
    if (this.options.validate ?? true) this.remember(message);
    return message;
  }

  /** Ids of another shape come from recordings, whose files were never uploaded here. */
  private checkUploads({ messages }: MessagesBody): void {
    for (const block of messages.flatMap(({ content }) => (typeof content === 'string' ? [] : content))) {
      const id = block.type === 'container_upload' ? String(block.file_id) : '';
      if (/^file_[0-9a-f]+$/.test(id) && !this.files.has(id))
        throw new Rejection(`File not found: ${id}`, 404, 'not_found_error');
    }
  }

  async nextReply(body: MessagesBody): Promise<Reply> {
    const next = this.queue.shift() ?? this.responder;
    if (!next) reject('The fake API ran out of scripted replies.');
    return typeof next === 'function' ? next(body) : next;
  }

  private remember({ content, stop_reason }: ResponseMessage): void {
    rememberSealed(content, this.served.sealed);
    const last = content.findLast((block) => block.text?.trim() !== '');
    if (stop_reason === 'pause_turn' && last?.text) this.served.pausedOn.add(digest(last.text));
  }
}
