import type { ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Delivery } from './reply';
import type { StreamEvent } from './wire';

const frame = (event: StreamEvent): string => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`;

/** Waits for the promise to settle, or for the client to leave. */
export function whileConnected(response: ServerResponse, promise: Promise<unknown>): Promise<void> {
  return new Promise((resolve) => {
    if (response.destroyed) return resolve();
    const done = () => {
      response.off('close', done);
      resolve();
    };
    response.on('close', done);
    promise.then(done, done);
  });
}

function holdsAt({ holdAt }: Delivery, event: StreamEvent, number: number): boolean {
  if (holdAt?.block === undefined) return holdAt?.event === number;
  // A block number past the last block holds the end of the message.
  return event.type === 'message_delta' || (event.type === 'content_block_start' && event.index === holdAt.block);
}

export async function stream(
  response: ServerResponse,
  events: Iterable<StreamEvent>,
  delivery: Delivery,
): Promise<void> {
  const { holdAt, pingMs, delayMs, dropAt, errorAt } = delivery;
  response.writeHead(200, { 'content-type': 'text/event-stream; charset=utf-8', 'cache-control': 'no-cache' });
  response.flushHeaders();
  let number = 0;
  for (const event of events) {
    if (holdAt && holdsAt(delivery, event, number)) {
      const pings = pingMs && setInterval(() => response.write(frame({ type: 'ping' })), pingMs);
      await whileConnected(response, holdAt.until);
      clearInterval(pings);
    }
    if (delayMs && event.type === 'content_block_delta') await sleep(delayMs);
    if (response.destroyed) return;
    if (number === dropAt) {
      // What was written has to leave first, or the drop would seem to come earlier.
      await whileConnected(response, new Promise((flushed) => response.write(':\n\n', flushed)));
      response.destroy();
      return;
    }
    if (number === errorAt?.event) {
      response.write(frame({ type: 'error', error: { type: errorAt.type, message: errorAt.message } }));
      break;
    }
    if (!response.write(frame(event)))
      await whileConnected(response, new Promise((drained) => response.once('drain', drained)));
    number += 1;
  }
  response.end();
}
