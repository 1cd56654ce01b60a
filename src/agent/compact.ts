import type { Fault, Outcome } from '../api/types';
import { answeredId, isCall, proseOf, type Params } from '../log/blocks';
import type { CacheUse } from '../log/entry';
import { compactionEntry, flatten, SUMMARY_REQUEST, unanswered, withoutBulk } from '../log/history/compaction';
import type { Slot } from '../log/history/slot';
import { usualMaxTokens } from '../models/reasoning';
import { isCold, watchCache } from './cache';
import { hostOf } from '../policy/hosts/hosts';
import { buildParams, responseEntry } from './request';
import type { Ending, Run } from './run';
import { chooseSetup } from './prompt/setup';

/** A change of `tool_choice` misses the cache, so it is kept for a model that has called a tool all the same. */
const NO_TOOLS = { tool_choice: { type: 'none' } } as const;
/** Compaction needs room for its own answer, and a round of tool results can be large. */
const FULL_SHARE = 0.8;
const fullBytes = (run: Run) => 0.75 * hostOf(run.policy().cloud).requestBytes;

export const blamesMessage = ({ rejection }: Fault): boolean => rejection?.type === 'history' && rejection.inMessage;

/** Compact Chat: a run that does nothing else. */
export async function compactOnRequest(run: Run): Promise<Ending> {
  chooseSetup(run);
  const fault = await compact(run);
  return fault
    ? { notice: { level: 'error', text: `The chat was not compacted, and nothing was dropped. ${fault.text}` } }
    : {};
}

export function isNearlyFull(run: Run): boolean {
  const { model } = run;
  const { history } = run.log;
  return history.contextTokens > FULL_SHARE * model.contextWindow || history.size().total > fullBytes(run);
}

/**
 * Replaces the history with a summary of it, or returns why it could not, having dropped nothing.
 * What the model has not answered stays as it is.
 */
export async function compact(run: Run): Promise<Fault | undefined> {
  const { log } = run;
  log.closeOpenCalls();
  const latest = unanswered(log.history);
  run.emit({ type: 'compacting', underWay: true });
  try {
    const outcome = await summarize(run, latest);
    if (outcome.fault) return outcome.fault;
    log.append(compactionEntry(log, outcome.value, latest));
    return undefined;
  } finally {
    run.emit({ type: 'compacting', underWay: false });
  }
}

/** An ordinary request that differs in its last message alone, so it reads the cache and works wherever a chat does. */
async function summarize(run: Run, kept: readonly Slot[]): Promise<Outcome<string>> {
  const { log, model } = run;
  const usual = buildParams(run, usualMaxTokens(model, run.policy().effort));
  // What this request would write to the cache is never read again.
  const cache_control = isCold(log) ? undefined : usual.cache_control;
  let outcome = await ask(run, {
    ...usual,
    cache_control,
    messages: [...withoutBulk(usual.messages, kept), { role: 'user', content: SUMMARY_REQUEST }],
  });
  for (const share of [2, 0.5, 0.1]) {
    // Plain text also needs no container, and holds no block that the API could object to.
    const { fault } = outcome;
    if (!fault || !(fault.rejection?.type === 'too-long' || fault.kind === 'container' || blamesMessage(fault))) break;
    const content = `<chat>\n${flatten(log.history.slots, share * model.contextWindow)}\n</chat>\n\n${SUMMARY_REQUEST}`;
    outcome = await ask(run, {
      ...usual,
      ...NO_TOOLS,
      cache_control: undefined,
      container: undefined,
      messages: [{ role: 'user', content }],
    });
  }
  return outcome;
}

async function ask(run: Run, params: Params): Promise<Outcome<string>> {
  const { api, log, model, signal } = run;
  const cacheUse = watchCache(run, params);
  const called = new AbortController();
  let cache: CacheUse | undefined;
  // A server call that got as far as a result did happen, so it is shown.
  const bill = (message: Parameters<typeof responseEntry>[0]) =>
    log.append({ ...responseEntry(message), cache, discarded: true, hidden: !message.content.some(answeredId) });
  const outcome = await api.stream(params, {
    signal: AbortSignal.any([signal, called.signal]),
    onRetry: (wait) => run.emit({ type: 'retry', wait }),
    onSilence: (silence) => run.emit({ type: 'silence', silence }),
    containerTries: 1,
    onEvent(event, soFar) {
      if (event.type === 'message_start') cache = cacheUse(soFar.usage);
      if (!params.tool_choice && event.type !== 'content_block_delta' && soFar.content.some(isCall)) called.abort();
    },
    onBroken: bill,
  });
  if (!outcome.fault) bill(outcome.value);
  if (called.signal.aborted && !signal.aborted) return ask(run, { ...params, ...NO_TOOLS, cache_control: undefined });
  if (outcome.fault) return outcome;
  const { content, stop_reason } = outcome.value;
  const summary = proseOf(content).trim();
  if (summary && stop_reason === 'end_turn') return { value: summary };
  if (stop_reason === 'max_tokens' && params.max_tokens < model.maxOutput)
    return ask(run, { ...params, max_tokens: model.maxOutput });
  if (stop_reason === 'model_context_window_exceeded')
    return { fault: { kind: 'rejected', rejection: { type: 'too-long' }, text: 'The chat is too long to summarize.' } };
  return { fault: { kind: 'final', text: 'The model did not write a whole summary.' } };
}
