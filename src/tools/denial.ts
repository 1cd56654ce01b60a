import type { PathUse } from '../policy/permissions/effect';
import type { CallContext } from './tool';

/** Policy refuses such a call before it runs, unless the setting changed while an approval waited. */
export function refuseDenied(path: PathUse, context: CallContext): void {
  if (context.isDenied(path)) throw new Error(`${path.shown} is barred by outrider.permissions.denyPaths.`);
}
