import type { PriceOf } from '../models/prices';
import { addCost, noCost, type Cost } from './cost';
import type { Entry, EntryOf } from './entry';

/** What the chat and each of its turns cost. Responses that were stopped or rolled back were billed like any other. */
export class Spending {
  total = noCost();
  /** Since the turn began or was last continued. */
  turn = noCost();
  #priceOf: PriceOf = () => undefined;
  /** The turns that were billed, each with the index of its `end` entry. */
  readonly turns: { end: number; responses: EntryOf<'response'>[]; cost: Cost }[] = [];
  #responses: EntryOf<'response'>[] = [];
  readonly #subagents = new Map<string, EntryOf<'response'>[]>();

  apply(entry: Entry, index: number): void {
    if (entry.type === 'subagent' && entry.entry.type === 'response') {
      this.#subagents.set(entry.id, [...(this.#subagents.get(entry.id) ?? []), entry.entry]);
      this.apply(entry.entry, index);
    } else if (entry.type === 'response') {
      this.#responses.push(entry);
      this.turn = addCost(this.turn, entry, this.#priceOf);
      this.total = addCost(this.total, entry, this.#priceOf);
    } else if (entry.type === 'end' && this.#responses.length > 0) {
      this.turns.push({ end: index, responses: this.#responses, cost: this.turn });
      [this.#responses, this.turn] = [[], noCost()];
    }
  }

  /** It is part of its turn's cost. */
  ofSubagent(id: string): Cost {
    return this.#sum(this.#subagents.get(id) ?? []);
  }

  /** The log holds tokens and no dollars, so a price that is given later applies to the whole chat. */
  setPrices(priceOf: PriceOf): void {
    this.#priceOf = priceOf;
    for (const turn of this.turns) turn.cost = this.#sum(turn.responses);
    this.turn = this.#sum(this.#responses);
    this.total = this.#sum([...this.turns.flatMap(({ responses }) => responses), ...this.#responses]);
  }

  #sum(responses: EntryOf<'response'>[]): Cost {
    return responses.reduce((cost, response) => addCost(cost, response, this.#priceOf), noCost());
  }
}
