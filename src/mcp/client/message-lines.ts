import { MESSAGE_BYTES } from './errors';

const NEWLINE = 0x0a;
const EDGE_BYTES = 200;
/** A response has one large member, so its id stands before that or after it. */
const ID_AT_START = /^\s*\{(?:\s*"jsonrpc"\s*:\s*"2\.0"\s*,)?\s*"id"\s*:\s*(\d+)/;
const ID_AT_END = /"id"\s*:\s*(\d+)\s*(?:,\s*"jsonrpc"\s*:\s*"2\.0"\s*)?\}\s*$/;

/** Cuts a server's output into lines. Of a line that is too long it keeps only the id of the request that it answers. */
export class MessageLines {
  #pieces: Buffer[] = [];
  #bytes = 0;
  /** The start of the line, once it is too long. */
  #start?: string;

  constructor(
    private readonly onLine: (line: string) => void,
    private readonly onTooLong: (id: number | undefined) => void,
  ) {}

  write(chunk: Buffer): void {
    let from = 0;
    for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, from)) {
      this.#add(chunk.subarray(from, end));
      this.endLine();
      from = end + 1;
    }
    if (from < chunk.length) this.#add(chunk.subarray(from));
  }

  endLine(): void {
    const [text, start] = [Buffer.concat(this.#pieces).toString(), this.#start];
    this.#pieces = [];
    this.#bytes = 0;
    this.#start = undefined;
    if (start === undefined) return this.onLine(text);
    const id = (ID_AT_START.exec(start) ?? ID_AT_END.exec(text))?.[1];
    this.onTooLong(id === undefined ? undefined : Number(id));
  }

  #add(piece: Buffer): void {
    this.#pieces.push(piece);
    this.#bytes += piece.length;
    if (this.#bytes <= MESSAGE_BYTES) return;
    this.#start ??= Buffer.concat(this.#pieces, EDGE_BYTES).toString();
    this.#pieces = [Buffer.concat(this.#pieces.slice(-2)).subarray(-EDGE_BYTES)];
  }
}
