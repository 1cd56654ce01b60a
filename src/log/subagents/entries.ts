import type { Entry } from '../entry';

export const DELEGATE = 'delegate';

/** A chat's entries, with those of its subagents unwrapped in their places. */
export function withSubagents(entries: readonly Entry[]): Entry[] {
  return entries.map((entry) => (entry.type === 'subagent' ? entry.entry : entry));
}
