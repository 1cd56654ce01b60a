import { createHash } from 'node:crypto';

/** Random choices that a seed repeats. */
export class Dice {
  #pool = Buffer.alloc(0);
  #refills = 0;

  constructor(private readonly seed: string) {}

  below(limit: number): number {
    if (this.#pool.length === 0) this.#pool = createHash('sha512').update(`${this.seed} ${this.#refills++}`).digest();
    const value = this.#pool.readUInt16LE();
    this.#pool = this.#pool.subarray(2);
    return value % limit;
  }

  chance(percent: number): boolean {
    return this.below(100) < percent;
  }

  pick<Value>(values: readonly Value[]): Value {
    return values[this.below(values.length)];
  }
}
