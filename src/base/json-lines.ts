import fs from 'node:fs';
import { promisify } from 'node:util';

export const LINE_FEED = 10;

const fdatasync = promisify(fs.fdatasync);

/** The lines of a JSON Lines stream, each with its line feed. Only the last can lack one. */
export async function* byteLines(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Buffer> {
  let parts: Uint8Array[] = [];
  for await (const chunk of chunks) {
    let from = 0;
    for (let at = chunk.indexOf(LINE_FEED); at !== -1; at = chunk.indexOf(LINE_FEED, from)) {
      yield Buffer.concat([...parts, chunk.subarray(from, at + 1)]);
      parts = [];
      from = at + 1;
    }
    if (from < chunk.length) parts.push(chunk.subarray(from));
  }
  if (parts.length > 0) yield Buffer.concat(parts);
}

/**
 * Appends to a JSON Lines file. A crash or a full disk can leave half a line, which must not run into the next one.
 * The only writer of a file cuts it off. A `shared` file has other writers, so there it is ended with a line feed.
 */
export class JsonLinesWriter {
  /** How much of the file is whole lines, and how long the file is, as far as this writer knows. */
  whole = 0;
  size = 0;
  readonly #shared: boolean;
  #endsWithWholeLine = false;
  #fd?: number;

  constructor(
    readonly file: string,
    found: { whole: number; size: number } | 'shared' = { whole: 0, size: 0 },
  ) {
    this.#shared = found === 'shared';
    if (found !== 'shared') Object.assign(this, found);
  }

  /** Throws if the values could not all be written. */
  append(values: readonly unknown[]): void {
    // Windows cannot shorten a file through a descriptor that only appends.
    if (!this.#shared && this.size !== this.whole) fs.truncateSync(this.file, this.whole);
    this.size = this.whole;
    const start = this.#shared && !this.#endsWithWholeLine ? '\n' : '';
    const data = Buffer.from(start + values.map((value) => `${JSON.stringify(value)}\n`).join(''));
    this.#endsWithWholeLine = false;
    while (this.size - this.whole < data.length) this.size += fs.writeSync(this.#open(), data, this.size - this.whole);
    this.whole = this.size;
    this.#endsWithWholeLine = true;
  }

  readAt(offset: number, length: number): unknown {
    const line = Buffer.allocUnsafe(length);
    fs.readSync(this.#open(), line, 0, length, offset);
    return JSON.parse(line.toString());
  }

  /** Resolves once what was appended would survive a power cut. */
  async sync(): Promise<void> {
    if (this.#fd !== undefined) await fdatasync(this.#fd);
  }

  syncNow(): void {
    if (this.#fd !== undefined) fs.fdatasyncSync(this.#fd);
  }

  /** The next use opens the file again. */
  close(): void {
    const fd = this.#fd;
    this.#fd = undefined;
    if (fd !== undefined) fs.closeSync(fd);
  }

  #open(): number {
    this.#fd ??= fs.openSync(this.file, 'a+', 0o600);
    return this.#fd;
  }
}
