import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 15;
let since = 0;

/** Awaited in every loop over rows, so that the extension host is never held for long. */
export async function yieldToEventLoop(): Promise<void> {
  if (performance.now() - since < SLICE_MS) return;
  await setImmediate();
  since = performance.now();
}
