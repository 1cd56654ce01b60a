import type { BetaMessage } from '@anthropic-ai/sdk/resources/beta/messages/messages';
import { isCall, type Params } from '../log/blocks';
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
    (fault.status === 500 || (fault.kind !== 'transient' && /container.*(expired|not found)/i.test(fault.text)));
  let tries = 0;
  const attempt = async (): Promise<Outcome<BetaMessage>> => {
    const outcome = await streamOnce(connection, params, options);
    const { fault } = outcome;
    const gone = fault && blamesContainer(fault) && (++tries >= options.containerTries || fault.kind !== 'transient');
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
        if (event.type === 'message_start') fillIn(snapshot, params);
        if (event.type === 'content_block_start') unfinished = event.index;
        if (event.type === 'content_block_stop') unfinished = undefined;
        options.onEvent(event, snapshot);
      });
    return stream.finalMessage().finally(() => (requestId = stream.request_id ?? undefined));
  });
  if (outcome.fault && soFar) {
    // Reading the input of a half-streamed call makes the SDK parse it, which can throw.
    const halfBlock = soFar.content[unfinished ?? -1];
    if (halfBlock && isCall(halfBlock)) Object.defineProperty(halfBlock, 'input', { value: {} });
    options.onBroken({ ...soFar, content: [...soFar.content], stop_reason: null });
  }
  const { fault } = outcome;
  if (!fault) return { ...outcome, requestId };
  if (!requestId || fault.kind === 'aborted' || fault.text.includes(requestId)) return outcome;
  return { fault: { ...fault, text: `${fault.text.replace(/\.$/, '')} (request ${requestId}).` } };
}

/** A gateway may leave out what the API always sends, and what a stored response must have. */
function fillIn(message: Partial<BetaMessage>, params: Params): void {
  message.model ??= params.model;
  message.usage = { input_tokens: 0, output_tokens: 0, ...message.usage } as BetaMessage['usage'];
}
