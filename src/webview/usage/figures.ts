import type { Cost } from '../../protocol';

const grouped = (amount: number, digits: number) =>
  amount.toLocaleString('en-US', { minimumFractionDigits: digits, maximumFractionDigits: digits });

export const count = (amount: number) => grouped(amount, 0);

/** Only nothing at all reads as zero. */
export function dollars(amount: number, digits = amount < 0.01 ? 3 : 2): string {
  if (amount === 0) return '$0';
  const least = 10 ** -digits;
  return amount < least ? `<$${grouped(least, digits)}` : `$${grouped(amount, digits)}`;
}

export function total(cost: Cost): string {
  if (cost.unpriced.length > 0) return 'Cost unknown';
  return cost.estimated ? `About ${dollars(cost.dollars)}` : dollars(cost.dollars);
}

export function share(tokens: number, window: number): string {
  const percent = (100 * tokens) / window;
  return percent > 0 && percent < 1 ? '<1%' : `${Math.floor(percent)}%`;
}
