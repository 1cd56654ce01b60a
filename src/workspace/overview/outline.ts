/** A file, or a folder with how many files are in it. `file` is the file itself, or one of those. */
export interface OutlineEntry {
  path: string;
  count?: number;
  file: string;
}

interface Folder {
  path: string;
  files: string[];
}

/**
 * As much of a tree as fits. The top level comes first. Then folders give way to their content, the shallowest first,
 * and of those the fullest. `rest` counts the entries of the top level that did not fit.
 */
export function outlineOf(files: string[], room: number, cost: (entry: OutlineEntry) => number) {
  const top = contentOf({ path: '', files: files.toSorted() });
  const entries = new Set<OutlineEntry>();
  for (const { entry } of top) {
    if (cost(entry) > room) break;
    room -= cost(entry);
    entries.add(entry);
  }
  const rest = top.length - entries.size;
  const waiting = rest > 0 ? [] : top;
  for (const { entry, folder } of waiting) {
    const content = folder ? contentOf(folder) : [];
    const more = content.reduce((sum, each) => sum + cost(each.entry), -cost(entry));
    if (!folder || more > room) continue;
    room -= more;
    entries.delete(entry);
    for (const each of content) entries.add(each.entry);
    waiting.push(...content);
  }
  return { entries: [...entries].sort((a, b) => (a.path < b.path ? -1 : 1)), rest };
}

/** Its folders, the fullest first, and then its files. */
function contentOf({ path, files }: Folder): { entry: OutlineEntry; folder?: Folder }[] {
  const byPath = new Map<string, string[]>();
  const own: string[] = [];
  for (const file of files) {
    const inner = file.slice(0, file.indexOf('/', path.length) + 1);
    if (inner && !byPath.has(inner)) byPath.set(inner, []);
    (byPath.get(inner) ?? own).push(file);
  }
  const folders = [...byPath].sort((a, b) => b[1].length - a[1].length);
  return [
    ...folders.map(([inner, inside]) => ({
      entry: { path: inner, count: inside.length, file: inside[0] ?? inner },
      folder: { path: inner, files: inside },
    })),
    ...own.map((file) => ({ entry: { path: file, file } })),
  ];
}
