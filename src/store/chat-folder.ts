import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import type { Entry } from '../conversation/entry';
import type { LogSink } from '../conversation/log';
import { errorText } from '../conversation/text';
import { copyBlobs, hashBytes, readBlob, writeBlob } from './blobs';
import { newMeta, parseMeta, readMeta, type ChatMeta } from './chat-meta';
import { readIfPresent, writeJsonFile } from './json-file';
import { tryLock } from './lock';
import { CHAT_FORMAT, LOG_HEADER, readLog } from './log-format';
import { readUnsent, writeUnsent } from './unsent';

export interface StoreOptions {
  /** The folder that holds one folder for each chat. */
  root: string;
  /** Asked before every write. A chat that was once kept off the disk stays off it. */
  maySave(): boolean;
  onProblem(message: string): void;
}

type Part = 'log' | 'blobs' | 'meta' | 'unsent';

const fdatasync = promisify(fs.fdatasync);

/**
 * One chat on disk. It holds the folder's lock while a turn writes. If another window has the lock or has written
 * since, or the log is damaged, this chat goes on in a copy, so that nothing is overwritten or interleaved.
 */
export class ChatFolder implements LogSink {
  meta = newMeta();
  unsent: readonly object[] = [];
  damagedLine?: number;
  #entries: Entry[] = [];
  #written = 0;
  /** How much of the file holds the entries written, and how long the file was when this window last saw it. */
  #bytes = 0;
  #size = 0;
  #writer?: { fd: number; release: () => void };
  /** Blobs that are not on disk, because they may not be or could not be. */
  readonly #heldBlobs = new Map<string, Uint8Array>();
  /** The folder that this chat is a copy of, until its blobs have been copied too. */
  #blobsIn?: string;
  /** The writes that failed. They are tried again when a turn ends and when the chat is left. */
  readonly #owed = new Map<Part, () => void>();
  /** What this window changed and has not written. The rest of the file may be another window's work. */
  #metaChanges: Partial<ChatMeta> = {};
  #holding = false;
  #private = false;
  #failing = false;

  constructor(
    private readonly options: StoreOptions,
    public id: string = randomUUID(),
  ) {}

  static async open(options: StoreOptions, id: string): Promise<ChatFolder> {
    const folder = new ChatFolder(options, id);
    const data = await readIfPresent(path.join(folder.path, 'log.jsonl'));
    const { entries, bytes, damagedLine } = readLog(data);
    folder.#entries = entries;
    folder.#written = entries.length;
    folder.#bytes = bytes;
    folder.#size = data.length;
    folder.damagedLine = damagedLine;
    folder.meta = (await readMeta(folder.path)) ?? folder.meta;
    folder.unsent = await readUnsent(folder.path);
    return folder;
  }

  get path(): string {
    return path.join(this.options.root, this.id);
  }

  get entries(): readonly Entry[] {
    return this.#entries;
  }

  /** For a stored entry that has the right outline, and still cannot be used. */
  markDamaged(entry: number): void {
    this.#entries.length = this.#written = entry;
    this.damagedLine = entry + 2;
  }

