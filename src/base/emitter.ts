export interface Subscription {
  dispose(): void;
}

/** Adds a listener. It has the shape of VS Code's own events. */
export type Listen<Value> = (listener: (value: Value) => unknown) => Subscription;

/** Tells any number of listeners, at once and in the order in which they were added. */
export class Emitter<Value = void> {
  #listeners: readonly { listener: (value: Value) => unknown }[] = [];

  readonly event: Listen<Value> = (listener) => {
    const added = { listener };
    this.#listeners = [...this.#listeners, added];
    return {
      dispose: () => {
        this.#listeners = this.#listeners.filter((other) => other !== added);
      },
    };
  };

  fire(value: Value): void {
    for (const { listener } of this.#listeners) listener(value);
  }
}
