import { parseCsv } from './csv.js';

export function readLegs(text) {
  return parseCsv(text).map((row) => ({
    name: `${row.from} to ${row.to}`,
    km: row.km,
  }));
}
