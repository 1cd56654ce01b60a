import type { Part } from '../../data-sent-protocol';
import { inputField, isCall } from '../../log/blocks';
import type { Entry, EntryOf } from '../../log/entry';
import { History } from '../../log/history/history';
import type { Slot } from '../../log/history/slot';
import { attachedParts, noteParts, noticePart, part, resultParts, setupParts } from './parts';

/** A request carried the part if the chat's log had from `first` to `last` entries when it was made. */
export interface Stay {
  part: Part;
  first: number;
  last: number;
}

/**
 * What the requests of a chat, or of one subagent, held at each moment. It replays the history that they were built
 * from, so what was rolled back, dropped or withheld before a request does not count as part of it.
 */
export class Contents {
  readonly stays: Stay[] = [];
  /** `at` is the index of the response in the chat's log. */
  readonly serverCalls: { at: number; tool: string; text: string }[] = [];
  task = '';
  readonly #entries: Entry[] = [];
  readonly #history = new History();
  readonly #present = new Map<Part, Stay>();
  /** A part that leaves the history and comes back is the same object. */
  readonly #parts = new Map<string, Part[]>();
  readonly #tools = new Map<string, string>();
  readonly #uploads = new Map<string, string>();

  constructor(private readonly isSubagent: boolean) {}

  /** `at` is its index in the chat's log, which holds the entries of subagents too. */
  apply(entry: Entry, at: number): void {
    const history = this.#history;
    const before = { slots: history.slots, length: history.slots.length, setup: history.setup };
    history.apply(entry, this.#entries.push(entry) - 1);
    if (entry.type === 'user') this.task ||= entry.text;
    if (entry.type === 'upload') this.#uploads.set(entry.fileId, entry.path);
    if (entry.type === 'response') this.#noteCalls(entry, at);

    const onlyGrew = history.slots === before.slots && history.setup === before.setup;
    const added = history.slots.slice(onlyGrew ? before.length : 0).flatMap((slot) => this.#partsOf(slot));
    const parts = new Set(onlyGrew ? added : [...this.#inSetup(), ...added]);
    for (const [each, stay] of onlyGrew ? [] : this.#present) {
      if (parts.has(each)) continue;
      stay.last = at;
      this.#present.delete(each);
    }
    for (const each of parts) {
      if (this.#present.has(each)) continue;
      const stay = { part: each, first: at + 1, last: Infinity };
      this.#present.set(each, stay);
      this.stays.push(stay);
    }
  }

  #noteCalls({ content }: EntryOf<'response'>, at: number): void {
    for (const call of content.filter(isCall)) {
      this.#tools.set(call.id, call.name);
      if (call.type === 'tool_use') continue;
      const target = inputField(call, 'query') ?? inputField(call, 'url') ?? inputField(call, 'pattern');
      this.serverCalls.push({ at, tool: call.name, text: target === undefined ? call.name : `${call.name} ${target}` });
    }
  }

  #inSetup(): Part[] {
    const { setup } = this.#history;
    return setup ? setupParts(setup).flatMap((each) => this.#once(JSON.stringify(each), () => [each])) : [];
  }

  #partsOf({ block, position }: Slot): Part[] {
    const index = position.entry;
    const entry = this.#entries[index];
    if (!entry || entry.type === 'response') return [];
    if (entry.type === 'user' && position.block === (entry.expansion?.length ?? 0) + entry.context.length)
      return this.#once(`message ${index}`, () => [part(this.isSubagent ? 'Task' : 'Your message', entry.text)]);
    if (block.type === 'container_upload') {
      const names = [this.#uploads.get(block.file_id) ?? block.file_id];
      return this.#once(`${block.file_id} ${index}`, () => [{ ...part('Upload', 'Put in the sandbox'), names }]);
    }
    return this.#history.withheld.has(index) ? [] : this.#once(`entry ${index}`, () => this.#describe(entry, index));
  }

  #describe(entry: Entry, index: number): Part[] {
    if (entry.type === 'result') return resultParts(entry, this.#tools.get(entry.id));
    if (entry.type === 'note') return noteParts(entry);
    if (entry.type === 'compaction')
      return [part('Summary', 'Of the chat so far', this.#history.summarized.get(index))];
    if (entry.type !== 'user') return 'note' in entry ? [noticePart(entry.note)] : [];
    const ids = entry.context.flatMap((block) => (block.type === 'container_upload' ? block.file_id : []));
    return attachedParts(
      entry,
      ids.flatMap((id) => this.#uploads.get(id) ?? []),
    );
  }

  #once(key: string, make: () => Part[]): Part[] {
    const parts = this.#parts.get(key) ?? make();
    this.#parts.set(key, parts);
    return parts;
  }
}
