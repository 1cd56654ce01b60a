import { Readable } from 'node:stream';
import { CsvError, parse, type Options } from 'csv-parse';
import { parse as parseAtOnce } from 'csv-parse/sync';
import { count } from '../../base/text';
import type { Layout } from '../../store/batch-format';
import { LIMITS } from '../limits';
import { yieldToEventLoop } from '../pace';
import { isFilled, rowNumber, tooManyRows, type Grid } from './grid';
import { filled, findHeader, HEAD_RECORDS, median, span, splitAtHeader } from './header';

export const SEPARATORS: Record<string, string> = { ',': 'commas', ';': 'semicolons', '\t': 'tabs', '|': 'bars' };
const OPTIONS: Options = { relax_column_count: true, record_delimiter: ['\r\n', '\n', '\r'] };
/** How much of the file tells its separator. */
const HEAD_CHARS = 500_000;
const CHUNK_BYTES = 65_536;

/** `wanted` are the prompt's placeholders. They tell the header from a title, and the separator from punctuation. */
export async function readCsv(whole: string, name: string, wanted: string[], layout: Layout): Promise<Grid> {
  // Excel's hint at the separator is not carried over, since Excel ignores the byte order mark of a file that has it.
  const [hint = '', hinted] = /^"?sep=(.)"?[,;\t]*(?:\r\n?|\n)/i.exec(whole) ?? [];
  const text = whole.slice(hint.length);
  const head = text.slice(0, HEAD_CHARS);
  const separator = layout.separator ?? hinted ?? findSeparator(head, name, wanted);
  const all = await parseRecords(text, name, separator);
  const lineBreak = /\r\n?|\n/.exec(head.replace(/"[^"]*"/g, ''))?.[0] ?? '\n';
  return { format: 'csv', separator, lineBreak, ...splitAtHeader(all, layout.header ?? findHeader(all, wanted).index) };
}

/** Refuses a row that has more values than the header, since they may have shifted. Those that are left out may. */
export function checkWidths(grid: Grid, name: string, leftOut: ReadonlySet<number>): void {
  if (grid.format !== 'csv') return;
  const { columns, records, separator } = grid;
  const used = records.filter((record) => record.some(isFilled));
  // Where the last column may be empty, one separator too many shifts a row without adding a value at its end.
  const usual = Math.max(columns.length, median(used.map(({ length }) => length)));
  const endsOptional = used.some((record) => !isFilled(record[columns.length - 1]));
  const wide = records.findIndex(
    (record, index) =>
      record.length > columns.length &&
      !leftOut.has(index) &&
      (span(record) > columns.length || (endsOptional && record.length > usual && span(record) === columns.length)),
  );
  if (wide >= 0) {
    throw new Error(
      `Row ${rowNumber(grid, wide)} of ${name} has ${count(records[wide]?.length ?? 0, 'value')}, but its header has ${columns.length}. ` +
        `Put quotes around a value that holds ${SEPARATORS[separator] ?? 'the separator'}, or name every column.`,
    );
  }
}

function findSeparator(head: string, name: string, wanted: string[]): string {
  const usual = /\.(tsv|tab)$/i.test(name) ? '\t' : ',';
  const readings = [...new Set([usual, ...Object.keys(SEPARATORS)])].map((delimiter) => {
    const lenient = { relax_quotes: true, skip_records_with_error: true, ltrim: true };
    const records = parseAtOnce(head, { ...OPTIONS, ...lenient, delimiter, to: HEAD_RECORDS });
    const { index, named } = findHeader(records, wanted);
    const width = records[index]?.length ?? 0;
    const rows = records.slice(index + 1).filter(filled);
    const fit = rows.filter((row) => row.length === width).length / (rows.length || 1);
    return { delimiter, named, width, fit };
  });
  type Reading = (typeof readings)[number];
  const order = (a: Reading, b: Reading) =>
    b.named - a.named || Number(b.width > 1) - Number(a.width > 1) || b.fit - a.fit || b.width - a.width;
  const [best, next] = readings.sort(order);
  if (best && next && best.width > 1 && wanted.length > 0 && order(best, next) === 0) {
    const either = [best, next].map(({ delimiter }) => SEPARATORS[delimiter]).join(' or by ');
    throw new Error(
      `The columns of ${name} could be separated by ${either}. Put quotes around the values that hold one of them.`,
    );
  }
  return best?.delimiter ?? usual;
}

async function parseRecords(text: string, name: string, delimiter: string): Promise<string[][]> {
  const bytes = Buffer.from(text);
  const chunks = function* () {
    for (let at = 0; at < bytes.length; at += CHUNK_BYTES) yield bytes.subarray(at, at + CHUNK_BYTES);
  };
  // A quote inside a value is either a quoted value after a space, or a plain character as in 5" disk.
  const readings: Options[] = hasPlainQuotes(text, delimiter)
    ? [{ quote: false }]
    : [{}, { trim: true }, { relax_quotes: true }];
  for (;;) {
    const records: string[][] = [];
    const reading = readings.shift();
    const parser = parse({ ...OPTIONS, ...reading, delimiter, raw: true });
    try {
      for await (const { record, raw } of Readable.from(chunks()).pipe(parser) as AsyncIterable<{
        record: string[];
        raw: string;
      }>) {
        // Forgiving a stray quote must not let it swallow the rows below it.
        if (reading?.relax_quotes && record.some((cell) => /^".*[\r\n]/.test(cell)))
          throw openQuote(records.length + 1, name);
        const untrimmed = reading?.trim && !raw.includes('"') ? raw.replace(/[\r\n]/g, '').split(delimiter) : record;
        if (records.push(untrimmed) > LIMITS.rows + HEAD_RECORDS) throw tooManyRows(name);
        await yieldToEventLoop();
      }
      return records;
    } catch (cause) {
      if (!(cause instanceof CsvError)) throw cause;
      if (cause.code === 'INVALID_OPENING_QUOTE' && readings.length > 0) continue;
      throw openQuote(parser.info.records + 1, name);
    }
  }
}

function openQuote(row: number, name: string): Error {
  return new Error(
    `Row ${row} of ${name} opens a quote that does not close at the end of the value. Close it, and double any quote inside.`,
  );
}

/** Many programs write tab-separated files without any quoting, so a value there may begin with a quote of its own. */
function hasPlainQuotes(text: string, delimiter: string): boolean {
  if (delimiter !== '\t' || !text.includes('"')) return false;
  const rows = text
    .split(/\r\n?|\n/)
    .filter(Boolean)
    .map((line) => line.split('\t'));
  const even = rows.every(({ length }) => length > 1 && length === rows[0]?.length);
  return even && rows.some((row) => row.some((cell) => cell.startsWith('"') && !/^"([^"]|"")*"$/.test(cell)));
}
