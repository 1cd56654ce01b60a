import type { Entry } from '../entry';

/** Stands for the hash of a file that the model was told to disregard. */
export const WITHDRAWN = 'withdrawn';

/** The files whose text an entry holds, by the paths that the user sees. A summary's are in `History.summarized`. */
export function filesIn(entry: Entry | undefined): string[] {
  const shared = entry && 'files' in entry && entry.type !== 'undo' ? (entry.files ?? []) : [];
  const given = entry && 'instructions' in entry ? (entry.instructions ?? []) : [];
  return [...shared, ...given].flatMap(({ path, hash }) => (hash === WITHDRAWN ? [] : path));
}
