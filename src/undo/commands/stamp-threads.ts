import { once } from 'node:events';
import type { lstatSync } from 'node:fs';
import os from 'node:os';
import { Worker, type MessagePort } from 'node:worker_threads';
import { isUnchanged, type Stamp } from './stamp';

/** With fewer files than this, the threads would cost more than they save. */
export const MANY_FILES = 2000;
const MOST_THREADS = 4;
const IDLE_MS = 60_000;

/** A thread runs this from its text, so it can use nothing but its arguments. A file that cannot be looked at gives zeros. */
function answerWithStamps(port: MessagePort, lstat: typeof lstatSync): void {
  port.on('message', (joined: string) => {
    const paths = joined.split('\0');
    const stamps = new Float64Array(paths.length * 4);
    for (const [index, path] of paths.entries()) {
      try {
        const { mtimeMs, ctimeMs, size, ino } = lstat(path);
        stamps.set([mtimeMs, ctimeMs, size, ino], index * 4);
      } catch {
        // It counts as changed, and the closer look finds out why.
      }
    }
    port.postMessage(stamps, [stamps.buffer]);
  });
}

function startThread(): Worker {
  const script = `(${String(answerWithStamps)})(require('worker_threads').parentPort, require('fs').lstatSync)`;
  const thread = new Worker(script, { eval: true, execArgv: [] });
  thread.unref();
  return thread;
}

/** Looks at a large workspace's files on several cores, as git does, and leaves the editor's thread free meanwhile. */
export class StampThreads {
  #threads: Worker[] = [];
  #idle?: NodeJS.Timeout;

  /** The files that need a closer look, in their order. Calls must not overlap. */
  async mayHaveChanged<File extends { path: string }>(files: File[], known: (file: File) => Stamp | undefined) {
    if (files.length < MANY_FILES) return files;
    clearTimeout(this.#idle);
    const count = Math.min(os.availableParallelism(), MOST_THREADS);
    while (this.#threads.length < count) this.#threads.push(startThread());
    const share = Math.ceil(files.length / count);
    const parts = this.#threads.map(async (thread, number) => {
      const part = files.slice(number * share, (number + 1) * share);
      thread.postMessage(part.map(({ path }) => path).join('\0'));
      const [stamps] = (await once(thread, 'message')) as [Float64Array];
      return part.filter((file, index) => !isUnchanged(known(file), stampAt(stamps, index)));
    });
    try {
      return (await Promise.all(parts)).flat();
    } finally {
      this.#idle = setTimeout(() => this.#end(), IDLE_MS).unref();
    }
  }

  #end(): void {
    for (const thread of this.#threads.splice(0)) void thread.terminate();
  }
}

function stampAt(stamps: Float64Array, index: number) {
  const field = (offset: number) => stamps[index * 4 + offset] ?? 0;
  return { mtimeMs: field(0), ctimeMs: field(1), size: field(2), ino: field(3) };
}
