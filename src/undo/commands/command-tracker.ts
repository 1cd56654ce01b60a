import { once } from 'node:events';
import nodePath from 'node:path';
import { errorText } from '../../base/errors';
import { byteSize, shorten } from '../../base/text';
import { isDeniedPath } from '../../policy/permissions/decide';
import type { Policy } from '../../policy/policy';
import { describePath, linksOf } from '../../workspace/paths';
import { unsavedText } from '../../workspace/files/text-file';
import { logAfter, logBefore, type UndoParts } from '../record';
import { Writers, type Watch } from '../writers';
import { attribute } from './attribute';
import { LARGEST_FILE, MOST_BYTES } from './baseline';
import type { Coverage } from './file-list';
import { Pace } from './stamp';

interface TrackerParts extends UndoParts {
  policy(): Policy;
  hasBackgroundCommands(): boolean;
  signal: AbortSignal;
}

/** Logs what one turn's commands do to the workspace's files, from a snapshot before each and one after it. */
export class CommandTracker {
  readonly #writers: Writers;
  /** Between commands there is one only while a command runs in the background. */
  #watch?: Watch;
  #recording = Promise.resolve();
  #failed = false;
  readonly #stopped: Promise<unknown>;

  constructor(private readonly parts: TrackerParts) {
    this.#writers = Writers.of(parts.workspace);
    this.#stopped = once(parts.signal, 'abort');
  }

  /** To be awaited before a command. What it returns is to be called once the command has ended. */
  async begin(): Promise<() => Promise<void>> {
    const { signal } = this.parts;
    if (this.#watch) {
      await this.#record('foreground');
    } else if (!signal.aborted) {
      const watch = this.#writers.watch();
      this.#watch = watch;
      const ready = this.#writers.snapshot(this.#coverage(), () => (watch.phase = 'foreground'));
      // The first snapshot of a large workspace takes seconds, and Stop does not wait for it.
      await Promise.race([ready, this.#stopped]).catch((error: unknown) => this.#fail(error));
    }
    return () => this.#record(this.parts.hasBackgroundCommands() ? 'background' : undefined);
  }

  /** To be awaited before an edit, so that the log has the changes to a file in their order. */
  catchUp(): Promise<void> {
    return this.#record('background');
  }

  /** To be awaited before the turn ends. */
  finish(): Promise<void> {
    return this.#record(undefined);
  }

  /** Without a next phase, the watch ends. */
  #record(next: Watch['phase'] | undefined): Promise<void> {
    return (this.#recording = this.#recording.then(async () => {
      const watch = this.#watch;
      if (!watch || watch.phase === 'starting') return this.#close();
      try {
        const found = await this.#writers.snapshot(this.#coverage(), (copies) => {
          const seen = { ...watch };
          if (next) Object.assign(watch, { differences: new Map(), writes: new Map(), phase: next });
          else this.#close();
          return attribute(seen, copies);
        });
        await this.#log(found);
      } catch (error) {
        this.#fail(error);
      }
    }));
  }

  async #log({ changes, notKept }: ReturnType<typeof attribute>): Promise<void> {
    const { parts } = this;
    const { workspace, log } = parts;
    const describe = this.#describer();
    const earlier = new Map(log.changes.between(log.changes.turnStart).map((file) => [file.real, file]));
    const pace = new Pace();
    for (const change of changes) {
      if (pace.isDue) await pace.rest();
      const ends = change.map((end) => ({ ...end, path: describe(end.real), before: end.before() }));
      if (ends.some(({ path }) => isDeniedPath(path, parts.policy()))) continue;
      for (const { path, before } of ends) logBefore(parts, path, before, { byCommand: true });
      for (const { path, before, after, shared } of ends) {
        const now = after();
        const typedIn = unsavedText(workspace, path) !== undefined;
        await logAfter(parts, path, { first: earlier.get(path.real) ?? before, now, shared, typedIn });
      }
    }
    if (notKept.length === 0) return;
    const names = shorten(notKept.map((real) => describe(real).shown).join(', '), 500);
    const limits = `${byteSize(LARGEST_FILE)} each and ${byteSize(MOST_BYTES)} in all`;
    const text = `Undo does not cover what a command did to ${names}. It keeps readable files of up to ${limits}.`;
    log.append({ type: 'notice', level: 'warning', text });
  }

  #describer() {
    const roots = this.parts.workspace.roots();
    const links = linksOf(roots);
    return (real: string) => describePath(roots, real, real, nodePath, links);
  }

  #coverage(): Coverage {
    const policy = this.parts.policy();
    const roots = this.parts.workspace.roots();
    const describe = this.#describer();
    return {
      key: JSON.stringify([roots, linksOf(roots), policy.permissions.denyPaths]),
      roots: roots.map(({ real }) => real),
      isDenied: (real) => isDeniedPath(describe(real), policy),
    };
  }

  #close(): void {
    if (this.#watch) this.#writers.unwatch(this.#watch);
    this.#watch = undefined;
  }

  #fail(error: unknown): void {
    this.#close();
    const text = `Undo does not cover this turn's commands. ${errorText(error)}`;
    if (!this.#failed) this.parts.log.append({ type: 'notice', level: 'warning', text });
    this.#failed = true;
  }
}
