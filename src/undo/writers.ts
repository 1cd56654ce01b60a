import { sha256 } from '../base/hash';
import type { Workspace } from '../workspace/workspace';
import { Baseline, type Difference } from './commands/baseline';
import type { Copies } from './commands/copies';
import { TooManyFiles, type Coverage } from './commands/file-list';

/** A write that is known not to be a command's: a file tool's, an undo's or the user's. Null stands for no file. */
export interface Write {
  real: string;
  /** The hashes of what it found and of what it left, as far as they are known. */
  found?: string | null;
  left?: string | null;
  /** What it left. Only the latest write to a file keeps this. */
  bytes?: Uint8Array;
  /** Another write to the file was under way at the same time. */
  overlapped?: boolean;
}

/** What has happened to the workspace's files while one chat's commands ran. */
export interface Watch {
  /** With `shared`, something besides this chat's command may have made the difference. */
  differences: Map<string, Difference & { shared: boolean }>;
  writes: Map<string, Write[]>;
  /** While the first snapshot is taken, a command is waited for, or only background commands run. */
  phase: 'starting' | 'foreground' | 'background';
}

export const hashOf = (bytes: Uint8Array | undefined): string | null => (bytes ? sha256(bytes) : null);

const ofWorkspace = new WeakMap<Workspace, Writers>();

/** Everyone who writes to one window's files, so that no chat's undo takes another's work, or the user's, for its own. */
export class Writers {
  readonly #watches = new Set<Watch>();
  readonly #underWay = new Set<Write>();
  #baseline?: Baseline;
  #updating: Promise<unknown> = Promise.resolve();
  #refusal?: { key: string; error: TooManyFiles };

  static of(workspace: Workspace): Writers {
    const writers = ofWorkspace.get(workspace) ?? new Writers();
    ofWorkspace.set(workspace, writers);
    return writers;
  }

  get isWatched(): boolean {
    return this.#watches.size > 0;
  }

  beginWrite(real: string, found: Uint8Array | undefined): Write {
    const write: Write = { real, found: hashOf(found) };
    for (const other of this.#underWay) if (other.real === real) [other.overlapped, write.overlapped] = [true, true];
    this.#underWay.add(write);
    this.noteWrite(write);
    return write;
  }

  /** Without `now`, what it left is not known. */
  endWrite(write: Write, now?: { bytes?: Uint8Array }): void {
    this.#underWay.delete(write);
    if (now) Object.assign(write, { left: hashOf(now.bytes), bytes: now.bytes });
  }

  noteWrite(write: Write): void {
    for (const { writes } of this.#watches) {
      const earlier = writes.get(write.real) ?? [];
      delete earlier.at(-1)?.bytes;
      writes.set(write.real, [...earlier, write]);
    }
  }

  /** It is told of differences once it has left the phase `starting`. */
  watch(): Watch {
    const writes = new Map([...this.#underWay].map((write) => [write.real, [write]]));
    const watch: Watch = { differences: new Map(), writes, phase: 'starting' };
    this.#watches.add(watch);
    return watch;
  }

  unwatch(watch: Watch): void {
    this.#watches.delete(watch);
  }

  /** Takes a snapshot, and tells the watches what has changed. `then` runs before any later snapshot is taken. */
  snapshot<Result>(coverage: Coverage, then: (copies: Copies) => Result): Promise<Result> {
    const done = this.#updating.then(async () => then(await this.#update(coverage)));
    this.#updating = done.catch(() => undefined);
    return done;
  }

  async #update(coverage: Coverage): Promise<Copies> {
    if (this.#refusal?.key === coverage.key) throw this.#refusal.error;
    const watches = [...this.#watches].filter(({ phase }) => phase !== 'starting');
    if (!this.#baseline || (this.#baseline.isWasteful && watches.length === 0)) this.#baseline = new Baseline();
    const differences = await this.#baseline.update(coverage).catch((error: unknown) => {
      this.#baseline = undefined;
      if (error instanceof TooManyFiles) this.#refusal = { key: coverage.key, error };
      throw error;
    });
    for (const watch of watches) {
      const shared = watches.length > 1 || watch.phase === 'background';
      for (const difference of differences) {
        const first = watch.differences.get(difference.real) ?? { ...difference, shared };
        watch.differences.set(difference.real, { ...first, after: difference.after, shared: shared || first.shared });
      }
    }
    return this.#baseline.copies;
  }
}
