import { once } from 'node:events';
import {
  Client,
  isInputRequiredResult,
  ProtocolError,
  SseError,
  UrlElicitationRequiredError,
  type FetchLike,
  type InputRequiredResult,
  type RequestOptions,
  type Tool,
  type Transport,
} from '@modelcontextprotocol/client';
import * as z from 'zod';
import type { ServerAnswer, ServerQuestion } from '../../log/server-question';
import type { Launch } from '../definitions/launch';
import { connectHttp, connectProcess, START_MS, type Attempt } from './attempts';
import { explained, isUnknownSession, SessionLost } from './errors';
import { purposeOf, type Gate } from './gated-fetch';
import { HttpTransport } from './http-transport';
import { askCaller, currentRequest, PendingRequest, type Caller } from './pending-request';
import { ProcessTransport } from './process-transport';
import { answerTo, askOpenCalls, questionOf } from './questions';

/** A request keeps its own time, which stands still while the user answers a question. */
const NO_TIMEOUT = 2 ** 31 - 1;
const MAX_ROUNDS = 10;
const CLOSE_MS = 1000;
const CAPABILITIES = { roots: { listChanged: true }, elicitation: { form: {}, url: {} } };
const NOBODY: Caller = { signal: new AbortController().signal };

export interface Request {
  method: string;
  params: Record<string, unknown>;
  /** The input schema of the tool that is called. It can ask for arguments to be repeated in headers. */
  inputSchema?: unknown;
}

export interface Surroundings {
  server: string;
  gate: Gate;
  /** For an HTTP server: it passes the gate, and carries the user's token. */
  fetch: FetchLike;
  roots(): { name: string; uri: string }[];
  openBrowser(url: URL): Promise<void>;
  log: (text: string) => void;
  listChanged(): void;
  lost(why: Error): void;
}

/** One run of a server's process, or one HTTP session, in whichever version of the protocol the server speaks. */
export class Connection {
  #client = this.#newClient();
  #transport?: Transport;
  readonly #pending = new Map<PendingRequest, Promise<unknown>>();
  readonly #closed = new AbortController();
  #listening = false;
  #checking = false;

  constructor(
    private readonly launch: Launch,
    private readonly around: Surroundings,
  ) {}

  get version(): string | undefined {
    return this.#client.getNegotiatedProtocolVersion();
  }

  get instructions(): string | undefined {
    return this.#client.getInstructions();
  }

  /** An older server announces a change of its lists unasked. A current one does only while it is listened to. */
  get hearsChanges(): boolean {
    return !this.#isCurrent || this.#listening;
  }

  offers(what: 'tools' | 'prompts' | 'resources'): boolean {
    return this.#client.getServerCapabilities()?.[what] !== undefined;
  }

