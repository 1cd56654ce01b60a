import { DEAREST, type PriceOf } from '../models/prices';
import type { Usage } from './blocks';
import type { CacheUse, EntryOf, MissCause } from './entry';
import { estimateTokens } from './history/tokens';

/** Each `amount` is in tokens, except that of `searches`, and the minutes of `sandbox`. */
export interface Cost extends Record<
  'input' | 'cacheWrites' | 'cacheReads' | 'output' | 'searches' | 'sandbox',
  { amount: number; dollars: number }
> {
  dollars: number;
  /** Models without a known price. If there is one, the total and the tokens' dollars are only an upper bound. */
  unpriced: string[];
  /** A gateway reported no usage, so the tokens were estimated. */
  estimated: boolean;
  /** The requests that missed the prompt cache, and the tokens that they paid for again. */
  cacheMisses: { cause: MissCause; requests: number; tokens: number }[];
}

export type Billed = Pick<EntryOf<'response'>, 'model' | 'usage' | 'content' | 'stopReason' | 'cache' | 'sandbox'>;
type Sampling = Pick<
  Usage,
  'input_tokens' | 'output_tokens' | 'cache_creation' | 'cache_creation_input_tokens' | 'cache_read_input_tokens'
>;

const DOLLARS_PER_SEARCH = 0.01;
const DOLLARS_PER_SANDBOX_MINUTE = 0.05 / 60;

export function noCost(): Cost {
  const line = () => ({ amount: 0, dollars: 0 });
  return {
    input: line(),
    cacheWrites: line(),
    cacheReads: line(),
    output: line(),
    searches: line(),
    sandbox: line(),
    dollars: 0,
    unpriced: [],
    estimated: false,
    cacheMisses: [],
  };
}

/** Adds what one response was billed. `tokenRate` is 0.5 in a batch. */
export function addCost(cost: Cost, response: Billed, priceOf: PriceOf, tokenRate = 1): Cost {
  const { input: i, cacheWrites: w, cacheReads: r, output: o, searches: s } = cost;
  const sum = {
    ...cost,
    input: { ...i },
    cacheWrites: { ...w },
    cacheReads: { ...r },
    output: { ...o },
    searches: { ...s },
    sandbox: { ...cost.sandbox },
    estimated: cost.estimated || response.usage.estimated === true,
    cacheMisses: withMiss(cost.cacheMisses, response.cache?.miss),
  };
  const add = (line: Cost['input'], amount: number, dollars: number) => {
    line.amount += amount;
    line.dollars += dollars;
    sum.dollars += dollars;
  };
  const usage = billedUsage(response);
  // Compaction and advisor tokens appear only among the iterations.
  for (const sampling of usage.iterations?.length ? usage.iterations : [usage]) {
    const model = ('model' in sampling ? sampling.model : undefined) ?? response.model;
    const price = priceOf(model);
    if (!price && !sum.unpriced.includes(model)) sum.unpriced = [...sum.unpriced, model];
    const { input, output, cacheRead = input / 10, cacheWrite = input * 1.25, long } = price ?? DEAREST;
    const rate = (tokenRate * (long && promptTokens(sampling) > long.above ? long.factor : 1)) / 1e6;
    const [writes, reads] = [sampling.cache_creation_input_tokens ?? 0, sampling.cache_read_input_tokens ?? 0];
    const hourly = sampling.cache_creation?.ephemeral_1h_input_tokens ?? 0;
    add(sum.input, sampling.input_tokens, sampling.input_tokens * input * rate);
    add(sum.cacheWrites, writes, ((writes - hourly) * cacheWrite + hourly * input * 2) * rate);
    add(sum.cacheReads, reads, reads * cacheRead * rate);
    add(sum.output, sampling.output_tokens, sampling.output_tokens * output * rate);
  }
  const searches = usage.server_tool_use?.web_search_requests ?? 0;
  add(sum.searches, searches, searches * DOLLARS_PER_SEARCH);
  const minutes = (response.sandbox?.ms ?? 0) / 60_000;
  add(sum.sandbox, minutes, minutes * DOLLARS_PER_SANDBOX_MINUTE);
  return sum;
}

function withMiss(misses: Cost['cacheMisses'], miss: CacheUse['miss']): Cost['cacheMisses'] {
  if (!miss) return misses;
  const { requests = 0, tokens = 0 } = misses.find(({ cause }) => cause === miss.cause) ?? {};
  const others = misses.filter(({ cause }) => cause !== miss.cause);
  return [...others, { cause: miss.cause, requests: requests + 1, tokens: tokens + miss.tokens }];
}

export function promptTokens(usage: Sampling): number {
  return usage.input_tokens + (usage.cache_creation_input_tokens ?? 0) + (usage.cache_read_input_tokens ?? 0);
}

/** A stream's totals come last, so for one that was cut short they are taken from what had arrived. */
function billedUsage({ usage, content, stopReason }: Billed): Usage {
  if (stopReason !== null) return usage;
  const written = content.filter((block) => !('tool_use_id' in block));
  const found = content.filter((block) => block.type === 'web_search_tool_result' && Array.isArray(block.content));
  return {
    ...usage,
    output_tokens: Math.max(usage.output_tokens, estimateTokens(written)),
    server_tool_use: { web_search_requests: found.length, web_fetch_requests: 0 },
  };
}

/**
 * The size of the context after a response. With server tools, its input tokens add up every iteration's prompt,
 * which can be many times that size. Undefined for a script's round, which samples nothing.
 */
export function contextAfter(
  { usage, content }: Pick<Billed, 'usage' | 'content'>,
  promptAtStart: number,
): number | undefined {
  const last = usage.iterations?.findLast((iteration) => iteration.type === 'message');
  if (last) return promptTokens(last) + last.output_tokens;
  const billed = promptTokens(usage) + usage.output_tokens;
  if (billed === 0) return undefined;
  const looped = promptAtStart > 0 && promptTokens(usage) > promptAtStart;
  return looped ? Math.min(billed, promptAtStart + estimateTokens(content)) : billed;
}
