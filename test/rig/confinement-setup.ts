import { prepareConfinement } from './programs';

/** Vitest's global setup. */
export async function setup() {
  await prepareConfinement();
}
