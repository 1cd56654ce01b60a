import { Emitter, type Subscription } from '../../base/emitter';
import { groupBy } from '../../base/group-by';
import type { DataSentView, RequestsWanted } from '../../data-sent-protocol';
import type { Entry } from '../../log/entry';
import type { Policy } from '../../policy/policy';
import { dayOf, type Ledger, type LedgerRecord } from '../../store/ledger';
import type { Chat } from '../chat';
import { isDeniedNow } from '../turn/withhold';
import { Contents } from './contents';
import { deliveryOf, totalsByDestination } from './destinations';
import { part } from './parts';
import { assignParts, filesThatLeft, inReadingOrder, mayHaveLeft, requestRow } from './requests';
import type { Carried, Request } from './requests';

const REQUESTS_ON_PAGE = 100;

/** The ledger says what left and when; the chat's log says what was in it. This joins the two, and follows both. */
export class DataSent {
  readonly #changed = new Emitter();
  readonly onChange = this.#changed.event;
  /** Resolves once the ledger has been read. */
  readonly loaded: Promise<void>;
  #records = new Map<string, LedgerRecord>();
  readonly #waiting = new Set<string>();
  readonly #subscriptions: Subscription[];
  /** By the id of the subagent. The chat's own have none. */
  readonly #contents = new Map<string | undefined, Contents>();
  #applied = 0;
  readonly #commands = new Map<string, string>();
  readonly #unconfined = new Set<string>();
  readonly #uploads: { at: number; path: string; done: boolean }[] = [];
  #denied?: { policy: Policy; verdicts: Map<string, boolean> };

  constructor(
    private readonly chat: Chat,
    ledger: Ledger,
  ) {
    const changed = () => this.#changed.fire();
    const follow = ledger.onRecord(({ record, answered }) => {
      if (!this.#isOwn(record)) return;
      this.#records.set(record.id, record);
      if (answered) this.#waiting.delete(record.id);
      else this.#waiting.add(record.id);
      changed();
    });
    this.#subscriptions = [follow, chat.log.onEntry(changed), chat.onEvent(changed)];
    this.loaded = this.#read(ledger);
  }

  view(wanted: RequestsWanted = {}, pageSize = REQUESTS_ON_PAGE): DataSentView {
    const { log, title, state } = this.chat;
    for (const entry of log.entries.slice(this.#applied)) this.#apply(entry, this.#applied++);
    const traffic = [...this.#records.values()].map((record) => ({
      record,
      delivery: deliveryOf(record, this.#waiting.has(record.id)),
    }));
    const requests = traffic
      .filter(({ record }) => record.via === undefined)
      .map((each, index): Request => ({ ...each, number: index + 1, parts: [], serverCalls: [] }));
    const bySender = groupBy(requests, ({ record }) => record.subagent);
    const carried = [...bySender].flatMap(([id, own]) => assignParts(this.#contentsOf(id), own));
    const uploaded = requests.flatMap((request) => this.#assignUpload(request));

    const ordered = inReadingOrder(requests);
    const place = wanted.from ?? ordered.findIndex(({ number }) => number === wanted.number);
    const from = place < 0 ? Math.max(0, ordered.length - pageSize) : place - (place % pageSize);
    const rows = ordered
      .slice(from, from + pageSize)
      .map((each) => requestRow(each, (id) => this.#contentsOf(id).task));
    return {
      title,
      state: state === 'exclusive' ? 'running' : state,
      destinations: totalsByDestination(traffic, this.#commands),
      unconfinedCommands: this.#unconfined.size,
      files: filesThatLeft([...carried, ...uploaded], (path) => this.#isDenied(path)),
      requests: { from, total: ordered.length, rows },
    };
  }

  dispose(): void {
    for (const subscription of this.#subscriptions) subscription.dispose();
  }

  async #read(ledger: Ledger): Promise<void> {
    const first = this.chat.log.entries.find(({ type }) => ['user', 'uploading', 'upload'].includes(type));
    // An upload has no time, and can be days older than the first message.
    const began = first && (first.type === 'user' ? first.at : 0);
    const stored = new Map<string, LedgerRecord>();
    for await (const record of ledger.read(dayOf(began ?? Date.now()), dayOf(Date.now())))
      if (this.#isOwn(record)) stored.set(record.id, record);
    this.#records = new Map([...stored, ...this.#records]);
  }

  #isOwn({ chat, entries = 0 }: LedgerRecord): boolean {
    const { id, meta } = this.chat.folder;
    return chat === id || meta.copiedFrom.some((original) => original.id === chat && entries < original.entries);
  }

  #apply(entry: Entry, at: number): void {
    this.#contentsOf(undefined).apply(entry, at);
    if (entry.type === 'subagent') this.#contentsOf(entry.id).apply(entry.entry, at);
    if (entry.type === 'uploading' || entry.type === 'upload')
      this.#uploads.push({ at, path: entry.path, done: entry.type === 'upload' });
    if (entry.type === 'start' && entry.detail?.type === 'command') this.#commands.set(entry.id, entry.detail.command);
    if (entry.type === 'result' && this.#commands.has(entry.id) && entry.outcome !== 'skipped') {
      if (entry.detail?.type !== 'command' || !entry.detail.confined) this.#unconfined.add(entry.id);
    }
  }

  #contentsOf(subagent: string | undefined): Contents {
    const contents = this.#contents.get(subagent) ?? new Contents(subagent !== undefined);
    this.#contents.set(subagent, contents);
    return contents;
  }

  #assignUpload({ record, number, delivery, parts }: Request): Carried[] {
    const { method, endpoint, status, entries = 0 } = record;
    if (method !== 'POST' || !endpoint.endsWith('/files') || !mayHaveLeft(delivery)) return [];
    // Older chats name a file only once its upload has succeeded.
    const upload =
      this.#uploads.findLast(({ at, done }) => !done && at < entries) ??
      this.#uploads.find(({ at }) => status === 200 && at >= entries);
    const whole = upload
      ? part('Upload', 'The whole file', [upload.path])
      : part('Upload', 'A file that is not on record');
    parts.push(whole);
    return [{ part: whole, first: number, last: number, certain: delivery === 'sent' }];
  }

  /** Each verdict costs a look at the disk. */
  #isDenied(path: string): boolean {
    const { policy, services } = this.chat;
    if (this.#denied?.policy !== policy) this.#denied = { policy, verdicts: new Map() };
    const { verdicts } = this.#denied;
    const verdict = verdicts.get(path) ?? isDeniedNow(path, policy, services.workspace.roots());
    verdicts.set(path, verdict);
    return verdict;
  }
}
