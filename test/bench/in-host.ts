// The extension host calls run(). The bundler puts the chosen benchmarks beside this file.
import fs from 'node:fs';
import type { Row } from './measure';

export async function run() {
  const rows: Row[] = [];
  for (const file of fs.readdirSync(import.meta.dirname).filter((name) => name.endsWith('.bench.js'))) {
    const benchmark = await import(new URL(file, import.meta.url).href);
    rows.push(...(await benchmark.default()));
  }
  fs.writeFileSync(process.env.OUTRIDER_BENCH_ROWS!, JSON.stringify(rows));
}
