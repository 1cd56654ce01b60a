import type { Readable } from 'node:stream';

/** Far more than a server or a watcher logs, and a small share of what one core can read. */
const BYTES_PER_MS = 1000;
/** This much is read at full speed. */
const BURST_BYTES = 8_000_000;

/** Pauses a process's output when it floods. Nothing is dropped: the pipe fills, and the process waits. */
export function limitRate(output: Readable, isRunning: () => boolean): void {
  let allowance = BURST_BYTES;
  let readAt = performance.now();
  output.on('data', ({ length }: Buffer) => {
    const now = performance.now();
    allowance = Math.min(BURST_BYTES, allowance + (now - readAt) * BYTES_PER_MS) - length;
    readAt = now;
    // What an ended process has left in the pipe is waited for only briefly.
    if (allowance >= 0 || !isRunning()) return;
    output.pause();
    setTimeout(() => output.resume(), -allowance / BYTES_PER_MS);
  });
}
