import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { FakeBatch, FakeBatches } from './batches';
import { sendError, sendJson, type Exchange, type Route } from './http';
import { reject, Rejection } from './rejection';

const DAY_MS = 24 * 3600_000;
/** Behind a gateway, `results_url` names a host that the client must not contact. This one leads back here, to be caught. */
const OTHER_HOST = 'localhost';

function describe({ id, created, requests, cancelled, results }: FakeBatch, { request }: Exchange) {
  const counts = { processing: results ? 0 : requests.length, succeeded: 0, errored: 0, canceled: 0, expired: 0 };
  for (const { result } of results ?? []) counts[result.type]++;
  const unfinished = cancelled ? 'canceling' : 'in_progress';
  return {
    id,
    type: 'message_batch',
    processing_status: results ? 'ended' : unfinished,
    request_counts: counts,
    ended_at: results ? new Date().toISOString() : null,
    created_at: created.toISOString(),
    expires_at: new Date(created.getTime() + DAY_MS).toISOString(),
    archived_at: null,
    cancel_initiated_at: cancelled?.toISOString() ?? null,
    results_url: results ? `http://${OTHER_HOST}:${request.socket.localPort}/v1/messages/batches/${id}/results` : null,
  };
}

export function batchesRoutes(batches: FakeBatches): Route[] {
  const find = (id: string): FakeBatch => {
    const batch = batches.all.find((each) => each.id === id);
    if (!batch) throw new Rejection(`Batch not found: ${id}`, 404, 'not_found_error');
    return batch;
  };
  return [
    {
      method: 'POST',
      path: /^\/v1\/messages\/batches$/,
      handle(exchange) {
        const { request, response, body, raw } = exchange;
        const fault = batches.createFaults.shift();
        if (typeof fault === 'object') return sendError(response, fault);
        const batch = fault === 'drop-before' ? undefined : batches.create(request, body, raw.length);
        if (batch && !fault) sendJson(response, 200, describe(batch, exchange));
        else response.destroy();
      },
    },
    {
      method: 'GET',
      path: /^\/v1\/messages\/batches$/,
      async handle(exchange) {
        const query = exchange.url.searchParams;
        const newest = batches.all.toReversed();
        const rest = newest.slice(newest.findIndex(({ id }) => id === query.get('after_id')) + 1);
        const page = rest.slice(0, Number(query.get('limit') ?? 20));
        for (const batch of page) await batches.advance(batch);
        const ends = {
          first_id: page[0]?.id ?? null,
          last_id: page.at(-1)?.id ?? null,
          has_more: rest.length > page.length,
        };
        sendJson(exchange.response, 200, { data: page.map((batch) => describe(batch, exchange)), ...ends });
      },
    },
    {
      method: 'GET',
      path: /^\/v1\/messages\/batches\/(\w+)$/,
      async handle(exchange, id) {
        await batches.advance(find(id));
        sendJson(exchange.response, 200, describe(find(id), exchange));
      },
    },
    {
      method: 'POST',
      path: /^\/v1\/messages\/batches\/(\w+)\/cancel$/,
      handle(exchange, id) {
        const batch = find(id);
        if (!batch.results) batch.cancelled ??= new Date();
        sendJson(exchange.response, 200, describe(batch, exchange));
      },
    },
    {
      method: 'GET',
      path: /^\/v1\/messages\/batches\/(\w+)\/results$/,
      async handle({ request, response }, id) {
        if (request.headers.host?.startsWith(OTHER_HOST)) reject('The client followed results_url, past its base URL.');
        const { results } = find(id);
        if (!results) reject(`Batch ${id} has not ended yet.`);
        const line = (result: unknown) => `${JSON.stringify(result)}\n`;
        response.writeHead(200, { 'content-type': 'application/x-jsonl' });
        const cut = batches.dropResultsAfter;
        batches.dropResultsAfter = undefined;
        if (cut !== undefined)
          return void response.write(`${results.slice(0, cut).map(line).join('')}{"cus`, () => response.destroy());
        // A client may leave once it has seen enough.
        await pipeline(Readable.from(results).map(line), response).catch(() => undefined);
      },
    },
  ];
}
