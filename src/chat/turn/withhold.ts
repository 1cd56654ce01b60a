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
  const entries = [...new Set(log.history.slots.map(({ position }) => position.entry))].filter((index) => {
    const entry = log.entries[index];
    const files = entry?.type === 'user' || entry?.type === 'result' ? entry.files : undefined;
    const given = entry?.type === 'note' || entry?.type === 'result' ? entry.instructions : undefined;
    return !log.history.withheld.has(index) && [...(files ?? []), ...(given ?? [])].some(({ path }) => isDenied(path));
  });
  if (entries.length === 0) return;
  log.append({ type: 'withhold', entries });
  const names = [...verdicts].flatMap(([path, denied]) => (denied ? path : [])).slice(0, 5);
  const text = `outrider.permissions.denyPaths now protects ${names.join(', ')}. What was read or attached from there is no longer sent.`;
  log.append({ type: 'notice', level: 'info', text });
}

export function isDeniedNow(shown: string, policy: Policy, roots: Root[]): boolean {
  return isDeniedPath(pathOfShown(roots, shown), policy);
}
