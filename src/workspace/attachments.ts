import { isDeniedPath } from '../policy/permissions/decide';
import type { PathUse } from '../policy/permissions/effect';
import type { Policy } from '../policy/policy';
import { resolvePath } from './paths';
import type { Workspace } from './workspace';

/** The user chose this file, so it needs no approval, but the denied paths hold for them too. */
export async function attachablePath(workspace: Workspace, policy: Policy, input: string): Promise<PathUse> {
  const path = await resolvePath(workspace.roots(), input);
  if (isDeniedPath(path, policy)) throw new Error(`${path.shown} is protected by outrider.permissions.denyPaths.`);
  return path;
}
