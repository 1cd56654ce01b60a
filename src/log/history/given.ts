import type { GivenFile } from '../entry';
import type { Log } from '../log';

export interface Given extends GivenFile {
  /** It came with a file that the model read or edited, and not for the whole chat. */
  withResult: boolean;
}

export const givenKey = ({ path, listed }: Pick<GivenFile, 'path' | 'listed'>): string =>
  listed ? `listed ${path}` : path;

/** The version of each instruction file that the next request carries. What compaction or a rollback took is not here. */
export function givenInstructions({ history, entries }: Log): Map<string, Given> {
  const given = new Map<string, Given>();
  const add = (files: GivenFile[] = [], withResult = false) => {
    for (const file of files) given.set(givenKey(file), { ...file, withResult });
  };
  add(history.setup?.instructions);
  for (const { position } of history.slots) {
    const entry = entries[position.entry];
    if (
      (entry?.type === 'note' || entry?.type === 'result') &&
      entry.instructions &&
      !history.withheld.has(position.entry)
    )
      add(entry.instructions, entry.type === 'result');
  }
  return given;
}
