import type { Overview } from '../../log/entry';
import { isDeniedPath } from '../../policy/permissions/decide';
import { describeWorkspace } from '../../workspace/overview/overview';
import type { Surroundings } from './updates';
import { isDeniedNow } from './withhold';

/**
 * It is made once, since the system prompt holds it, and again only if it names a path that has since been denied.
 * Nothing from a workspace that is not trusted goes into the system prompt.
 */
export async function overviewFor(
  { log, policy, workspace }: Surroundings,
  signal: AbortSignal,
): Promise<Overview | undefined> {
  if (!policy.trusted) return undefined;
  const known = log.history.setup?.overview;
  if (known && !known.files.some((file) => isDeniedNow(file, policy, workspace.roots()))) return known;
  return describeWorkspace(workspace, { isDenied: (path) => isDeniedPath(path, policy), signal });
}