  async open(): Promise<void> {
    const { launch, around } = this;
    try {
      if ('url' in launch) await connectHttp(launch, around.fetch, this.#attempt);
      else await connectProcess(launch, around.log, this.#attempt);
    } catch (error) {
      throw this.#explained(error);
    }
    this.#client.onclose = () => around.lost(this.#explained(new Error('The connection closed.')));
    this.#client.onerror = (error) => currentRequest.run(undefined, () => this.#faulted(error));
  }

  /** Subscribes to changes of the server's lists, where that is needed and offered. */
  async listen(): Promise<void> {
    const { tools, prompts, resources } = this.#client.getServerCapabilities() ?? {};
    const filter = {
      toolsListChanged: tools?.listChanged,
      promptsListChanged: prompts?.listChanged,
      resourcesListChanged: resources?.listChanged,
    };
    if (this.hearsChanges || !Object.values(filter).includes(true)) return;
    this.#listening = true;
    // A subscription that fails or ends is no fault: the lists are then read again before a turn.
    await this.#client.listen(filter).then(
      ({ closed }) => closed,
      () => undefined,
    );
    this.#listening = false;
  }

  async rootsChanged(): Promise<void> {
    if (!this.#isCurrent) await this.#client.notification({ method: 'notifications/roots/list_changed' });
  }

  /** The result as it came. A current server asks its questions by answering with them, and is then asked again. */
  async request(request: Request, caller = NOBODY): Promise<unknown> {
    let { params } = request;
    for (let round = 0; round <= MAX_ROUNDS; round++) {
      const result = await this.#send({ ...request, params }, caller);
      if (!isInputRequiredResult(result)) return result;
      const inputResponses = await this.#inputFor(result, caller);
      params = { ...request.params, inputResponses, requestState: result.requestState };
    }
    throw new Error(`It still asks for input after ${MAX_ROUNDS} rounds.`);
  }

  /** Closes once the requests that are under way have ended, so that each learns whether it ran. */
  async retire(): Promise<void> {
    this.#client.onerror = undefined;
    await Promise.allSettled(this.#pending.values());
    await this.close();
  }

  async close(): Promise<void> {
    const transport = this.#transport;
    this.#closed.abort();
    this.#client.onclose = undefined;
    this.#client.onerror = undefined;
    if (transport instanceof HttpTransport) {
      const ended = transport.terminateSession().catch(() => undefined);
      await Promise.race([ended, once(AbortSignal.timeout(CLOSE_MS), 'abort')]);
    }
    await transport?.close();
  }

  get #isCurrent(): boolean {
    return this.#client.getProtocolEra() === 'modern';
  }

  readonly #attempt: Attempt = async (transport, probeMs) => {
    this.#closed.signal.throwIfAborted();
    this.#transport = transport;
    this.#client = this.#newClient(probeMs);
    // The SDK does not limit the wait for an SSE server's first event.
    const ended = new AbortController();
    const limit = AbortSignal.any([AbortSignal.timeout(START_MS), this.#closed.signal]);
    const givenUp = once(limit, 'abort', { signal: ended.signal }).then(() => {
      throw new Error(`It did not start within ${START_MS / 60_000} minutes.`);
    });
    try {
      await Promise.race([this.#client.connect(transport, { timeout: START_MS }), givenUp]);
    } catch (error) {
      await transport.close();
      throw error;
    } finally {
      ended.abort();
    }
  };

  #newClient(timeoutMs?: number): Client {
    const client = new Client(
      { name: 'outrider', version: '1' },
      { capabilities: CAPABILITIES, versionNegotiation: { mode: timeoutMs ? 'auto' : 'legacy', probe: { timeoutMs } } },
    );
    for (const list of ['tools', 'prompts', 'resources'] as const)
      client.setNotificationHandler(`notifications/${list}/list_changed`, () => this.around.listChanged());
    client.setRequestHandler('roots/list', () => ({ roots: this.around.roots() }));
    client.setRequestHandler('elicitation/create', async ({ params }, { mcpReq }) => {
      const own = this.#transport instanceof HttpTransport ? currentRequest.getStore() : undefined;
      const requests = own ? [own] : [...this.#pending.keys()];
      return { ...(await this.#elicit(params, (question) => askOpenCalls(requests, question, mcpReq.signal))) };
    });
    return client;
  }

  async #send(request: Request, caller: Caller): Promise<unknown> {
    caller.signal.throwIfAborted();
    const pending = new PendingRequest(caller, caller === NOBODY ? START_MS : undefined);
    const answer = currentRequest.run(pending, () => this.#transmit(request, pending));
    this.#pending.set(pending, answer);
    try {
      return await answer;
    } catch (error) {
      if (this.#transport?.sessionId !== undefined && isUnknownSession(error))
        throw new SessionLost('It does not know the session any more.');
      if (error instanceof UrlElicitationRequiredError) throw await this.#offerPages(error, caller);
      throw this.#explained(pending.failure ?? error);
    } finally {
      pending.end();
      this.#pending.delete(pending);
    }
  }

  async #transmit({ method, params, inputSchema }: Request, pending: PendingRequest): Promise<unknown> {
    const { caller, signal } = pending;
    const options: RequestOptions = { signal, timeout: NO_TIMEOUT, allowInputRequired: true };
    if (caller.progress) {
      options.onprogress = ({ progress, total, message }) => {
        pending.heard();
        caller.progress?.(`${message ?? (total ? `${progress} of ${total}` : String(progress))}\n`);
      };
    }
    if (caller !== NOBODY && this.#transport instanceof ProcessTransport) {
      const [purpose, bytes] = [purposeOf({ method, params }), Buffer.byteLength(JSON.stringify(params))];
      this.around.gate.record({ chat: caller.chat, method: 'stdio', host: 'localhost', purpose, bytes });
    }
    // The SDK's own methods reject a whole answer for one odd part, but only `callTool` writes those headers.
    if (!this.#isCurrent || !inputSchema) return this.#client.request({ method, params }, z.unknown(), options);
    const toolDefinition = { name: String(params.name), inputSchema } as Tool;
    return this.#client.callTool({ ...params, name: toolDefinition.name }, { ...options, toolDefinition });
  }

  async #inputFor({ inputRequests = {} }: InputRequiredResult, caller: Caller): Promise<Record<string, unknown>> {
    const responses: [string, unknown][] = [];
    for (const [key, { method, params }] of Object.entries(inputRequests)) {
      if (method === 'roots/list') responses.push([key, { roots: this.around.roots() }]);
      else if (method !== 'elicitation/create') throw new Error(`It needs ${method}, which Outrider does not offer.`);
      else responses.push([key, await this.#elicit(params, (question) => askCaller(caller, question))]);
    }
    return Object.fromEntries(responses);
  }

  async #elicit(params: unknown, ask: (question: ServerQuestion) => Promise<ServerAnswer>): Promise<ServerAnswer> {
    const question = questionOf(this.around.server, params);
    const page = question.url === undefined ? undefined : new URL(question.url);
    const refusal = page && this.around.gate.refusal(page);
    if (refusal !== undefined) throw new Error(`It asked to open a page. ${refusal}`);
    const answer = answerTo(question, await ask(question));
    if (page && answer.action === 'accept') await this.around.openBrowser(page);
    return answer;
  }

  /** An older server can fail a call until the user has done something on its site. */
  async #offerPages({ elicitations, message }: UrlElicitationRequiredError, caller: Caller): Promise<Error> {
    for (const params of elicitations) {
      const { action } = await this.#elicit(params, (question) => askCaller(caller, question));
      if (action !== 'accept') return new Error(`${message} Its page was not opened.`);
    }
    return new Error(
      `${message} Its page was opened. The call can be made again once the chat has been told that the work there is done.`,
    );
  }

  #explained(error: unknown): Error {
    const ending = this.#transport instanceof ProcessTransport ? this.#transport.ending : undefined;
    return ending === undefined ? explained(error) : new Error(ending);
  }

  #faulted(error: Error): void {
    this.around.log(`${explained(error).message}\n`);
    // An SSE stream that reconnects by itself gets a session that was never greeted.
    if (error instanceof SseError) void this.#transport?.close();
    else if (this.#transport instanceof HttpTransport) void this.#checkAlive();
  }

  /** HTTP has no event for a server that died or forgot the session. */
  async #checkAlive(): Promise<void> {
    if (this.#checking) return;
    this.#checking = true;
    await (this.#isCurrent ? this.#client.discover() : this.#client.ping()).catch((error: unknown) => {
      if (!(error instanceof ProtocolError) && !this.#closed.signal.aborted) this.around.lost(explained(error));
    });
    this.#checking = false;
  }
}
