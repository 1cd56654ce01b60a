import type { BetaMessage } from '@anthropic-ai/sdk/resources/beta/messages/messages';
import type { Outcome } from '../api/types';
import type { Params } from '../log/blocks';
import { contextAfter, promptTokens } from '../log/cost';
import type { CacheUse, EntryOf } from '../log/entry';
import { discards, nextStep, type Step } from '../log/next-step';
import { reasoning } from '../models/reasoning';
import { cachedMessages, cachedSystem, watchCache } from './cache';
import type { Run } from './run';
import { sandboxTime } from './sandbox-time';

const CONTAINER_IDLE_MS = 5 * 60_000;

export function buildParams(run: Run, maxTokens: number): Params {
  const { history } = run.log;
  const { setup, container } = history;
  if (!setup) throw new Error('A request needs a setup before it.');
  return {
    model: setup.model,
    max_tokens: maxTokens,
    system: cachedSystem(run, setup.system),
    tools: setup.tools,
    ...cachedMessages(run),
    ...reasoning(run.model, run.policy().effort, maxTokens),
    ...(container !== undefined && { container }),
  };
}

export function responseEntry(message: BetaMessage): EntryOf<'response'> {
  const { model, content, stop_reason: stopReason, usage, container } = message;
  return { type: 'response', model, content, stopReason, usage, container: container?.id };
}

/** Sends the history, stores the response, and says what it calls for. */
export async function request(run: Run, maxTokens: number): Promise<Outcome<Step>> {
  const { log } = run;
  const params = buildParams(run, maxTokens);
  let durations: number[] = [];
  let lastStop = 0;
  let promptAtStart = 0;
  let cache: CacheUse | undefined;
  const cacheUse = watchCache(run, params);
  const sentAt = Date.now();
  const store = (message: BetaMessage, discarded: boolean) => {
    const entry: EntryOf<'response'> = {
      ...responseEntry(message),
      cache,
      sandbox: sandboxTime(log, params, message, sentAt),
      durations: Array.from(durations, (ms: number | undefined) => ms ?? 0),
      ...(discarded ? { discarded } : { contextTokens: contextAfter(message, promptAtStart) }),
    };
    log.append(entry);
    return entry;
  };
  const outcome = await run.api.stream(params, {
    signal: run.signal,
    onRetry: (wait) => run.emit({ type: 'retry', wait }),
    onSilence: (silence) => run.emit({ type: 'silence', silence }),
    // A container that answered a moment ago is hardly gone, and dropping it loses its files.
    containerTries: Date.now() - log.answeredAt < CONTAINER_IDLE_MS ? 4 : 1,
    onBroken: (soFar) => store(soFar, true),
    onEvent(event, soFar) {
      if (event.type === 'message_start') {
        [durations, lastStop, promptAtStart] = [[], Date.now(), promptTokens(soFar.usage)];
        cache = cacheUse(soFar.usage);
      }
      const ms = Date.now() - lastStop;
      if (event.type === 'content_block_stop') [durations[event.index], lastStop] = [ms, lastStop + ms];
      run.emit({ type: 'stream', event, content: soFar.content, ms });
    },
  });
  if (outcome.fault) return outcome;
  const step = nextStep(outcome.value);
  const entry = store(outcome.value, discards(step));
  await run.hooks?.afterResponse?.(entry);
  const { requestId } = outcome;
  if (step.action !== 'halt' || !requestId) return { value: step };
  return { value: { ...step, notice: { ...step.notice, text: `${step.notice.text} (request ${requestId})` } } };
}