  write(entry: Entry): void {
    this.#entries.push(entry);
    if (this.#holding) return;
    this.#attempt('log', () => this.#flush());
    if (entry.type === 'end') this.close();
  }

  /** Keeps what `append` writes in memory until the next write, so that merely opening a chat changes nothing. */
  hold(append: () => void): void {
    this.#holding = true;
    append();
    this.#holding = false;
  }

  async sync(): Promise<void> {
    if (this.#writer) await fdatasync(this.#writer.fd).catch((error: unknown) => this.#report(error));
  }

  putBlob(bytes: Uint8Array): string {
    const hash = hashBytes(bytes);
    this.#heldBlobs.set(hash, bytes);
    this.#attempt('blobs', () => this.#flushBlobs());
    return hash;
  }

  async getBlob(hash: string): Promise<Uint8Array> {
    return this.#heldBlobs.get(hash) ?? readBlob(this.#blobsIn ?? this.path, hash);
  }

  updateMeta(change: Partial<ChatMeta>): void {
    this.meta = { ...this.meta, ...change };
    Object.assign(this.#metaChanges, change);
    if (!this.#holding) this.#attempt('meta', () => this.#writeMeta());
  }

  keepUnsent(attachments: readonly object[]): void {
    if (attachments.length + this.unsent.length === 0) return;
    this.unsent = attachments;
    this.#attempt('unsent', () => writeUnsent(this.path, attachments));
  }

  close(): void {
    for (const [part, write] of [...this.#owed]) this.#attempt(part, write);
    const writer = this.#writer;
    this.#writer = undefined;
    try {
      if (writer) fs.closeSync(writer.fd);
      writer?.release();
    } catch (error) {
      this.#report(error);
    }
  }

  #attempt(part: Part, write: () => void): void {
    this.#private ||= !this.options.maySave();
    if (this.#private) return;
    try {
      write();
      if (this.#owed.delete(part) && this.#owed.size === 0) this.#failing = false;
    } catch (error) {
      this.#owed.set(part, write);
      this.#report(error);
    }
  }

  #report(error: unknown): void {
    if (!this.#failing) {
      this.options.onProblem(`This chat cannot be saved (${errorText(error)}). It goes on in memory until it can be.`);
    }
    this.#failing = true;
  }

  #flushBlobs(): void {
    if (this.#blobsIn) copyBlobs(this.#blobsIn, this.path);
    this.#blobsIn = undefined;
    for (const [hash, bytes] of this.#heldBlobs) writeBlob(this.path, hash, bytes);
    this.#heldBlobs.clear();
  }

  #flush(): void {
    const { fd } = (this.#writer ??= this.#claim());
    this.#flushBlobs();
    // Half a line, from a crash or a full disk, is no entry and must not run into the next one.
    if (this.#size !== this.#bytes) fs.ftruncateSync(fd, this.#bytes);
    this.#size = this.#bytes;
    const lines = this.#entries.slice(this.#written).map((entry) => `${JSON.stringify(entry)}\n`);
    const data = Buffer.from((this.#bytes === 0 ? LOG_HEADER : '') + lines.join(''));
    for (let done; (done = this.#size - this.#bytes) < data.length;)
      this.#size += fs.writeSync(fd, data, done, undefined, this.#size);
    this.#bytes = this.#size;
    this.#written = this.#entries.length;
  }

  #claim(): { fd: number; release: () => void } {
    fs.mkdirSync(this.path, { recursive: true, mode: 0o700 });
    const file = path.join(this.path, 'log.jsonl');
    const release = this.damagedLine === undefined ? tryLock(this.path) : undefined;
    try {
      if (release && (fs.statSync(file, { throwIfNoEntry: false })?.size ?? 0) === this.#size) {
        return { fd: fs.openSync(file, fs.constants.O_WRONLY | fs.constants.O_CREAT, 0o600), release };
      }
    } catch (error) {
      release?.();
      throw error;
    }
    release?.();
    this.meta = { ...this.meta, copiedFrom: [...this.meta.copiedFrom, { id: this.id, entries: this.#written }] };
    this.#blobsIn ??= this.path;
    this.id = randomUUID();
    this.damagedLine = undefined;
    this.#written = this.#bytes = this.#size = 0;
    this.updateMeta({});
    return this.#claim();
  }

  #writeMeta(): void {
    const file = path.join(this.path, 'meta.json');
    const data = fs.existsSync(file) ? fs.readFileSync(file) : undefined;
    const stored = data?.length ? parseMeta(data) : this.meta;
    if (!stored) fs.renameSync(file, `${file}.damaged-${Date.now()}`);
    writeJsonFile(file, { format: CHAT_FORMAT, ...(stored ?? this.meta), ...this.#metaChanges });
    this.#metaChanges = {};
  }
}
