import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { FakeBatches } from './batches';
import { batchesRoutes } from './batches-routes';
import { checkWorkspace, type Conditions } from './conditions';
import { newId } from './digest';
import { filesRoutes, type StoredFile } from './files-routes';
import { sendError, type Route } from './http';
import { MessagesRoute } from './messages-route';
import { defaultModels } from './models';
import { modelsRoutes } from './models-routes';
import type { FakeApiOptions } from './options';
import { reject, Rejection } from './rejection';
import type { Reply, Responder } from './reply';
import type { MessagesBody } from './wire';

const MAX_REQUEST_BYTES = 32_000_000;

export interface ReceivedRequest {
  method: string;
  /** Without the query. */
  path: string;
  headers: IncomingHttpHeaders;
  body: unknown;
  /** 0 until the response has begun. */
  readonly status: number;
}

export interface FakeApi {
  url: string;
  requests: ReceivedRequest[];
  /** The bodies sent to the Messages endpoint, rejected ones included. */
  messages: MessagesBody[];
  /** Why requests were refused. Scripted errors, wrong keys and expired containers are not listed. */
  rejections: string[];
  play(...replies: (Reply | Responder)[]): void;
  /** Answers whenever nothing is queued. */
  respondWith(responder: Responder): void;
  expireContainer(id: string): void;
  /** The Files API's store. A test puts here what its scripts are said to have written. */
  files: Map<string, StoredFile>;
  /** The Batches API. Its requests are answered by the same script, unless it is given its own. */
  batches: FakeBatches;
  conditions: Conditions;
  /** Moves the prompt cache's clock ahead of the machine's. */
  advanceClock(ms: number): void;
  /** Forgets the script, the expired containers and everything received. */
  reset(): void;
  close(): Promise<void>;
}

function parseJson(request: IncomingMessage, raw: Buffer): unknown {
  if (raw.length === 0 || request.headers['content-type']?.startsWith('multipart/')) return undefined;
  try {
    return JSON.parse(raw.toString());
  } catch (error) {
    reject(`The request body is not valid JSON: ${String(error)}`);
  }
}

function isAuthorized(request: IncomingMessage, apiKey: string | undefined): boolean {
  const key = /^Bearer (\S+)$/.exec(request.headers.authorization ?? '')?.[1];
  return key !== undefined && key === (apiKey ?? key);
}

export async function startFakeApi(options: FakeApiOptions = {}): Promise<FakeApi> {
  const models = options.models ?? defaultModels;
  const files = new Map<string, StoredFile>();
  const conditions: Conditions = {};
  const script = new MessagesRoute(models, options, files, conditions);
  const rejections: string[] = [];
  const batches = new FakeBatches(script, rejections);
  const routes: Route[] = [
    script,
    ...batchesRoutes(batches),
    ...modelsRoutes(models, conditions),
    ...filesRoutes(files, conditions),
  ];
  const requests: ReceivedRequest[] = [];
  const messages: MessagesBody[] = [];
  const keep = options.keepRequests ?? true;

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { method = 'GET', headers } = request;
    const url = new URL(request.url ?? '/', 'http://127.0.0.1');
    const raw = await buffer(request);
    const received: ReceivedRequest = {
      method,
      path: url.pathname,
      headers,
      body: undefined,
      get status() {
        return response.headersSent ? response.statusCode : 0;
      },
    };
    if (keep) requests.push(received);
    if (url.pathname === '/v1/messages' && raw.length > MAX_REQUEST_BYTES)
      throw new Rejection('Request exceeds the maximum size', 413, 'request_too_large');
    const body = parseJson(request, raw);
    received.body = body;
    const route = routes.find((candidate) => candidate.method === method && candidate.path.test(url.pathname));
    if (keep && route === script) messages.push(body as MessagesBody);
    if (!isAuthorized(request, options.apiKey)) {
      return sendError(response, {
        status: 401,
        error: { type: 'authentication_error', message: 'Invalid bearer token' },
      });
    }
    checkWorkspace(headers, conditions);
    if (!route) throw new Rejection(`Not found: ${method} ${url.pathname}`, 404, 'not_found_error');
    await route.handle({ request, response, url, raw, body }, ...(route.path.exec(url.pathname)?.slice(1) ?? []));
  }

  function refuse(request: IncomingMessage, response: ServerResponse, cause: unknown): void {
    if (!request.complete) return;
    // A script that throws is reported like a broken rule, so the test fails instead of being retried.
    const { status, type, message, errorCode } =
      cause instanceof Rejection ? cause : new Rejection(`The fake API failed: ${String(cause)}`);
    rejections.push(message);
    if (response.headersSent) response.destroy();
    else
      sendError(response, {
        status,
        error: { type, message, details: errorCode ? { error_code: errorCode } : undefined },
      });
  }

  const server = createServer((request, response) => {
    response.setHeader('request-id', newId('req'));
    serve(request, response).catch((cause: unknown) => refuse(request, response, cause));
  });
  // The client closes idle connections; a server that did so too would race with its next request.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    messages,
    rejections,
    files,
    batches,
    conditions,
    advanceClock: (ms) => script.cache.advance(ms),
    play: (...replies) => void script.queue.push(...replies),
    respondWith: (responder) => void (script.responder = responder),
    expireContainer: (id) => void script.expiredContainers.add(id),
    reset() {
      script.reset();
      files.clear();
      for (const name of Object.keys(conditions)) Reflect.deleteProperty(conditions, name);
      batches.reset();
      for (const list of [requests, messages, rejections]) list.length = 0;
    },
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}
