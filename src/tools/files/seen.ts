/** How much of this version of a file the model has read from the top. `HASH:LINES` stands for a beginning. */
export function linesSeen(seen: string | undefined, hash: string): number {
  if (seen === hash) return Infinity;
  return seen?.startsWith(`${hash}:`) ? Number(seen.slice(hash.length + 1)) : 0;
}

/** The version of a file that the model has seen, whether whole or in part. */
export const versionSeen = (seen: string): string => seen.replace(/:\d+$/, '');

/** What to record after a read of some whole lines, so that pages add up. */
export function seenAfter(
  seen: string | undefined,
  hash: string,
  read: { start: number; last: number; total: number },
) {
  const lines = linesSeen(seen, hash);
  const upTo = read.start > lines + 1 ? lines : Math.max(lines, read.last);
  return upTo >= read.total ? hash : `${hash}:${upTo}`;
}
