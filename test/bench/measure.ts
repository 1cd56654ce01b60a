/** One figure. It passes when `value` is at most `target`. */
export interface Row {
  measure: string;
  value: number;
  target: number;
}

/** The default export of a NAME.bench.ts file, or of NAME.host.bench.ts to run in the extension host. */
export type Benchmark = () => Promise<Row[]>;

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2;
}

/** Median milliseconds of each job. They take turns, so that a busy moment hits all alike; the first round warms up. */
export async function interleaved<Name extends string>(jobs: Record<Name, () => unknown>, rounds = 9) {
  const runs = (Object.keys(jobs) as Name[]).map((name) => ({ name, times: [] as number[] }));
  for (let round = 0; round <= rounds; round++) {
    for (const { name, times } of round % 2 ? runs.toReversed() : runs) {
      const began = performance.now();
      await jobs[name]();
      if (round > 0) times.push(performance.now() - began);
    }
  }
  return Object.fromEntries(runs.map(({ name, times }) => [name, median(times)])) as Record<Name, number>;
}

export function ratio(measure: string, ms: number, baselineMs: number, target: number): Row {
  return { measure: `${measure} (${ms.toFixed(0)} / ${baselineMs.toFixed(0)} ms)`, value: ms / baselineMs, target };
}
