import * as z from 'zod';
import { parseJson } from '../base/json-file';
import { LINE_FEED } from '../base/json-lines';
import { parseEntry, type Entry } from '../log/entry';

export const CHAT_FORMAT = 1;
export const LOG_FILE = 'log.jsonl';

const header = z.object({ format: z.number() });
const BRACE = 123;

export interface ReadLog {
  entries: Entry[];
  /** The length of the part that could be read. A crash can leave half a line after it. */
  bytes: number;
  /** The number of the first line that could not be read. */
  damagedLine?: number;
}

/** Whether the value names a format. Throws if that is a newer one. */
export function checkFormat(value: unknown): boolean {
  const format = header.safeParse(value).data?.format ?? 0;
  if (format > CHAT_FORMAT) throw new Error('A newer version of Outrider saved this chat. Update to open it.');
  return format > 0;
}

/** `firstLine` is the number of the line that the data begins with. */
export function readLog(data: Buffer, firstLine = 1): ReadLog {
  const entries: Entry[] = [];
  let bytes = 0;
  let line = firstLine;
  for (let end = data.indexOf(LINE_FEED); end !== -1; end = data.indexOf(LINE_FEED, bytes)) {
    const value = parseJson(data.toString('utf8', bytes, end));
    if (line === 1) {
      if (!checkFormat(value)) return { entries, bytes, damagedLine: line };
    } else {
      const entry = parseEntry(value);
      if (!entry) return { entries, bytes, damagedLine: line };
      entries.push(entry);
    }
    line++;
    bytes = end + 1;
  }
  // Half a line is dropped at the next write, so nothing else may pass for one.
  const isTorn = bytes === data.length || (data[bytes] === BRACE && !data.includes(0, bytes));
  return isTorn ? { entries, bytes } : { entries, bytes, damagedLine: line };
}
