import { byteSize, shorten } from '../base/text';
import { isSandboxCall, textOf, type Call } from '../log/blocks';
import { isBefore, type Entry, type EntryOf, type Position } from '../log/entry';
import type { Log } from '../log/log';
import { redactProse } from '../log/redact';
import { imagesIn, withoutImages } from '../log/result-images';
import type { TurnEvent } from '../log/turn-event';
import { ChangeCards } from './change-cards';
import { Items } from './items';
import { localOutput, localReason } from './local-card';
import { ResponseView } from './response-view';
import { asJson, CARD_CHARS } from './server-card';
import { Sources } from './sources';
import { SubagentCard } from './subagent-card';
import { passagesCited } from './subagent-citations';
import type { CallState } from './view-item';

const RESULT_STATES: Record<EntryOf<'result'>['outcome'], CallState> = {
  done: 'done',
  failed: 'failed',
  denied: 'stopped',
  skipped: 'stopped',
  interrupted: 'stopped',
};

/** What the user sees: it listens to the log and to the turn's events. Nothing is decided from it. */
export class Transcript {
  readonly items = new Items();
  readonly #calls = new Map<string, Call>();
  /** The items that stand for blocks of the history, in order, so that a rollback can find its own. */
  readonly #placed: { id: string; position: Position }[] = [];
  #sources = new Sources();
  #responses = 0;
  #live?: ResponseView;

  readonly #changeCards: ChangeCards;
  readonly #subagents = new Map<string, SubagentCard>();

  constructor(private readonly log: Log) {
    this.#changeCards = new ChangeCards(this.items, log.changes);
    log.onSubagent((id) =>
      this.#subagents.set(id, new SubagentCard(id, new Transcript(log.subagent(id)), { items: this.items, log })),
    );
    log.onEntry(({ entry, index }) => {
      try {
        this.#showEntry(entry, index);
      } catch {
        // What cannot be drawn is still a sound part of the chat.
        this.items.put({ kind: 'unknown', id: `e${index}`, type: entry.type, json: asJson(entry) });
      }
    });
  }

  show(event: TurnEvent): void {
    const { items } = this;
    switch (event.type) {
      case 'stream':
        return this.#follow(event);
      case 'call-prepared':
        return items.updateCall(
          event.callId,
          redactProse({ title: event.title, detail: event.detail }, this.log.redact),
        );
      case 'call-running':
        return items.updateCall(event.callId, { state: 'running' });
      case 'call-output':
        return this.#addOutput(event.callId, event.text);
      case 'question':
        return items.updateCall(event.callId, { approval: event.approval });
      case 'answered':
        return items.updateCall(event.callId, { approval: undefined });
      case 'subagent':
        return this.#subagents.get(event.id)?.show(event.event);
      case 'retry':
      case 'silence':
      case 'compacting':
        return;
    }
  }

  /** To be called when prices have changed. */
  showCosts(): void {
    for (const card of this.#subagents.values()) card.refresh();
    this.#showTurnCosts(this.log.spending.turns);
  }

  #showTurnCosts(turns: Log['spending']['turns']): void {
    for (const { end, cost } of turns) this.items.put({ kind: 'cost', id: `e${end}.cost`, cost });
  }

