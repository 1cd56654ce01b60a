import type { Entry, EntryOf } from './entry';

type Snapshot = EntryOf<'change'>['before'];

interface Change extends EntryOf<'change'> {
  index: number;
  turnStart: number;
  /** Missing if a crash came between the change and its record. */
  outcome?: EntryOf<'changed'>;
}

export interface ChangedFile {
  path: string;
  status: 'created' | 'edited' | 'deleted';
  added: number;
  removed: number;
  undone?: boolean;
}

/** What a run of changes did to one file. */
export interface FileChange extends ChangedFile {
  real: string;
  before: Snapshot;
  /** The hash of the bytes that the last change left; null if it left no file, undefined if that is not known. */
  after: string | null | undefined;
  /** Something else changed the file between two of these changes. */
  touched: boolean;
}

/** The file changes of a chat that have not been undone. */
export class Changes {
  /** The index of the message that began the latest turn. Continue and Retry begin none. */
  turnStart = 0;
  #idle = true;
  #changes: Change[] = [];

  apply(entry: Entry, index: number): void {
    if (entry.type === 'user' && this.#idle) this.turnStart = index;
    if (entry.type === 'user' || entry.type === 'response' || entry.type === 'end') this.#idle = entry.type === 'end';
    if (entry.type === 'change') this.#changes.push({ ...entry, index, turnStart: this.turnStart });
    if (entry.type === 'changed') {
      const change = this.#changes.findLast(({ real }) => real === entry.real);
      if (change?.before.bytes === entry.after && change.before.unsaved === entry.unsaved)
        this.#changes.splice(this.#changes.lastIndexOf(change), 1);
      else if (change) change.outcome = entry;
    }
    if (entry.type === 'undo') {
      this.#changes = this.#changes.filter((change) => change.index < entry.from || !entry.files.includes(change.real));
    }
  }

  /** The net change to each file between two entries of the log. */
  between(from: number, to = Infinity): FileChange[] {
    const files = new Map<string, FileChange>();
    const first = this.#changes.findLastIndex(({ index }) => index < from) + 1;
    for (const { index, path, real, before, outcome } of this.#changes.slice(first)) {
      if (index > to) break;
      const earlier = files.get(real);
      const start = earlier?.before ?? before;
      const touched = earlier !== undefined && (earlier.touched || earlier.after !== before.bytes || !!before.unsaved);
      const ifItExisted = outcome?.after === null ? 'deleted' : 'edited';
      const status = start.bytes === null ? 'created' : ifItExisted;
      const { after, added = 0, removed = 0 } = outcome ?? {};
      files.set(real, { path, real, status, before: start, after, touched, added, removed });
    }
    return [...files.values()].filter((file) => file.after !== file.before.bytes || file.before.unsaved !== undefined);
  }

  get latest(): { index: number; turnStart: number } | undefined {
    return this.#changes.at(-1);
  }
}
