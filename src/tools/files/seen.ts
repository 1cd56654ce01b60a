/** How much of this version of a file the model has read from the top. `HASH:LINES` stands for a beginning. */
export function linesSeen(seen: string | undefined, hash: string): number {
  if (seen === hash) return Infinity;
  return seen?.startsWith(`${hash}:`) ? Number(seen.slice(hash.length + 1)) : 0;
}

/** What to record after a read of some whole lines, so that pages add up. Undefined if it adds nothing. */
export function seenAfter(
  seen: string | undefined,
  hash: string,
  read: { start: number; last: number; total: number },
) {
  const lines = linesSeen(seen, hash);
  if (read.start > lines + 1) return undefined;
  if (read.last === read.total) return hash;
  return read.last > lines ? `${hash}:${read.last}` : undefined;
}
