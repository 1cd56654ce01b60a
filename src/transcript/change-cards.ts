import { count } from '../base/text';
import type { ChangedFile, Changes } from '../log/changes';
import type { EntryOf } from '../log/entry';
import type { Items } from './items';

export const NOT_COVERED =
  'What commands did to ignored or denied files, to git or outside the workspace is not covered.';

/** The list of changed files with which a turn ends. */
export class ChangeCards {
  readonly #ids: string[] = [];
  #lastEnd = 0;
  #lastCommand = -1;

  constructor(
    private readonly items: Items,
    private readonly changes: Changes,
  ) {}

  noteCommand(index: number): void {
    this.#lastCommand = index;
  }

  endTurn(index: number): void {
    const range = { from: this.changes.turnStart, to: index };
    const anyNew = (this.changes.latest?.index ?? 0) > this.#lastEnd;
    this.#lastEnd = index;
    const files = this.#files(range);
    if (!anyNew || files.length === 0) return;
    this.#ids.push(`e${index}.changes`);
    this.items.put({
      kind: 'changes',
      id: `e${index}.changes`,
      range,
      files,
      ranCommands: this.#lastCommand > range.from,
    });
  }

  /** A save that was under way at Stop can end after its turn. */
  showLateChange({ real }: EntryOf<'changed'>): void {
    const card = this.items.get(this.#ids.at(-1) ?? '');
    if (!this.changes.idle || card?.kind !== 'changes' || card.range.from !== this.changes.turnStart) return;
    const since = this.changes.between(card.range.to);
    if (!since.some((file) => file.real === real)) this.items.put({ ...card, files: this.#files(card.range) });
  }

  #files({ from, to }: { from: number; to: number }): ChangedFile[] {
    return this.changes
      .between(from, to)
      .map(({ path, status, added, removed, move }) => ({ path, status, added, removed, move }));
  }

  showUndo(entry: EntryOf<'undo'>, index: number): void {
    for (const card of this.#ids.map((id) => this.items.get(id))) {
      if (card?.kind !== 'changes' || card.range.to < entry.from) continue;
      const standing = new Set(this.changes.between(card.range.from, card.range.to).map(({ path }) => path));
      this.items.put({ ...card, files: card.files.map((file) => ({ ...file, undone: !standing.has(file.path) })) });
    }
    const caveat = this.#lastCommand > entry.from ? ` ${NOT_COVERED}` : '';
    const text = `Undid the edits to ${count(entry.files.length, 'file')}.${caveat}`;
    this.items.put({ kind: 'notice', id: `e${index}`, level: 'info', text });
  }
}
