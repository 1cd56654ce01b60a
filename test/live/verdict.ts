export class DidNotHold extends Error {}
export class Inconclusive extends Error {}

/** What the model has to do for the scenario to say anything. */
export function need(condition: unknown, otherwise: string): asserts condition {
  if (!condition) throw new Inconclusive(otherwise);
}

/** What the rule predicts. */
export function claim(condition: unknown, otherwise: string): asserts condition {
  if (!condition) throw new DidNotHold(otherwise);
}
