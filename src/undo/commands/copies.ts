import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

export interface Copy {
  offset: number;
  length: number;
}

const unreachable = new FinalizationRegistry((descriptor: number) => fs.closeSync(descriptor));

/**
 * The content of the workspace's files, one after another in a temporary file. That file loses its name at once, so no
 * command comes across it, and it goes with the window, even in a crash.
 */
export class Copies {
  size = 0;
  readonly #descriptor: number;

  constructor() {
    const file = path.join(os.tmpdir(), `outrider-undo-${randomUUID()}`);
    this.#descriptor = fs.openSync(file, 'wx+', 0o600);
    unreachable.register(this, this.#descriptor);
    fs.unlinkSync(file);
  }

  add(bytes: Uint8Array): Copy {
    const copy = { offset: this.size, length: bytes.length };
    if (fs.writeSync(this.#descriptor, bytes, 0, copy.length, copy.offset) < copy.length)
      throw new Error('The disk is full.');
    this.size += copy.length;
    return copy;
  }

  read({ offset, length }: Copy): Uint8Array {
    const bytes = Buffer.alloc(length);
    fs.readSync(this.#descriptor, bytes, 0, length, offset);
    return bytes;
  }
}
