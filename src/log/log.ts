import { mapStrings } from '../base/map-strings';
import { Transcript } from '../transcript/transcript';
import { Changes } from './changes';
import type { Entry } from './entry';
import { History } from './history/history';
import { withoutSecrets } from './redact';
import { Spending } from './spending';

/** Where a log's entries are kept. */
export interface LogSink {
  write(entry: Entry): void;
  /** Resolves once all that was written would survive a power cut. */
  sync(): Promise<void>;
}

/** A stored entry that is damaged inside the API's own objects, which no schema checks. */
export class DamagedEntry extends Error {
  constructor(readonly index: number) {
    super();
  }
}

/** A chat's append-only record. What the API is sent and what the panel shows are both derived from it. */
export class Log {
  readonly entries: Entry[] = [];
  readonly history = new History();
  readonly changes = new Changes();
  readonly transcript = new Transcript(this.history, this.changes);
  readonly spending = new Spending(this.transcript.items);
  /** When the last response was appended; 0 for a chat that has only been loaded. */
  answeredAt = 0;

  constructor(
    private readonly sink: LogSink,
    stored: readonly Entry[] = [],
    private readonly secrets: ReadonlySet<string> = new Set(),
  ) {
    try {
      for (const entry of stored) this.#apply(entry);
    } catch {
      throw new DamagedEntry(this.entries.length - 1);
    }
  }

  append(entry: Entry): void {
    const clean = entry.type === 'response' ? entry : mapStrings(entry, (text) => this.clean(text));
    if (entry.type === 'response') this.answeredAt = Date.now();
    this.sink.write(clean);
    this.#apply(clean);
  }

  /** Takes out keys, and lone surrogates, which make the API reject a request and every later one that repeats it. */
  clean(text: string): string {
    return withoutSecrets(text, this.secrets).toWellFormed();
  }

  sync(): Promise<void> {
    return this.sink.sync();
  }

  #apply(entry: Entry): void {
    const index = this.entries.push(entry) - 1;
    this.changes.apply(entry, index);
    // The transcript goes before the history: citations count documents as they stood in the request, before this response.
    this.transcript.apply(entry, index);
    this.history.apply(entry, index);
    this.spending.apply(entry, index);
  }
}
