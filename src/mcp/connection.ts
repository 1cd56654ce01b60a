import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport, StreamableHTTPError } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { McpError, ToolListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import { $ZodError } from 'zod/v4/core';
import type { CallContext } from '../tools/tool';
import type { Launch } from './launch';
import { ProcessTransport } from './process-transport';
import { callResult, type CallResult } from './result';

/** A first `npx` or `docker run` downloads the server. */
const START_MS = 120_000;
/** How long a call may go without a result or a report of progress. */
const SILENCE_MS = 600_000;
const MAX_TOOLS = 5000;

/** The SDK's `listTools` rejects a whole list for one tool's bad schema. */
const toolPage = z.object({ tools: z.array(z.unknown()), nextCursor: z.string().nullish() });

interface Events {
  log: (text: string) => void;
  listChanged(): void;
  lost(why: string): void;
}

/** The SDK gives -1 for an answer that is neither JSON nor an event stream. */
const NO_ENDPOINT = [404, 405, -1];

function explainStart(error: unknown): string {
  if (!(error instanceof StreamableHTTPError && NO_ENDPOINT.includes(error.code ?? 0))) return explain(error);
  const status = error.code === -1 ? '' : ` (HTTP ${String(error.code)})`;
  return `Its URL does not answer streamable HTTP${status}. Such an address often ends in /mcp. Outrider does not support the older SSE transport.`;
}

function explain(error: unknown): string {
  if (error instanceof StreamableHTTPError && (error.code === 401 || error.code === 403))
    return `It refused access (HTTP ${error.code}). Check its "headers". Outrider does not sign in with OAuth.`;
  if (error instanceof StreamableHTTPError) return `HTTP ${String(error.code)}: ${error.message}`;
  if (error instanceof $ZodError) return `Its answer does not follow MCP. ${z.prettifyError(error)}`;
  if (!(error instanceof Error)) return String(error);
  return error.cause instanceof Error ? `${error.message}: ${error.cause.message}` : error.message;
}

/** One run of a server's process, or one HTTP session. */
export class Connection {
  readonly #client = new Client({ name: 'outrider', version: '1' });
  readonly #transport: ProcessTransport | StreamableHTTPClientTransport;
  #probing = false;

  constructor(
    launch: Launch,
    private readonly events: Events,
  ) {
    this.#transport =
      'url' in launch
        ? new StreamableHTTPClientTransport(launch.url, { requestInit: { headers: launch.headers } })
        : new ProcessTransport(launch, events.log);
    this.#client.setNotificationHandler(ToolListChangedNotificationSchema, () => events.listChanged());
  }

  async open(): Promise<void> {
    await this.#explained(this.#client.connect(this.#transport, { timeout: START_MS }), explainStart);
    this.#client.onclose = () => this.events.lost(this.#ending ?? 'The connection closed.');
    this.#client.onerror = (error) => {
      this.events.log(explain(error));
      if (this.#transport instanceof StreamableHTTPClientTransport) void this.#probe();
    };
  }

  async list(): Promise<unknown[]> {
    const tools: unknown[] = [];
    if (!this.#client.getServerCapabilities()?.tools) return tools;
    const cursors = new Set<string | undefined>();
    for (let cursor: string | undefined; !cursors.has(cursor);) {
      cursors.add(cursor);
      const page = await this.#explained(this.#client.request({ method: 'tools/list', params: { cursor } }, toolPage));
      if (Math.max(tools.length + page.tools.length, cursors.size) > MAX_TOOLS)
        throw new Error(`It lists over ${MAX_TOOLS} tools or pages.`);
      tools.push(...page.tools);
      if (page.nextCursor) cursor = page.nextCursor;
    }
    return tools;
  }

  async call(name: string, input: Record<string, unknown>, context: CallContext): Promise<CallResult> {
    context.signal.throwIfAborted();
    // The SDK never lets go of a signal, and would cancel this call at a later Stop, long after it has ended.
    const own = new AbortController();
    const cancel = () => own.abort('The user stopped the turn.');
    context.signal.addEventListener('abort', cancel);
    const answer = this.#client.request({ method: 'tools/call', params: { name, arguments: input } }, callResult, {
      signal: own.signal,
      timeout: SILENCE_MS,
      resetTimeoutOnProgress: true,
      onprogress: ({ progress, total, message }) =>
        context.progress(`${message ?? (total ? `${progress} of ${total}` : String(progress))}\n`),
    });
    return this.#explained(answer).finally(() => context.signal.removeEventListener('abort', cancel));
  }

  async close(): Promise<void> {
    const transport = this.#transport;
    this.#client.onclose = undefined;
    this.#client.onerror = undefined;
    if (transport instanceof StreamableHTTPClientTransport) {
      const giveUp = setTimeout(() => void transport.close(), 1000);
      await transport.terminateSession().catch(() => undefined);
      clearTimeout(giveUp);
    }
    await transport.close();
  }

  get #ending(): string | undefined {
    return this.#transport instanceof ProcessTransport ? this.#transport.ending : undefined;
  }

  #explained<Result>(work: Promise<Result>, why = explain): Promise<Result> {
    return work.catch((error: unknown) => {
      throw new Error(this.#ending ?? why(error), { cause: error });
    });
  }

  /** HTTP has no event for a server that died or forgot the session, and a call in flight would wait for nothing. */
  async #probe(): Promise<void> {
    if (this.#probing) return;
    this.#probing = true;
    await this.#client.ping().catch((error: unknown) => {
      if (!(error instanceof McpError)) this.events.lost(`The connection was lost. ${explain(error)}`);
    });
    this.#probing = false;
  }
}
