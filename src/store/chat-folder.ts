import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { errorText } from '../base/errors';
import { sha256 } from '../base/hash';
import { readIfPresent, writeJsonFile } from '../base/json-file';
import { JsonLinesWriter } from '../base/json-lines';
import type { Entry } from '../log/entry';
import type { LogSink } from '../log/log';
import { copyBlobs, readBlob, writeBlob } from './blobs';
import { newMeta, parseMeta, readMeta, type ChatMeta } from './chat-meta';
import { tryLock } from './lock';
import { CHAT_FORMAT, LOG_FILE, readLog } from './log-format';
import { readUnsent, writeUnsent } from './unsent';

export interface StoreOptions {
  /** The folder that holds one folder for each chat. */
  root: string;
  /** Asked before every write. A chat that was once kept off the disk stays off it. */
  maySave(): boolean;
  onProblem(message: string): void;
}

type Part = 'log' | 'blobs' | 'meta' | 'unsent';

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
  #log: JsonLinesWriter;
  /** Set while this window holds the lock. */
  #release?: () => void;
  /** Blobs that are not on disk, because they may not be or could not be. */
  readonly #heldBlobs = new Map<string, Uint8Array>();
  /** The folder that this chat is a copy of, until its blobs have been copied too. */
  #blobsIn?: string;
  /** The writes that failed. They are tried again when a turn ends and when the chat is left. */
  readonly #owed = new Map<Part, () => void>();
  /** What this window changed and has not written. The rest of the file may be another window's work. */
  #metaChanges: Partial<ChatMeta> = {};
  #copyNotice?: string;
  #holding = false;
  #private = false;
  #failing = false;

  constructor(
    private readonly options: StoreOptions,
    public id: string = randomUUID(),
  ) {
    this.#log = new JsonLinesWriter(path.join(this.path, LOG_FILE));
  }

  static async open(options: StoreOptions, id: string): Promise<ChatFolder> {
    const folder = new ChatFolder(options, id);
    const data = await readIfPresent(folder.#log.file);
    const { entries, bytes, damagedLine } = readLog(data);
    folder.#entries = entries;
    folder.#written = entries.length;
    folder.#log = new JsonLinesWriter(folder.#log.file, { whole: bytes, size: data.length });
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
    this.#entries.length = entry;
    this.#written = entry;
    this.damagedLine = entry + 2;
  }

  write(entry: Entry): void {
    this.#entries.push(entry);
    if (this.#holding) return;
    this.#attempt('log', () => this.#flush());
    if (entry.type === 'end') this.close();
  }

  /** Why this chat has just become a copy. It is said once. */
  takeCopyNotice(): string | undefined {
    const notice = this.#copyNotice;
    this.#copyNotice = undefined;
    return notice;
  }

  /** Keeps what `append` writes in memory until the next write, so that merely opening a chat changes nothing. */
  hold(append: () => void): void {
    this.#holding = true;
    append();
    this.#holding = false;
  }

  async sync(): Promise<void> {
    await this.#log.sync().catch((error: unknown) => this.#report(error));
  }

  putBlob(bytes: Uint8Array): string {
    const hash = sha256(bytes);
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
    const release = this.#release;
    this.#release = undefined;
    try {
      this.#log.close();
      release?.();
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
    this.#release ??= this.#claim();
    this.#flushBlobs();
    const header = this.#log.whole === 0 ? [{ format: CHAT_FORMAT }] : [];
    const lines = this.#entries.slice(this.#written).map((entry) => (entry.type === 'unknown' ? entry.stored : entry));
    this.#log.append([...header, ...lines]);
    this.#written = this.#entries.length;
  }

  /** Takes the lock, and returns its release. */
  #claim(): () => void {
    fs.mkdirSync(this.path, { recursive: true, mode: 0o700 });
    const release = this.damagedLine === undefined ? tryLock(this.path) : undefined;
    try {
      if (release && (fs.statSync(this.#log.file, { throwIfNoEntry: false })?.size ?? 0) === this.#log.size)
        return release;
    } catch (error) {
      release?.();
      throw error;
    }
    release?.();
    let cause = release ? 'Another window has added to this chat' : 'Another window is working in this chat';
    if (this.damagedLine !== undefined) cause = "This chat's file is damaged";
    this.#copyNotice = `${cause}, so it goes on here as a copy. Both are in the history.`;
    this.#becomeCopy();
    return this.#claim();
  }

  #becomeCopy(): void {
    this.meta = { ...this.meta, copiedFrom: [...this.meta.copiedFrom, { id: this.id, entries: this.#written }] };
    this.#blobsIn ??= this.path;
    this.id = randomUUID();
    this.damagedLine = undefined;
    this.#written = 0;
    this.#log = new JsonLinesWriter(path.join(this.path, LOG_FILE));
    this.updateMeta({});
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
