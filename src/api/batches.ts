import type {
  BetaMessageBatch,
  BetaMessageBatchIndividualResponse,
} from '@anthropic-ai/sdk/resources/beta/messages/batches';
import { byteLines } from '../base/json-lines';
import type { Params } from '../log/blocks';
import { callApi, type Connection } from './client';
import { withRetries } from './faults/retry';
import type { Outcome } from './types';

export type Batch = BetaMessageBatch;
export type BatchResult = BetaMessageBatchIndividualResponse;
export interface BatchRequest {
  custom_id: string;
  params: Omit<Params, 'stream'>;
}
export type BatchesApi = ReturnType<typeof batchesApi>;

export function batchesApi(connection: Connection, signal: AbortSignal) {
  const retried = <Value>(use: Parameters<typeof callApi<Value>>[2]) =>
    withRetries(() => callApi(connection, [], use), { signal, attempts: 3 }, connection.firstRetryMs);
  return {
    /** Never retried: there is no idempotency key, so a second try could be paid for as well. */
    create: (requests: BatchRequest[]): Promise<Outcome<Batch>> =>
      callApi(
        connection,
        requests.map(({ params }) => params),
        (client) => client.beta.messages.batches.create({ requests }, { signal }),
      ),
    retrieve: (id: string) => retried((client) => client.beta.messages.batches.retrieve(id, {}, { signal })),
    cancel: (id: string) => retried((client) => client.beta.messages.batches.cancel(id, {}, { signal })),
    listSince: (time: number) =>
      retried(async (client) => {
        const batches: Batch[] = [];
        for await (const batch of client.beta.messages.batches.list({ limit: 100 }, { signal })) {
          if (Date.parse(batch.created_at) < time) break;
          batches.push(batch);
        }
        return batches;
      }),
    /** Streams the results to `take` until it answers "enough". After a retry, it sees some of them again. */
    results: (id: string, take: (result: BatchResult) => Promise<unknown> | 'enough') =>
      retried(async (client) => {
        // The SDK's own method follows `results_url`, which names Anthropic's host even behind a gateway.
        const path = `/v1/messages/batches/${encodeURIComponent(id)}/results`;
        const { body } = await client
          .get(path, { signal, stream: true, headers: { Accept: 'application/binary' } })
          .asResponse();
        for await (const line of byteLines(body as unknown as AsyncIterable<Uint8Array>)) {
          const text = line.toString().trim();
          if (text && (await take(JSON.parse(text) as BatchResult)) === 'enough') break;
        }
      }),
  };
}
