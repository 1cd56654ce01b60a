import type { BetaMessage } from '@anthropic-ai/sdk/resources/beta/messages/messages';
import { parseJson } from '../base/json-file';
import { isCall, type Params } from '../log/blocks';
import { callApi, type Connection } from './client';
import { BAD_CALL, fillIn, isSound, mendStream, whyUnreadable, withUsage } from './gateway-stream';
import { withRetries } from './faults/retry';
import { SILENCE, SilenceWatch } from './faults/silence';
import type { Fault, Outcome, StreamOptions } from './types';
import { withWorkspace } from './workspace';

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
    const outcome = await withWorkspace(connection, options.signal, () => streamWatched(connection, params, options));
    const { fault } = outcome;
    const gone = fault && blamesContainer(fault) && (++tries >= options.containerTries || fault.kind !== 'transient');
    return gone ? { fault: { ...fault, kind: 'container' } } : outcome;
  };
  return withRetries(attempt, options, connection.firstRetryMs);
}

async function streamWatched(connection: Connection, params: Params, options: StreamOptions) {
  for (;;) {
    const watch = new SilenceWatch(new URL(connection.baseUrl).host, connection.silence ?? SILENCE, options.onSilence);
    const outcome = await streamOnce(connection, params, options, watch).finally(() => watch.end());
    if (!outcome.fault || watch.verdict !== 'retry' || options.signal.aborted) return outcome;
  }
}

async function streamOnce(
  connection: Connection,
  params: Params,
  options: StreamOptions,
  watch: SilenceWatch,
): Promise<Outcome<BetaMessage>> {
  let soFar: BetaMessage | undefined;
  let unfinished: number | undefined;
  let requestId: string | undefined;
  let unreadable: string | undefined;
  /** Each call's input as it was streamed. The SDK would complete a cut one without a word. */
  const inputs = new Map<number, string>();
  const outcome = await callApi(connection, [params], async (client) => {
    const stream = client.beta.messages
      .stream(params, {
        signal: AbortSignal.any([options.signal, watch.signal]),
        streamIdleTimeout: null,
        middleware: [async (request, next) => mendStream(await next(request), () => watch.heard())],
      })
      .on('streamEvent', (event, snapshot) => {
        watch.progressed();
        soFar = snapshot;
        if (event.type === 'message_start' || event.type === 'message_delta') fillIn(snapshot, params);
        if (event.type === 'content_block_start') unfinished = event.index;
        if (event.type === 'content_block_stop') unfinished = undefined;
        if (event.type === 'content_block_delta' && event.delta.type === 'input_json_delta')
          inputs.set(event.index, (inputs.get(event.index) ?? '') + event.delta.partial_json);
        options.onEvent(event, snapshot);
      });
    try {
      const message = await stream.finalMessage();
      unreadable = flawOf(message, [...inputs.values()]);
      return message;
    } catch (error) {
      unreadable = whyUnreadable(error);
      throw error;
    } finally {
      requestId = stream.request_id ?? undefined;
    }
  });
  if (!outcome.fault && unreadable === undefined)
    return { value: withUsage(runningCalls(outcome.value), params), requestId };

  if (soFar) {
    // Reading the input of a half-streamed call makes the SDK parse it, which can throw.
    const halfBlock = soFar.content[unfinished ?? -1];
    if (halfBlock && isCall(halfBlock)) Object.defineProperty(halfBlock, 'input', { value: {} });
    options.onBroken({ ...soFar, content: soFar.content.filter(isSound), stop_reason: null });
  }
  const gaveUp = typeof watch.verdict === 'object' && !options.signal.aborted ? watch.verdict : undefined;
  const fault = gaveUp ?? (unreadable === undefined ? outcome.fault : undefined) ?? cannotRead(connection, unreadable);
  if (!requestId || fault.kind === 'aborted' || fault.text.includes(requestId)) return { fault };
  return { fault: { ...fault, text: `${fault.text.replace(/\.$/, '')} (request ${requestId}).` } };
}

function flawOf({ content, stop_reason }: BetaMessage, inputs: string[]): string | undefined {
  const claimsWhole = stop_reason === 'tool_use' || stop_reason === 'end_turn';
  if (claimsWhole && inputs.some((json) => json.trim() && parseJson(json) === undefined)) return BAD_CALL;
  return content.every(isSound) ? undefined : 'a block lacked a part that the Messages API always sends';
}

/** Some gateways end every response as `end_turn`, also one that waits for a tool. */
function runningCalls(message: BetaMessage): BetaMessage {
  const waits = message.stop_reason === 'end_turn' && message.content.some(({ type }) => type === 'tool_use');
  return waits ? { ...message, stop_reason: 'tool_use' } : message;
}

/** It is not tried again: each try would be paid for, and end alike. */
function cannotRead({ baseUrl }: Connection, why = ''): Fault {
  const text = `The answer from ${new URL(baseUrl).host} could not be read: ${why}.`;
  if (why === BAD_CALL) return { kind: 'final', text };
  const fix = 'A gateway has to pass streams on unchanged, so tell whoever runs it.';
  return { kind: 'final', text: `${text} ${fix}`, remedy: 'checkConnection' };
}
