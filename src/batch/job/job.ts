import { outputFileIds, type ToolDeclaration } from '../../log/blocks';
import type { BatchFolder, Place } from '../../store/batch-folder';
import type { Ending, JobEntry, JobEntryOf, JobSpec } from '../../store/batch-format';
import type { Output } from '../../store/batch-outputs';
import { readTable, type Table } from '../input/table';

export type Status = Ending | 'waiting' | 'sent';

/** Rows that may well succeed as they are, and all that the user can have tried again, one by one. */
export const FAILED: readonly Status[] = ['errored', 'expired'];
export const UNANSWERED: readonly Status[] = [...FAILED, 'refused', 'cut off', 'cancelled'];

export interface Row {
  status: Status;
  /** The file's blocks and the paused responses, which every follow-up repeats. */
  attached?: Place;
  pauses?: Place[];
  ended?: Place;
  saved?: Place;
}

/** A batch that was sent, or was about to be. Without an id, it is not known whether the API made it. */
export interface Flight {
  key: number;
  at: number;
  size: number;
  /** The rows that have no result yet. */
  rows: Set<number>;
  id?: string;
  /** How many requests the API had finished when it was last asked. */
  processed: number;
  /** What came instead of the answer to its creation. */
  fault?: string;
}

export type Stop = Omit<JobEntryOf<'stopped'>, 'type'>;

/** The state of a job, which is derived from its journal alone. */
export class Job {
  readonly spec: JobSpec;
  readonly rows: Row[];
  readonly flights = new Map<number, Flight>();
  readonly batchIds = new Set<string>();
  /** Files at Anthropic, by id, with the row that they belong to. */
  readonly remoteFiles = new Map<string, number>();
  /** Rows whose sandbox files have not been fetched yet. */
  readonly unsaved = new Set<number>();
  readonly written: JobEntryOf<'written'>[] = [];
  tools: ToolDeclaration[] = [];
  /** The folder that this job has made for what its sandbox produced. */
  filesFolder?: string;
  /** How many entries it has taken in. */
  revision = 0;
  /** The last write of its results, which the next one waits for. */
  writing: Promise<unknown> = Promise.resolve();
  started = false;
  cancelled = false;
  stop?: Stop;
  budget = 0;
  dollars = 0;
  nextKey = 0;
  /** Whether a row has changed since the results were written. */
  stale = true;
  #estimate = 0;
  #billed = { requests: 0, dollars: 0 };

  #table?: Promise<Table>;

  constructor(
    readonly folder: BatchFolder,
    table?: Table,
  ) {
    this.#table = table && Promise.resolve(table);
    this.spec = folder.spec;
    this.rows = Array.from({ length: this.spec.rows }, () => ({ status: 'waiting' }));
  }

