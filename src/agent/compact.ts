import type { Fault, Outcome } from '../api/types';
import { proseOf, type Params } from '../log/blocks';
import { compactionEntry, flatten, SUMMARY_REQUEST, unanswered } from '../log/history/compaction';
import { estimateTokens } from '../log/history/tokens';
import { buildParams, responseEntry } from './request';
import type { TurnContext } from './run';

const SUMMARY_TOKENS = 16_000;
/** Compaction needs room for its own answer, and a round of tool results can be large. */
const FULL_SHARE = 0.8;
const FULL_BYTES = 24_000_000;

export function isTooLong(fault: Fault): boolean {
  return (
    fault.status === 413 ||
    (fault.kind === 'rejected' && /prompt is too long|exceed.* context/i.test(fault.apiMessage ?? ''))
  );
}

export function blamesHistory(fault: Fault): boolean {
  return fault.kind === 'rejected' && /^messages\.\d/.test(fault.apiMessage ?? '');
}

export function isNearlyFull({ log: { history }, model }: TurnContext): boolean {
  return history.contextTokens > FULL_SHARE * model.contextWindow || history.size().total > FULL_BYTES;
}

/**
 * Replaces the history with a summary of it, or returns why it could not, having dropped nothing. Nothing may be open.
 * `keepLatest` leaves the user's unanswered messages as they are, if they fit.
 */
export async function compact(turn: TurnContext, keepLatest = true): Promise<Fault | undefined> {
  const { log, model } = turn;
  const latest = keepLatest ? unanswered(log) : [];
  const fits = estimateTokens(latest) < model.contextWindow / 2 && JSON.stringify(latest).length < FULL_BYTES;
  turn.onCompacting(true);
  try {
    const outcome = await summarize(turn);
    if (outcome.fault) return outcome.fault;
    log.append(compactionEntry(log, outcome.value, fits ? latest : []));
    return undefined;
  } finally {
    turn.onCompacting(false);
  }
}

/** An ordinary request with the usual prefix, so it is cached and works wherever a chat does. */
async function summarize(turn: TurnContext): Promise<Outcome<string>> {
  const { log, model } = turn;
  const usual: Params = {
    ...buildParams(turn, Math.min(SUMMARY_TOKENS, model.maxOutput)),
    tool_choice: { type: 'none' },
  };
  let outcome = await ask(turn, {
    ...usual,
    messages: [...usual.messages, { role: 'user', content: SUMMARY_REQUEST }],
  });
  for (const share of [2, 0.5, 0.1]) {
    // Plain text also needs no container, and holds no block that the API could object to.
    const { fault } = outcome;
    if (!fault || !(isTooLong(fault) || fault.kind === 'container' || blamesHistory(fault))) break;
    const content = `<chat>\n${flatten(log.history.slots, share * model.contextWindow)}\n</chat>\n\n${SUMMARY_REQUEST}`;
    outcome = await ask(turn, { ...usual, container: undefined, messages: [{ role: 'user', content }] });
  }
  return outcome;
}

async function ask(turn: TurnContext, params: Params): Promise<Outcome<string>> {
  const { api, log, model, signal, onRetry } = turn;
  const bill = (message: Parameters<typeof responseEntry>[0]) =>
    log.append({ ...responseEntry(message), discarded: true, hidden: true });
  const outcome = await api.stream(params, {
    signal,
    onRetry,
    containerTries: 1,
    onEvent: () => undefined,
    onBroken: bill,
  });
  if (outcome.fault) return outcome;
  const { content, stop_reason } = outcome.value;
  bill(outcome.value);
  const summary = proseOf(content).trim();
  if (summary && stop_reason === 'end_turn') return { value: summary };
  if (stop_reason === 'max_tokens' && params.max_tokens < model.maxOutput)
    return ask(turn, { ...params, max_tokens: model.maxOutput });
  if (stop_reason === 'model_context_window_exceeded')
    return { fault: { kind: 'rejected', status: 413, text: 'The chat is too long to summarize.' } };
  return { fault: { kind: 'final', text: 'The model did not write a whole summary.' } };
}
