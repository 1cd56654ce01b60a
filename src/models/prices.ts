import { identify, unaliased, type ModelAliases } from './profile';

/** Dollars per million tokens. */
export interface Price {
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
  /** Above this many tokens in a prompt, every rate is multiplied. */
  long?: { above: number; factor: number };
}
export type PriceOf = (model: string) => Price | undefined;

/** The highest list price. A model without a price counts at this, so that the spending limit still bounds it. */
export const DEAREST: Price = { input: 10, output: 50, cacheRead: 1 };

/** Anthropic's list prices in dollars per million tokens, as of December 2026. The API does not report them. */
const LISTED: Partial<Record<string, Price>> = {
  'fable-5-2': { input: 8, output: 40, cacheRead: 0.2 },
  'mythos-5-2': { input: 8, output: 40, cacheRead: 0.2 },
  'fable-5-1': { input: 10, output: 50, cacheRead: 0.25 },
  'fable-5': DEAREST,
  'opus-5-6': { input: 4, output: 20, cacheRead: 0.2 },
  'opus-5-5': { input: 4, output: 20, cacheRead: 0.2 },
  'opus-5': { input: 5, output: 25, cacheRead: 0.5 },
  'opus-4-8': { input: 5, output: 25, cacheRead: 0.5 },
  'opus-4-7': { input: 5, output: 25, cacheRead: 0.5 },
  'opus-4-6': { input: 5, output: 25, cacheRead: 0.5 },
  'opus-4-5': { input: 5, output: 25, cacheRead: 0.5 },
  'sonnet-5-6': { input: 2, output: 10, cacheRead: 0.1 },
  'sonnet-5-5': { input: 2, output: 10, cacheRead: 0.1 },
  'sonnet-5': { input: 2, output: 10, cacheRead: 0.2 },
  'sonnet-4-6': { input: 3, output: 15, cacheRead: 0.3 },
  'haiku-5-5': { input: 0.1, output: 0.5, cacheRead: 0.01, long: { above: 100_000, factor: 5 } },
  'haiku-4-5': { input: 1, output: 5, cacheRead: 0.1 },
};

export function priceOf(
  { prices, modelAliases }: { prices: Record<string, Price>; modelAliases: ModelAliases },
  model: string,
): Price | undefined {
  const key = identify(unaliased(model, modelAliases))?.key;
  const entries = Object.entries(prices);
  const own =
    entries.find(([id]) => id === model) ??
    entries.find(([id]) => key !== undefined && identify(unaliased(id, modelAliases))?.key === key);
  return own?.[1] ?? LISTED[key ?? ''];
}
