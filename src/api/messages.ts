import type { BetaMessage } from '@anthropic-ai/sdk/resources/beta/messages/messages';
import { isCall, type Params } from '../conversation/blocks';
import { callApi, type Connection } from './client';
import { withRetries } from './retry';
import type { Fault, Outcome, StreamOptions } from './types';

export async function streamMessage(
  connection: Connection,
  params: Params,
  options: StreamOptions,
): Promise<Outcome<BetaMessage>> {
  // A container that is gone can draw a bare server error, which looks like any other.
  const blamesContainer = (fault: Fault) =>
    params.container != null &&
    (fault.status === 500 || (fault.kind !== 'passing' && /container.*(expired|not found)/i.test(fault.text)));
  let tries = 0;
  const attempt = async (): Promise<Outcome<BetaMessage>> => {
    const outcome = await streamOnce(connection, params, options);
    const { fault } = outcome;
    const gone = fault && blamesContainer(fault) && (++tries >= options.containerTries || fault.kind !== 'passing');
    return gone ? { fault: { ...fault, kind: 'container' } } : outcome;
  };
  return withRetries(attempt, options, connection.firstRetryMs);
}

async function streamOnce(connection: Connection, params: Params, options: StreamOptions) {
  let soFar: BetaMessage | undefined;
  let unfinished: number | undefined;
  let requestId: string | undefined;
  const outcome = await callApi(connection, [params], async (client) => {
    const stream = client.beta.messages
      .stream(params, { signal: options.signal })
      .on('streamEvent', (event, snapshot) => {
        soFar = snapshot;
        if (event.type === 'content_block_start') unfinished = event.index;
        if (event.type === 'content_block_stop') unfinished = undefined;
        options.onEvent(event, snapshot);
      });
    const message = await stream.finalMessage();
    requestId = stream.request_id ?? undefined;
    return message;
  });
  if (outcome.fault && soFar) {
    // Reading the input of a half-streamed call makes the SDK parse it, which can throw.
    const content = soFar.content.map((block, index) =>
      index === unfinished && isCall(block) ? (Object.defineProperty(block, 'input', { value: {} }), block) : block,
    );
    options.onBroken({ ...soFar, content, stop_reason: null });
  }
  return outcome.fault ? outcome : { ...outcome, requestId };
}
