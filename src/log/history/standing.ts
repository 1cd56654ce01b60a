import { isBefore, type Entry, type Position } from '../entry';

/** What of the log has not been rolled back, rewound or discarded, by index. Compaction removes nothing from this. */
export function standingEntries(entries: readonly Entry[]): Map<number, Entry> {
  const standing: [number, Entry][] = [];
  let cut: Position = { entry: Infinity, block: 0 };
  for (const [index, entry] of [...entries.entries()].reverse()) {
    const stands = (block: number) => isBefore({ entry: index, block }, cut);
    if (entry.type === 'rewind' && entry.to <= cut.entry) cut = { entry: entry.to, block: 0 };
    else if (entry.type === 'rollback' && isBefore(entry.from, cut)) cut = entry.from;
    else if (!stands(0)) continue;
    else if (entry.type !== 'response') standing.push([index, entry]);
    else if (!entry.discarded)
      standing.push([index, { ...entry, content: entry.content.filter((_, at) => stands(at)) }]);
  }
  return new Map(standing.reverse());
}
