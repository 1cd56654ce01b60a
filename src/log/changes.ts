import type { Entry, EntryOf } from './entry';

type Snapshot = EntryOf<'change'>['before'];

interface Change extends EntryOf<'change'> {
  index: number;
  turnStart: number;
  /** Missing if a crash came between the change and its record. */
  outcome?: EntryOf<'changed'>;
  /** The file at the other end of its move. */
  otherEnd?: string;
}

export interface ChangedFile {
  path: string;
  status: 'created' | 'edited' | 'deleted';
  added: number;
  removed: number;
  undone?: boolean;
  /** The files that moves have joined have the same number here, and are undone together. */
  move?: number;
}

/** What a run of changes did to one file. */
export interface FileChange extends ChangedFile {
  real: string;
  before: Snapshot;
  /** The hash of the bytes that the last change left; null if it left no file, undefined if that is not known. */
  after: string | null | undefined;
  modeAfter?: number;
  /** Something else changed the file during these changes, or between two of them. */
  touched: boolean;
  /** Only commands changed it, and meanwhile the editor had unsaved typing in it. */
  typedIn: boolean;
}

/** The file changes of a chat that have not been undone. */
export class Changes {
  /** The index of the message that began the latest turn. Continue and Retry begin none. */
  turnStart = 0;
  /** No turn is under way. */
  idle = true;
  #changes: Change[] = [];

  apply(entry: Entry, index: number): void {
    if (entry.type === 'user' && this.idle) this.turnStart = index;
    if (entry.type === 'user' || entry.type === 'response' || entry.type === 'end') this.idle = entry.type === 'end';
    if (entry.type === 'change') {
      const last = this.#changes.at(-1);
      const source = last?.index === index - 1 ? last : undefined;
      if (source) source.otherEnd = entry.real;
      this.#changes.push({ ...entry, index, turnStart: this.turnStart, otherEnd: source?.real });
    }
    if (entry.type === 'changed') {
      const change = this.#changes.findLast(({ real }) => real === entry.real);
      if (change && isAsBefore(change.before, entry.after, entry.mode) && change.before.unsaved === entry.unsaved)
        this.#changes.splice(this.#changes.lastIndexOf(change), 1);
      else if (change) change.outcome = entry;
    }
    if (entry.type === 'undo') {
      const undone = new Set(entry.files);
      this.#changes = this.#changes.filter((change) => change.index < entry.from || !undone.has(change.real));
    }
  }

  /** The net change to each file between two entries of the log. */
  between(from: number, to = Infinity): FileChange[] {
    const files = new Map<string, FileChange>();
    const first = this.#changes.findLastIndex(({ index }) => index < from) + 1;
    const changes = this.#changes.slice(first).filter(({ index }) => index <= to);
    const moves = numberMoves(changes);
    for (const { path, real, before, byCommand = false, outcome } of changes) {
      const earlier = files.get(real);
      const start = earlier?.before ?? before;
      const { after, mode, added = 0, removed = 0, shared = false, typedIn = false } = outcome ?? {};
      const inBetween =
        earlier !== undefined && (earlier.touched || earlier.after !== before.bytes || !!before.unsaved);
      const ifItExisted = after === null ? 'deleted' : 'edited';
      files.set(real, {
        path,
        real,
        added,
        removed,
        move: moves.get(real),
        status: start.bytes === null ? 'created' : ifItExisted,
        before: start,
        after,
        modeAfter: mode,
        touched: shared || inBetween,
        typedIn: byCommand && typedIn && (earlier?.typedIn ?? true),
      });
    }
    return [...files.values()].filter(
      ({ before, after, modeAfter }) => !isAsBefore(before, after, modeAfter) || before.unsaved !== undefined,
    );
  }

  get latest(): { index: number; turnStart: number } | undefined {
    return this.#changes.at(-1);
  }
}

function isAsBefore(before: Snapshot, bytes: string | null | undefined, mode: number | undefined): boolean {
  return before.bytes === bytes && (mode === undefined || mode === before.mode);
}

/** Gives one number to all the files that a move, or a chain of moves, has joined. */
function numberMoves(changes: readonly Change[]): Map<string, number> {
  const joined = new Map<string, string[]>();
  for (const { real, otherEnd } of changes) {
    if (otherEnd !== undefined) joined.set(real, [...(joined.get(real) ?? []), otherEnd]);
  }
  const numbers = new Map<string, number>();
  const mark = (real: string, number: number) => {
    if (numbers.has(real)) return;
    numbers.set(real, number);
    for (const other of joined.get(real) ?? []) mark(other, number);
  };
  for (const real of joined.keys()) mark(real, numbers.size);
  return numbers;
}
