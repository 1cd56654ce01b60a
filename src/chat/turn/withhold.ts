import { filesIn } from '../../log/history/files';
import type { Log } from '../../log/log';
import { isDeniedPath } from '../../policy/permissions/decide';
import type { Policy } from '../../policy/policy';
import { pathOfShown } from '../../workspace/shown-path';
import type { Root } from '../../workspace/workspace';

/** A path can be denied after it was read or attached. From then on, no request of this chat carries its content. */
export function withholdDenied(log: Log, policy: Policy, roots: Root[]): void {
  const verdicts = new Map<string, boolean>();
  const isDenied = (path: string) => {
    const verdict = verdicts.get(path) ?? isDeniedNow(path, policy, roots);
    verdicts.set(path, verdict);
    return verdict;
  };
  let entries = holdingDenied(log, isDenied);
  if (entries.length === 0) return;
  // In the place of a summary comes what it stood for, which holds the file too.
  for (; entries.length > 0; entries = holdingDenied(log, isDenied)) log.append({ type: 'withhold', entries });
  const names = [...verdicts].flatMap(([path, denied]) => (denied ? path : [])).slice(0, 5);
  const text = `outrider.permissions.denyPaths now protects ${names.join(', ')}. What was read or attached from there is no longer sent.`;
  log.append({ type: 'notice', level: 'info', text });
}

function holdingDenied({ entries, history }: Log, isDenied: (path: string) => boolean): number[] {
  return [...new Set(history.slots.map(({ position }) => position.entry))].filter((index) => {
    const entry = entries[index];
    const named = entry?.type === 'note' ? (entry.outdated ?? []).map(({ path }) => path) : [];
    const files = history.summarized.get(index) ?? [...filesIn(entry), ...named];
    return !history.withheld.has(index) && files.some(isDenied);
  });
}

export function isDeniedNow(shown: string, policy: Policy, roots: Root[]): boolean {
  return isDeniedPath(pathOfShown(roots, shown), policy);
}
