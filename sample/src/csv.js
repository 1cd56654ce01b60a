/** Turns comma-separated lines into objects, keyed by the first line. */
export function parseCsv(text) {
  const [header, ...rows] = text
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(','));
  return rows.map((cells) => Object.fromEntries(header.map((name, column) => [name, cells[column]])));
}
