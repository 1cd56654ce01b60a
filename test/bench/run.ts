// Usage: npm run bench [-- PART-OF-A-NAME...]
import fs from 'node:fs';
import type { Row } from './measure';

const wanted = process.argv.slice(2);
const files = fs
  .readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith('.bench.ts'))
  .filter((file) => wanted.length === 0 || wanted.some((part) => file.includes(part)));
if (files.length === 0) {
  console.error(`No file in test/bench matches ${wanted.join(' or ')}.`);
  process.exit(1);
}

const inHost = files.filter((file) => file.endsWith('.host.bench.ts'));
const rows: Row[] = [];
for (const file of files.filter((each) => !inHost.includes(each)))
  rows.push(...(await (await import(`./${file}`)).default()));
if (inHost.length > 0) rows.push(...(await (await import('./start-host')).runInHost(inHost)));

const passes = ({ value, target }: Row) => value <= target;
const width = Math.max(...rows.map(({ measure }) => measure.length));
const line = (measure: string, ...cells: string[]) =>
  console.log(measure.padEnd(width), ...cells.map((cell) => cell.padStart(9)));
line('Measure', 'Value', 'At most');
for (const row of rows) line(row.measure, row.value.toFixed(2), String(row.target), passes(row) ? 'ok' : 'MISSED');
process.exit(rows.every(passes) ? 0 : 1);
