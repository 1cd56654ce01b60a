import { byteSize, oneLine, shorten } from '../base/text';
import { isSandboxCall, textOf, type Call, type ResponseBlock, type StreamEvent } from '../log/blocks';
import type { Changes } from '../log/changes';
import { isBefore, type Entry, type EntryOf, type Position } from '../log/entry';
import type { History } from '../log/history/history';
import { ChangeCards } from './change-cards';
import { Items } from './items';
import { ResponseView } from './response-view';
import { CARD_CHARS } from './server-card';
import { Sources } from './sources';
import type { CallState } from './view-item';

const RESULT_STATES: Record<EntryOf<'result'>['outcome'], CallState> = {
  done: 'done',
  failed: 'failed',
  denied: 'stopped',
  skipped: 'stopped',
  interrupted: 'stopped',
};

/** The log as the user sees it, together with the response that is streaming in. */
export class Transcript {
  readonly items = new Items();
  readonly #calls = new Map<string, Call>();
  /** The items that stand for blocks of the history, in order, so that a rollback can find its own. */
  readonly #placed: { id: string; position: Position }[] = [];
  #sources = new Sources();
  #responses = 0;
  #live?: ResponseView;

  readonly #changeCards: ChangeCards;

  constructor(
    private readonly history: History,
    changes: Changes,
  ) {
    this.#changeCards = new ChangeCards(this.items, changes);
  }

  apply(entry: Entry, index: number): void {
    const { items } = this;
    const id = `e${index}`;
    switch (entry.type) {
      case 'user':
        this.#closeAnswer(id);
        items.put({ kind: 'user', id, entry: index, text: entry.text, chips: entry.chips });
        break;
      case 'response':
        if (!entry.hidden) this.#showResponse(entry, index);
        break;
      case 'start':
        items.updateCall(entry.id, { state: 'running', title: entry.title, detail: entry.detail });
        break;
      case 'result':
        this.#showResult(entry);
        break;
      case 'rollback':
        for (let last; (last = this.#placed.at(-1)) && !isBefore(last.position, entry.from); this.#placed.pop()) {
          this.#cut(last.id);
        }
        break;
      case 'sandbox-reset': {
        const text = 'The sandbox was reset. Its earlier files and variables are gone.';
        items.put({ kind: 'notice', id, level: 'info', text });
        break;
      }
      case 'notice':
        items.put({ kind: 'notice', id, level: entry.level, text: entry.text, remedy: entry.remedy });
        break;
      case 'end':
        for (const open of this.history.open.keys()) {
          items.updateCall(open, { state: 'waiting', reason: 'It runs when the turn goes on.' });
        }
        if (!entry.resume) this.#closeAnswer(id);
        this.#changeCards.endTurn(index);
        break;
      case 'undo':
        this.#changeCards.showUndo(entry, index);
        break;
      case 'file': {
        const { fileId, name, mediaType, bytes, blob, problem } = entry;
        const image = blob !== undefined && /^image\/(png|jpeg|gif|webp|svg\+xml)$/.test(mediaType);
        items.put({
          kind: 'file',
          id: fileId,
          fileId,
          name,
          mediaType,
          size: bytes ? byteSize(bytes) : '',
          blob,
          image,
          problem,
        });
        break;
      }
      case 'rewind': {
        const all = items.all();
        const replaced = all.slice(all.findIndex((item) => item.id === `e${entry.to}`));
        // What a turn changed and cost still stands.
        for (const item of replaced) if (!['changes', 'cost', 'notice'].includes(item.kind)) this.#cut(item.id);
        this.#sources = new Sources();
        break;
      }
      case 'compaction':
        items.put({ kind: 'summary', id, text: entry.summary });
        break;
      case 'withhold':
      case 'digest':
      case 'upload':
      case 'change':
      case 'changed':
      case 'setup':
      case 'note':
        break;
    }
  }

  /** Shows a response as it arrives, ahead of its entry. `ms` is how long a block that just ended took. */
  follow(event: StreamEvent, content: readonly ResponseBlock[], ms?: number): void {
    if (event.type === 'message_start') {
      this.#live = this.#view();
      for (const open of this.history.open.keys()) this.items.updateCall(open, { state: 'running', reason: undefined });
    }
    this.#live?.follow(event, content, ms);
  }

  #view(): ResponseView {
    const context = {
      items: this.items,
      sources: this.#sources,
      calls: this.#calls,
      documents: this.history.documents,
    };
    return new ResponseView(`r${this.#responses}`, context);
  }

  #showResponse(entry: EntryOf<'response'>, index: number): void {
    const view = this.#view();
    view.showAll(entry.content, entry.durations);
    for (const [id, block] of view.began) {
      if (entry.discarded) this.#cut(id);
      else this.#placed.push({ id, position: { entry: index, block } });
    }
    this.#responses++;
    this.#live = undefined;
    if (entry.discarded || entry.stopReason !== 'tool_use') return;
    const scripts = new Set([...view.began.keys()].map((id) => this.items.call(id)?.parent));
    for (const id of [...this.history.open.keys(), ...view.began.keys()]) {
      const call = this.#calls.get(id);
      // A script that has called a tool is under way. Any other server call is held back until the local ones answer.
      if (!call || this.items.call(id)?.state !== 'running' || (isSandboxCall(call) && scripts.has(id))) continue;
      this.items.updateCall(id, { state: 'waiting', reason: 'It runs once the calls on your machine have answered.' });
    }
  }

  #showResult(entry: EntryOf<'result'>): void {
    const card = this.items.call(entry.id);
    if (!card) return;
    const detail = entry.detail ?? card.detail;
    const text = textOf(entry.content);
    const exitCode = detail?.type === 'command' ? detail.exitCode : undefined;
    const failure =
      entry.outcome === 'failed' && exitCode ? `It ended with exit code ${exitCode}.` : oneLine(text, 300);
    const neverRan = entry.outcome === 'denied' || entry.outcome === 'skipped';
    this.items.put({
      ...card,
      state: RESULT_STATES[entry.outcome],
      title: entry.title ?? card.title,
      meta: entry.meta,
      reason: entry.outcome === 'done' ? undefined : failure,
      // A script can make thousands of calls, and their answers are not meant for reading.
      output: neverRan ? '' : shorten(text, card.parent ? 500 : CARD_CHARS),
      detail,
      ms: entry.ms,
      keptOut: card.parent && entry.outcome === 'done' ? Buffer.byteLength(text) : undefined,
      approval: undefined,
    });
  }

  #cut(id: string): void {
    const item = this.items.get(id);
    if (item?.kind === 'call' && (item.state === 'running' || item.state === 'waiting')) {
      this.items.put({ ...item, cut: true, state: 'stopped', reason: 'The turn ended before this finished.' });
    } else if (item) {
      this.items.put({ ...item, cut: true });
    }
  }

  #closeAnswer(id: string): void {
    const sources = this.#sources.list();
    if (sources.length > 0) this.items.put({ kind: 'sources', id: `${id}.sources`, sources });
    this.#sources = new Sources();
  }
}
