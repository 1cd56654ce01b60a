import fs from 'node:fs';
import path from 'node:path';
import { parseJson, writeJsonFile } from '../base/json-file';
import { byteLines, JsonLinesWriter, LINE_FEED } from '../base/json-lines';
import { jobEntry, jobSpec, type JobEntry, type JobSpec } from './batch-format';
import { tryLock } from './lock';

/** Where an entry lies in the journal. Answers stay on disk, and memory holds only these. */
export type Place = readonly [offset: number, length: number];

const inputName = ({ layout }: JobSpec) => (layout?.sheet === undefined ? 'input.txt' : 'input.xlsx');

/** One job on disk. Only the process that holds its lock may append. */
export class BatchFolder {
  readonly spec: JobSpec;
  #journal?: JsonLinesWriter;
  /** Reading needs no lock, so that any window can show a job. */
  #reader?: JsonLinesWriter;
  #release?: () => void;

  constructor(readonly folder: string) {
    const spec = jobSpec.safeParse(parseJson(fs.readFileSync(this.#at('job.json'), 'utf8')));
    if (!spec.success) throw new Error(`The batch job in ${folder} is damaged, or from a newer version of Outrider.`);
    this.spec = spec.data;
  }

  static async create(root: string, spec: JobSpec, table?: string | Uint8Array): Promise<BatchFolder> {
    const folder = path.join(root, spec.id);
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    const release = tryLock(folder);
    if (!release) throw new Error('Another window is using this batch job.');
    if (table !== undefined)
      await fs.promises.writeFile(path.join(folder, inputName(spec)), table, { mode: 0o600, flush: true });
    fs.writeFileSync(path.join(folder, 'journal.jsonl'), '', { mode: 0o600 });
    writeJsonFile(path.join(folder, 'job.json'), spec);
    const created = new BatchFolder(folder);
    created.#release = release;
    return created;
  }

  static find(root: string, id: string): BatchFolder | undefined {
    const folder = path.join(root, path.basename(id));
    return fs.existsSync(path.join(folder, 'job.json')) ? new BatchFolder(folder) : undefined;
  }

  static list(root: string): string[] {
    const folders = fs.existsSync(root) ? fs.readdirSync(root).map((name) => path.join(root, name)) : [];
    return folders.filter((folder) => fs.existsSync(path.join(folder, 'job.json')));
  }

  get root(): string {
    return path.dirname(this.folder);
  }

  /** Grows whenever any window records something. */
  get journalSize(): number {
    return fs.statSync(this.#at('journal.jsonl')).size;
  }

  lock(): boolean {
    return (this.#release ??= tryLock(this.folder)) !== undefined;
  }

  /** An active job is taken up again when the editor starts. */
  get active(): boolean {
    return fs.existsSync(this.#at('active'));
  }

  set active(active: boolean) {
    if (active) fs.writeFileSync(this.#at('active'), '');
    else fs.rmSync(this.#at('active'), { force: true });
  }

  /** A workbook's bytes, or any other table's text. */
  async readTable(): Promise<string | Uint8Array> {
    const content = await fs.promises.readFile(this.#at(inputName(this.spec)));
    return this.spec.layout?.sheet === undefined ? content.toString() : content;
  }

  async replay(apply: (entry: JobEntry, place: Place) => void): Promise<void> {
    const file = this.#at('journal.jsonl');
    let whole = 0;
    for await (const line of byteLines(fs.createReadStream(file))) {
      // A crash can leave half a line at the end. Nothing was done on the strength of it.
      if (line.at(-1) !== LINE_FEED) break;
      const entry = jobEntry.safeParse(parseJson(line.toString()));
      if (!entry.success) throw new Error(`${file} is damaged at byte ${whole}.`);
      apply(entry.data, [whole, line.length]);
      whole += line.length;
    }
    if (!this.#release) return;
    fs.truncateSync(file, whole);
    this.#journal?.close();
    this.#journal = new JsonLinesWriter(file, { whole, size: whole });
  }

  append(entry: JobEntry): Place {
    const journal = this.#open();
    const offset = journal.whole;
    journal.append([entry]);
    if (entry.type === 'intent' || entry.type === 'created') journal.syncNow();
    return [offset, journal.whole - offset];
  }

  read([offset, length]: Place): JobEntry {
    this.#reader ??= new JsonLinesWriter(this.#at('journal.jsonl'));
    return this.#reader.readAt(offset, length) as JobEntry;
  }

  close(): void {
    this.#reader?.close();
    this.#journal?.close();
    this.#release?.();
    this.#release = undefined;
  }

  remove(): void {
    this.close();
    fs.rmSync(this.folder, { recursive: true, force: true });
  }

  #open(): JsonLinesWriter {
    if (!this.#release) throw new Error('This window does not hold the batch job.');
    return (this.#journal ??= new JsonLinesWriter(this.#at('journal.jsonl')));
  }

  #at(name: string): string {
    return path.join(this.folder, name);
  }
}
