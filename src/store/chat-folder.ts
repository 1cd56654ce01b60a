import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { Emitter } from '../base/emitter';
import { errorCode, errorText } from '../base/errors';
import { sha256 } from '../base/hash';
import { readIfPresent, writeJsonFile } from '../base/json-file';
import { JsonLinesWriter } from '../base/json-lines';
import type { Entry } from '../log/entry';
import type { LogSink } from '../log/log';
import { copyBlobs, readBlob, writeBlob } from './blobs';
import { newMeta, parseMeta, readMeta, type ChatMeta } from './chat-meta';
import { lockHolder, tryLock } from './lock';
import { CHAT_FORMAT, LOG_FILE, readLog } from './log-format';
import { readUnsent, writeUnsent } from './unsent';

export interface StoreOptions {
  /** The folder that holds one folder for each chat. */
  root: string;
  /** Asked before every write. A chat that was once kept off the disk stays off it. */
  maySave(): boolean;
  onProblem(message: string): void;
}

type Part = 'log' | 'blobs' | 'meta' | 'unsent' | 'sync';

/**
 * One chat on disk. It holds the folder's lock while a turn writes. If another window has the lock or has written
 * since, or the log is damaged, this chat goes on in a copy, so that nothing is overwritten or interleaved.
 */
export class ChatFolder implements LogSink {
  meta = newMeta();
  unsent: readonly object[] = [];
  damagedLine?: number;
  /** Set while a turn of another window writes this chat, and this one only reads along. */
  otherWindow?: { host?: string };
  /** Why the disk lacks some of this chat, for as long as it does. */
  unsaved?: string;
  readonly #unsavedChanged = new Emitter();
  readonly onUnsavedChange = this.#unsavedChanged.event;
  #entries: Entry[] = [];
  #written = 0;
  #log: JsonLinesWriter;
  /** Set while this window holds the lock. */
  #release?: () => void;
  /** Blobs that are not on disk, because they may not be or could not be. */
  readonly #heldBlobs = new Map<string, Uint8Array>();
  /** The folder that this chat is a copy of, until its blobs have been copied too. */
  #blobsIn?: string;
  /** The writes that failed. `retry` tries them again: doing so at each write would cost ever more. */
  readonly #owed = new Map<Part, () => void>();
  /** What this window changed and has not written. The rest of the file may be another window's work. */
  #metaChanges: Partial<ChatMeta> = {};
  #copyNotice?: string;
  #holding = false;
  #private = false;

  constructor(
    private readonly options: StoreOptions,
    public id: string = randomUUID(),
  ) {
    this.#log = new JsonLinesWriter(path.join(this.path, LOG_FILE));
  }

  static async open(options: StoreOptions, id: string): Promise<ChatFolder> {
    const folder = new ChatFolder(options, id);
    const holder = lockHolder(folder.path);
    const data = await readIfPresent(folder.#log.file);
    // A turn may end, or begin, while the file is read.
    folder.otherWindow = holder ?? lockHolder(folder.path);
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

  /** Hands over what the other window has added, and says if it has since let go of the chat. */
  async catchUp(load: (entries: Entry[]) => void): Promise<'ended' | undefined> {
    if (!this.otherWindow) return undefined;
    const holder = lockHolder(this.path);
    const { file, whole } = this.#log;
    const known = this.#entries.length;
    const data = fs.existsSync(file) ? await buffer(fs.createReadStream(file, { start: whole })) : Buffer.alloc(0);
    const meta = await readMeta(this.path);
    // This window may have begun to write meanwhile.
    if (this.#entries.length !== known) return undefined;
    const { entries, bytes, damagedLine } = readLog(data, whole === 0 ? 1 : known + 2);
    this.#entries = this.#entries.concat(entries);
    this.#written = this.#entries.length;
    this.#log = new JsonLinesWriter(file, { whole: whole + bytes, size: whole + data.length });
    this.damagedLine ??= damagedLine;
    this.meta = { ...(meta ?? this.meta), draft: this.meta.draft };
    load(entries);
    this.otherWindow = holder ?? lockHolder(this.path);
    return this.otherWindow ? undefined : 'ended';
  }

  write(entry: Entry): void {
    this.otherWindow = undefined;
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
    this.retry();
    await this.#log.sync().catch((error: unknown) => this.#owe('sync', () => this.#log.syncNow(), error));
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

  retry(): void {
    for (const [part, write] of [...this.#owed]) {
      this.#owed.delete(part);
      this.#attempt(part, write);
    }
    if (this.#owed.size > 0 || this.unsaved === undefined) return;
    this.unsaved = undefined;
    this.#unsavedChanged.fire();
  }

  close(): void {
    this.retry();
    const release = this.#release;
    this.#release = undefined;
    try {
      this.#log.close();
      release?.();
    } catch (error) {
      this.options.onProblem(`This chat's file could not be closed: ${errorText(error)}`);
    }
  }

  #attempt(part: Part, write: () => void): void {
    this.#private ||= !this.options.maySave();
    if (this.#private) return;
    if (this.#owed.has(part)) return void this.#owed.set(part, write);
    try {
      write();
    } catch (error) {
      this.#owe(part, write, error);
    }
  }

  #owe(part: Part, write: () => void, error: unknown): void {
    this.#owed.set(part, write);
    if (this.unsaved !== undefined) return;
    this.unsaved = errorCode(error) === 'ENOSPC' ? 'the disk is full' : errorText(error);
    this.options.onProblem(`This chat cannot be saved (${errorText(error)}). It goes on in memory until it can be.`);
    this.#unsavedChanged.fire();
  }

  #flushBlobs(): void {
    if (this.#blobsIn) copyBlobs(this.#blobsIn, this.path);
    this.#blobsIn = undefined;
    for (const [hash, bytes] of this.#heldBlobs) {
      writeBlob(this.path, hash, bytes);
      this.#heldBlobs.delete(hash);
    }
  }

  #flush(): void {
    this.#release ??= this.#claim();
    this.#flushBlobs();
    // One at a time, so that a try which fails costs the same however much is waiting.
    for (let entry = this.#entries[this.#written]; entry; entry = this.#entries[++this.#written]) {
      const header = this.#log.whole === 0 ? [{ format: CHAT_FORMAT }] : [];
      this.#log.append([...header, entry.type === 'unknown' ? entry.stored : entry]);
    }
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
