import {
  ProtocolError,
  SdkErrorCode,
  SSEClientTransport,
  SseError,
  type FetchLike,
  type Transport,
} from '@modelcontextprotocol/client';
import type { CommandLaunch, HttpLaunch } from '../definitions/launch';
import { hasCode, NotRun, rootCause, statusOf } from './errors';
import { HttpTransport } from './http-transport';
import { ProcessTransport } from './process-transport';

/** A first `npx` or `docker run` downloads the server. */
export const START_MS = 120_000;
/** Some older servers never answer the question about their version. */
const STDIO_PROBE_MS = 2000;
const HTTP_PROBE_MS = 15_000;
const NO_ENDPOINT: unknown[] = [400, 404, 405];

/** Connects over a transport. With `probeMs` it asks for the current protocol first, and else speaks an older one. */
export type Attempt = (transport: Transport, probeMs?: number) => Promise<void>;

export async function connectProcess(launch: CommandLaunch, log: (text: string) => void, attempt: Attempt) {
  try {
    await attempt(new ProcessTransport(launch, log), STDIO_PROBE_MS);
  } catch (error) {
    if (error instanceof NotRun) throw error;
    // A current server that was slow to start rejects the older greeting. Some older ones exit at the probe.
    await attempt(new ProcessTransport(launch, log), error instanceof ProtocolError ? START_MS : undefined);
  }
}

const isNoEndpoint = (error: unknown) =>
  error instanceof SseError ||
  NO_ENDPOINT.includes(statusOf(error)) ||
  hasCode(error, SdkErrorCode.ClientHttpUnexpectedContent);

/** Tries the transport that the configuration names, and then the other. */
export async function connectHttp({ url, headers, sse }: HttpLaunch, fetch: FetchLike, attempt: Attempt) {
  const requestInit = { headers };
  const streamable = async () => {
    try {
      await attempt(new HttpTransport(url, { fetch, requestInit }), HTTP_PROBE_MS);
    } catch (error) {
      // Older servers, and firewalls before them, fail at the probe in many ways.
      const failedProbe =
        hasCode(error, SdkErrorCode.EraNegotiationFailed) ||
        hasCode(error, SdkErrorCode.RequestTimeout) ||
        statusOf(error) === 403;
      if (!failedProbe || rootCause(error) instanceof NotRun) throw error;
      await attempt(new HttpTransport(url, { fetch, requestInit }));
    }
  };
  const older = async () => {
    // This transport keeps only the text of what `fetch` throws.
    let thrown: unknown;
    const keepingErrors: FetchLike = (...args) =>
      fetch(...args).catch((error: unknown) => {
        thrown = error;
        throw error;
      });
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- Servers that speak nothing else are still in use.
    await attempt(new SSEClientTransport(url, { fetch: keepingErrors, requestInit })).catch((error: unknown) => {
      throw thrown ?? error;
    });
  };
  const failures: unknown[] = [];
  for (const connect of sse ? [older, streamable] : [streamable, older]) {
    try {
      await connect();
      return;
    } catch (error) {
      if (!isNoEndpoint(error)) throw error;
      failures.push(error);
    }
  }
  const withStatus = failures.find((error) => statusOf(error) !== undefined);
  if (statusOf(withStatus) === 400) throw withStatus;
  const status = withStatus ? ` (HTTP ${String(statusOf(withStatus))})` : '';
  throw new Error(`Its URL answers neither streamable HTTP nor SSE${status}. Such an address often ends in /mcp.`);
}