  #showEntry(entry: Entry, index: number): void {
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
        if (entry.detail?.type === 'command') this.#changeCards.noteCommand(index);
        items.updateCall(entry.id, {
          state: 'running',
          title: entry.title,
          detail: entry.detail,
          startedAt: Date.now(),
        });
        break;
      case 'result':
        this.#showResult(entry);
        this.#subagents.get(entry.id)?.end();
        break;
      case 'rollback':
        for (const { id: cut } of this.#placed.splice(
          this.#placed.findLastIndex(({ position }) => isBefore(position, entry.from)) + 1,
        ))
          this.#cut(cut);
        break;
      case 'step-down':
        // Steps with no response between them share one notice, since each text names all that is lost.
        items.put({ kind: 'notice', id: `r${this.#responses}.step-down`, level: 'warning', text: entry.text });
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
        for (const open of this.log.history.open.keys()) {
          items.updateCall(open, { state: 'waiting', reason: 'It runs when the turn goes on.' });
        }
        if (!entry.resume) this.#closeAnswer(id);
        this.#changeCards.endTurn(index);
        this.#showTurnCosts(this.log.spending.turns.slice(-1).filter(({ end }) => end === index));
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
      case 'changed':
        this.#changeCards.showLateChange(entry);
        break;
      case 'unknown': {
        const text = 'A newer version of Outrider added a step here. This version skips it.';
        items.put({ kind: 'notice', id, level: 'info', text });
        break;
      }
      case 'subagent':
      case 'withhold':
      case 'digest':
      case 'uploading':
      case 'upload':
      case 'change':
      case 'search-barred':
      case 'tool-rejected':
      case 'setup':
      case 'note':
        break;
    }
  }

  /** Shows a response as it arrives, ahead of its entry. */
  #follow({ event, content, ms }: Extract<TurnEvent, { type: 'stream' }>): void {
    if (event.type === 'message_start') {
      this.#live = this.#view();
      for (const open of this.log.history.open.keys())
        this.items.updateCall(open, { state: 'running', reason: undefined });
    }
    try {
      this.#live?.follow(event, content, ms);
    } catch {
      // The response's entry shows it instead.
      this.#live = undefined;
    }
  }

  #addOutput(callId: string, text: string): void {
    const card = this.items.call(callId);
    if (card?.state !== 'running') return;
    const whole = card.output + text;
    const output = this.log.redact(whole);
    if (output === whole && output.length <= CARD_CHARS) this.items.append(callId, 'output', text);
    else this.items.updateCall(callId, { output: output.slice(-CARD_CHARS / 2) });
  }

  #view(): ResponseView {
    const context = {
      items: this.items,
      sources: this.#sources,
      calls: this.#calls,
      documents: this.log.history.documents,
      passagesCited: passagesCited.bind(null, this.log),
    };
    return new ResponseView(`r${this.#responses}`, context);
  }

  #showResponse(entry: EntryOf<'response'>, index: number): void {
    const view = this.#view();
    this.#responses++;
    this.#live = undefined;
    view.showAll(entry.content, entry.durations);
    for (const [id, block] of view.began) {
      if (entry.discarded) this.#cut(id, entry.stopReason === null ? { unfinished: true } : {});
      else this.#placed.push({ id, position: { entry: index, block } });
    }
    if (entry.discarded || entry.stopReason !== 'tool_use') return;
    const scripts = new Set([...view.began.keys()].map((id) => this.items.call(id)?.parent));
    for (const id of [...this.log.history.open.keys(), ...view.began.keys()]) {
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
    const images = imagesIn(entry.content).length;
    const text = textOf(withoutImages(entry.content));
    this.items.put({
      ...card,
      state: RESULT_STATES[entry.outcome],
      title: entry.title ?? card.title,
      meta: entry.meta,
      reason: localReason(entry, detail, text),
      // A script can make thousands of calls, and their answers are not meant for reading.
      output: shorten(localOutput(entry, detail, text), card.parent ? 500 : CARD_CHARS),
      detail,
      ms: entry.ms,
      startedAt: undefined,
      images: images > 0 ? images : undefined,
      keptOut: card.parent && entry.outcome === 'done' ? Buffer.byteLength(text) : undefined,
      approval: undefined,
    });
  }

  #cut(id: string, why: { unfinished?: true } = {}): void {
    const item = this.items.get(id);
    if (item?.kind === 'call' && (item.state === 'running' || item.state === 'waiting')) {
      this.items.put({ ...item, ...why, cut: true, state: 'stopped', reason: 'The turn ended before this finished.' });
    } else if (item) {
      this.items.put({ ...item, ...why, cut: true });
    }
  }

  #closeAnswer(id: string): void {
    const sources = this.#sources.list();
    if (sources.length > 0) this.items.put({ kind: 'sources', id: `${id}.sources`, sources });
    this.#sources = new Sources();
  }
}
