import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import type { FetchLike } from '@modelcontextprotocol/client';
import * as z from 'zod';
import { parseJson } from '../../base/json-file';
import { whyNeverSent } from '../../base/never-sent';
import { MESSAGE_BYTES, Refused, TOO_LARGE } from './errors';
import { currentRequest, type Caller } from './pending-request';

/** A message to a server, for the ledger. It holds no content. */
export interface Sent {
  chat: Caller['chat'];
  /** An HTTP method, or `stdio`. */
  method: string;
  host: string;
  /** Such as `tools/call search`. A URL's path is left out, since many servers keep a secret there. */
  purpose: string;
  bytes: number;
  refusal?: string;
}

/** A request that failed has no status. `notSent` says why none of it can have left, where that is sure. */
export interface Answer {
  status?: number;
  notSent?: string;
}

/** The policy and the ledger, as one server meets them. */
export interface Gate {
  refusal(url: URL): string | undefined;
  record(sent: Sent): (answer: Answer) => void;
}

const NO_BODY = [204, 205, 304];
const NEWLINE = 0x0a;
const request = z.object({ method: z.string(), params: z.object({ name: z.string() }).optional().catch(undefined) });

export function purposeOf(message: unknown): string {
  const { data } = request.safeParse(message);
  return data ? [data.method, data.params?.name].filter(Boolean).join(' ') : 'session';
}

/** Every HTTP request for a server goes through this. It follows no redirect, so each step of one is checked too. */
export function gatedFetch(gate: Gate, purpose?: string): FetchLike {
  return async (address, init = {}) => {
    const url = new URL(address);
    const { method = 'GET', signal } = init;
    const body = typeof init.body === 'string' || init.body instanceof URLSearchParams ? String(init.body) : '';
    const refusal = gate.refusal(url);
    const answered = gate.record({
      chat: currentRequest.getStore()?.caller.chat,
      method,
      host: url.host,
      purpose: purpose ?? purposeOf(parseJson(body)),
      bytes: Buffer.byteLength(body),
      refusal,
    });
    if (refusal !== undefined) throw new Refused(refusal);
    const headers = { 'user-agent': 'outrider', ...Object.fromEntries(new Headers(init.headers)) };
    const response = await send(url, { method, headers }, body, signal ?? undefined).catch((error: unknown) => {
      answered({ notSent: whyNeverSent(error) });
      throw error;
    });
    answered({ status: response.status });
    return response;
  };
}

/**
 * Node's `fetch` gives up after 300 s of silence, and the editor discards the option that would change that.
 * `node:http` has no such limit, and gets the editor's proxy and certificates just the same.
 */
async function send(url: URL, options: http.RequestOptions, body: string, signal?: AbortSignal): Promise<Response> {
  signal?.throwIfAborted();
  const outgoing = (url.protocol === 'https:' ? https : http).request(url, options);
  // A server may close an idle connection just as it is used again, and a call that fails so cannot be sent again.
  outgoing.shouldKeepAlive = false;
  // The option `signal` would raise its error on the socket, where nothing catches it once the request is over.
  const abort = () => outgoing.destroy();
  signal?.addEventListener('abort', abort);
  outgoing.on('close', () => signal?.removeEventListener('abort', abort));
  // After the headers, an error reaches whoever reads the body.
  outgoing.on('error', () => undefined).end(body);
  const [incoming] = (await once(outgoing, 'response')) as [http.IncomingMessage];
  const { statusCode: status = 500, statusMessage: statusText } = incoming;
  const headers = Object.entries(incoming.headers).map(([name, value]): [string, string] => [name, String(value)]);
  if (!NO_BODY.includes(status)) return new Response(streamOf(incoming), { status, statusText, headers });
  incoming.resume();
  return new Response(null, { status, statusText, headers });
}

/** Fails once one message is too large. In an event stream, each message is a line. */
function streamOf(incoming: http.IncomingMessage): ReadableStream<Uint8Array> {
  const pending = currentRequest.getStore();
  const hasEvents = /text\/event-stream/i.test(incoming.headers['content-type'] ?? '');
  const chunks: AsyncIterator<Buffer> = incoming[Symbol.asyncIterator]();
  let bytes = 0;
  return new ReadableStream({
    async pull(stream) {
      const next = await chunks.next();
      if (next.done) {
        stream.close();
        return;
      }
      const chunk = next.value;
      bytes = hasEvents && chunk.includes(NEWLINE) ? 0 : bytes + chunk.length;
      if (bytes > MESSAGE_BYTES) {
        pending?.fail(TOO_LARGE);
        incoming.destroy();
        throw new Error(TOO_LARGE);
      }
      stream.enqueue(chunk);
    },
    cancel: () => void incoming.destroy(),
  });
}
