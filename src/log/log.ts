import { Emitter } from '../base/emitter';
import { Changes } from './changes';
import { CutOutputs } from './cut-outputs';
import type { Entry, EntryOf } from './entry';
import { History } from './history/history';
import { closingResults, planRollback } from './history/open-calls';
import { redactProse, withoutSecrets } from './redact';
import { Spending } from './spending';
import { answerOf, findingsOf } from './subagents/answer';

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
  #synced = Promise.resolve();
  /** The subagents' logs, by the ids of their `delegate` calls. */
  readonly subagents = new Map<string, Log>();
  readonly #delegated = new Emitter<string>();
  /** Fires with a subagent's id, before its log has any entry. */
  readonly onSubagent = this.#delegated.event;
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
      for (const entry of stored) {
        this.#apply(entry);
        if (entry.type === 'subagent') this.subagent(entry.id).load([entry.entry]);
      }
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
    // A response has to go back to the API as it came, and a subagent's log has seen to its own entries.
    const stored = entry.type === 'response' || entry.type === 'subagent' ? entry : redactProse(entry, this.redact);
    if (entry.type === 'response') this.answeredAt = Date.now();
    this.sink.write(stored);
    this.#apply(stored);
  }

  subagent(id: string): Log {
    const known = this.subagents.get(id);
    if (known) return known;
    const write = (entry: Entry) => {
      this.append({ type: 'subagent', id, entry });
      // The policy, which they share, takes these from the chat's own log.
      if (entry.type === 'search-barred') this.append(entry);
    };
    const log = new Log({ write, sync: () => this.sync() }, this.secrets);
    this.subagents.set(id, log);
    this.#delegated.fire(id);
    return log;
  }

  /** Afterwards, any text may follow. */
  closeOpenCalls(): void {
    for (const result of closingResults(this.history)) this.append(this.#withFindings(result));
    const rollback = planRollback(this.history);
    if (rollback) this.append(rollback);
  }

  /** Takes out secrets, and lone surrogates, which make the API reject a request and every later one that repeats it. */
  readonly redact = (text: string): string => withoutSecrets(text, this.secrets).toWellFormed();

  /** Resolves in the order of the calls, so that tool calls which start together run in the model's order. */
  sync(): Promise<void> {
    const synced = this.sink.sync();
    this.#synced = Promise.allSettled([this.#synced, synced]).then(() => synced);
    return this.#synced;
  }

  /** What a subagent has found is paid for, so its call is closed with that. */
  #withFindings(result: EntryOf<'result'>): EntryOf<'result'> {
    const entries = this.subagents.get(result.id)?.entries;
    if (!entries) return result;
    const answer = answerOf(entries);
    if (answer) return { ...result, ...answer, outcome: 'done' };
    return { ...result, ...findingsOf(entries, 'This subagent was interrupted.') };
  }

  #apply(entry: Entry): void {
    const index = this.entries.push(entry) - 1;
    this.changes.apply(entry, index);
    this.history.apply(entry, index);
    this.spending.apply(entry, index);
    this.#applied.fire({ entry, index });
  }
}