  static async load(folder: BatchFolder, table?: Table): Promise<Job> {
    const job = new Job(folder, table);
    await folder.replay((entry, place) => job.#apply(entry, place));
    job.stale = true;
    return job;
  }

  /** The table as it was when the job was made. */
  table(): Promise<Table> {
    return (this.#table ??= this.#readTable());
  }

  record(entry: JobEntry): void {
    this.#apply(entry, this.folder.append(entry));
  }

  read<Type extends JobEntry['type']>(type: Type, place: Place | undefined): JobEntryOf<Type> | undefined {
    const entry = place && this.folder.read(place);
    return entry?.type === type ? (entry as JobEntryOf<Type>) : undefined;
  }

  row(index: number): Row {
    const row = this.rows[index];
    if (!row) throw new Error(`The batch job has no row ${index}.`);
    return row;
  }

  count(...statuses: Status[]): number {
    return this.rows.reduce((sum, { status }) => sum + Number(statuses.includes(status)), 0);
  }

  /** The estimate, until the API has billed some. */
  get dollarsPerRequest(): number {
    return this.#billed.requests > 0 ? this.#billed.dollars / this.#billed.requests : this.#estimate;
  }

  /** Whether any row has been billed, in a batch or in a trial, so that the estimate is more than a guess. */
  get measured(): boolean {
    return this.dollars > 0;
  }

  get output(): string | undefined {
    return this.written.at(-1)?.path;
  }

  /** Where the results go, unless something else is there. */
  get destination(): string {
    return this.written.findLast(({ chosen }) => chosen)?.path ?? this.spec.output;
  }

  outputs(): Output[] {
    const last = new Map(this.written.map((written) => [written.path, written]));
    return [...last.values(), ...(this.filesFolder === undefined ? [] : [{ path: this.filesFolder }])];
  }

  async #readTable(): Promise<Table> {
    const { title, prompt, layout, rows } = this.spec;
    const table = await readTable(await this.folder.readTable(), title, prompt, layout);
    if (table.sent.length !== rows) throw new Error(`The stored copy of ${title} is damaged.`);
    return table;
  }

  #apply(entry: JobEntry, place: Place): void {
    this.revision++;
    switch (entry.type) {
      case 'tools':
        this.tools = entry.tools;
        // Paused work is signed over the tools that it began with, and may have a call to one of them open.
        for (const row of this.rows) if (row.status === 'waiting') row.pauses = undefined;
        break;
      case 'start':
        this.started = true;
        this.#estimate = entry.dollarsPerRow;
        break;
      case 'budget':
        this.budget = entry.dollars;
        break;
      case 'attached':
        this.row(entry.row).attached = place;
        if (entry.upload) this.remoteFiles.set(entry.upload, entry.row);
        break;
      case 'intent':
        this.flights.set(entry.key, {
          key: entry.key,
          at: entry.at,
          size: entry.rows.length,
          rows: new Set(entry.rows),
          processed: 0,
        });
        this.nextKey = entry.key + 1;
        for (const row of entry.rows) this.row(row).status = 'sent';
        break;
      case 'created': {
        const flight = this.flights.get(entry.key);
        if (flight) flight.id = entry.id;
        this.batchIds.add(entry.id);
        break;
      }
      case 'dropped':
        for (const row of this.flights.get(entry.key)?.rows ?? []) this.#wait(this.row(row));
        this.flights.delete(entry.key);
        break;
      case 'paused': {
        const row = this.#land(entry);
        (row.pauses ??= []).push(place);
        for (const id of entry.content.flatMap(outputFileIds)) this.remoteFiles.set(id, entry.row);
        this.#wait(row);
        break;
      }
      case 'ended':
        Object.assign(this.#land(entry), { status: entry.status, ended: place });
        if (entry.fileIds?.length) this.unsaved.add(entry.row);
        for (const id of entry.fileIds ?? []) this.remoteFiles.set(id, entry.row);
        break;
      case 'saved':
        this.row(entry.row).saved = place;
        this.unsaved.delete(entry.row);
        this.stale = true;
        break;
      case 'deleted':
        this.remoteFiles.delete(entry.fileId);
        break;
      case 'files':
        this.filesFolder = entry.path;
        break;
      case 'written':
        this.written.push(entry);
        break;
      case 'stopped':
        this.stop = entry;
        this.stale = true;
        break;
      case 'resumed':
        this.stop = undefined;
        this.stale = true;
        break;
      case 'cancel':
        this.cancelled = true;
        for (const row of this.rows) if (row.status === 'waiting') this.#wait(row);
        break;
      case 'retry':
        this.cancelled = false;
        // From the start: the container or the history may be what failed.
        for (const index of entry.rows ?? this.rows.keys()) {
          const { status } = this.row(index);
          if (!(entry.rows ? UNANSWERED : FAILED).includes(status)) continue;
          this.rows[index] = { status };
          this.unsaved.delete(index);
          this.#wait(this.row(index));
        }
        break;
    }
  }

  #wait(row: Row): void {
    row.status = this.cancelled ? 'cancelled' : 'waiting';
    this.stale = true;
  }

  #land({ row, key, dollars }: JobEntryOf<'paused' | 'ended'>): Row {
    this.dollars += dollars;
    this.stale = true;
    const flight = key === undefined ? undefined : this.flights.get(key);
    if (flight) {
      if (dollars > 0) this.#billed = { requests: this.#billed.requests + 1, dollars: this.#billed.dollars + dollars };
      flight.rows.delete(row);
      if (flight.rows.size === 0) this.flights.delete(flight.key);
    }
    return this.row(row);
  }
}
