import fs from 'node:fs';
import path from 'node:path';
import { byteLines } from '../conversation/lines';
import { jobEntry, jobSpec, type JobEntry, type JobSpec } from './batch-format';
import { parseJson, writeJsonFile } from './json-file';
import { tryLock } from './lock';

/** Where an entry lies in the journal. Answers stay on disk, and memory holds only these. */
export type Place = readonly [offset: number, length: number];

/** One job on disk. Only the process that holds its lock may append. */
export class BatchFolder {
  readonly spec: JobSpec;
  #journal?: number;
  #size = 0;
  #release?: () => void;

  constructor(readonly folder: string) {
    const spec = jobSpec.safeParse(parseJson(fs.readFileSync(this.#at('job.json'), 'utf8')));
    if (!spec.success) throw new Error(`The batch job in ${folder} is damaged, or from a newer version of Outrider.`);
    this.spec = spec.data;
  }

  static async create(root: string, spec: JobSpec, table?: string): Promise<BatchFolder> {
    const folder = path.join(root, spec.id);
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    const release = tryLock(folder);
    if (table !== undefined)
      await fs.promises.writeFile(path.join(folder, 'input.txt'), table, { mode: 0o600, flush: true });
    fs.writeFileSync(path.join(folder, 'journal.jsonl'), '', { mode: 0o600 });
    writeJsonFile(path.join(folder, 'job.json'), spec);
    const created = new BatchFolder(folder);
    created.#release = release;
    return created;
  }

  static list(root: string): string[] {
    const folders = fs.existsSync(root) ? fs.readdirSync(root).map((name) => path.join(root, name)) : [];
    return folders.filter((folder) => fs.existsSync(path.join(folder, 'job.json')));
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

  readTable(): Promise<string> {
    return fs.promises.readFile(this.#at('input.txt'), 'utf8');
  }

  async replay(apply: (entry: JobEntry, place: Place) => void): Promise<void> {
    const file = this.#at('journal.jsonl');
    for await (const line of byteLines(fs.createReadStream(file))) {
      // A crash can leave half a line at the end. Nothing was done on the strength of it.
      if (line.at(-1) !== 10) break;
      const entry = jobEntry.safeParse(parseJson(line.toString()));
      if (!entry.success) throw new Error(`${file} is damaged at byte ${this.#size}.`);
      apply(entry.data, [this.#size, line.length]);
      this.#size += line.length;
    }
    if (this.#release) fs.truncateSync(file, this.#size);
  }

  append(entry: JobEntry): Place {
    const line = Buffer.from(`${JSON.stringify(entry)}\n`);
    const journal = this.#open();
    try {
      fs.appendFileSync(journal, line);
    } catch (error) {
      fs.truncateSync(this.#at('journal.jsonl'), this.#size);
      throw error;
    }
    if (entry.type === 'intent' || entry.type === 'created') fs.fsyncSync(journal);
    this.#size += line.length;
    return [this.#size - line.length, line.length];
  }

  read([offset, length]: Place): JobEntry {
    const line = Buffer.allocUnsafe(length);
    fs.readSync(this.#open(), line, 0, length, offset);
    return JSON.parse(line.toString()) as JobEntry;
  }

  close(): void {
    if (this.#journal !== undefined) fs.closeSync(this.#journal);
    this.#release?.();
    this.#journal = this.#release = undefined;
  }

  remove(): void {
    this.close();
    fs.rmSync(this.folder, { recursive: true, force: true });
  }

  #open(): number {
    if (!this.#release) throw new Error('This window does not hold the batch job.');
    return (this.#journal ??= fs.openSync(this.#at('journal.jsonl'), 'a+'));
  }

  #at(name: string): string {
    return path.join(this.folder, name);
  }
}
