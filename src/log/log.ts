import { Emitter } from '../base/emitter';
import { Changes } from './changes';
import { CutOutputs } from './cut-outputs';
import type { Entry } from './entry';
import { History } from './history/history';
import { closingResults, planRollback } from './history/open-calls';
import { redactProse, withoutSecrets } from './redact';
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

/** The API takes none of these while a call is open, so they close whatever an abandoned turn has left. */
const NEED_NOTHING_OPEN = new Set<Entry['type']>([
  'user',
  'note',
  'undo',
  'setup',
  'rewind',
  'withhold',
  'sandbox-reset',
]);

/** A chat's append-only record. The next request, the changes to files and the cost are derived from it. */
export class Log {
  readonly entries: Entry[] = [];
  readonly history = new History();
  readonly changes = new Changes();
  readonly cutOutputs = new CutOutputs();
  readonly spending = new Spending();
  /** When the last response was appended; 0 for a chat that has only been loaded. */
  answeredAt = 0;
  readonly #applied = new Emitter<{ entry: Entry; index: number }>();
  /** Fires for each entry, loaded or appended, once all that is derived here includes it. */
  readonly onEntry = this.#applied.event;

  constructor(
    private readonly sink: LogSink,
    private readonly secrets: ReadonlySet<string> = new Set(),
  ) {}

  load(stored: readonly Entry[]): void {
    try {
      for (const entry of stored) this.#apply(entry);
    } catch {
      throw new DamagedEntry(this.entries.length - 1);
    }
  }

  append(entry: Entry): void {
    if (
      NEED_NOTHING_OPEN.has(entry.type) ||
      (entry.type === 'digest' && entry.of !== 'thinking' && entry.of !== 'images')
    )
      this.closeOpenCalls();
    // A response has to go back to the API as it came.
    const stored = entry.type === 'response' ? entry : redactProse(entry, this.redact);
    if (entry.type === 'response') this.answeredAt = Date.now();
    this.sink.write(stored);
    this.#apply(stored);
  }

  /** Afterwards, any text may follow. */
  closeOpenCalls(): void {
    for (const result of closingResults(this.history)) this.append(result);
    const rollback = planRollback(this.history);
    if (rollback) this.append(rollback);
  }

  /** Takes out secrets, and lone surrogates, which make the API reject a request and every later one that repeats it. */
  readonly redact = (text: string): string => withoutSecrets(text, this.secrets).toWellFormed();

  sync(): Promise<void> {
    return this.sink.sync();
  }

  #apply(entry: Entry): void {
    const index = this.entries.push(entry) - 1;
    this.changes.apply(entry, index);
    this.history.apply(entry, index);
    this.spending.apply(entry, index);
    this.#applied.fire({ entry, index });
  }
}
