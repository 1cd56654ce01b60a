import type { PathUse } from '../policy/permissions/effect';
import { absolutePath, describePath, realOrSame } from './paths';
import type { Root } from './workspace';

/** What a path that a chat has stored leads to now. */
export function pathOfShown(roots: Root[], shown: string): PathUse {
  try {
    const named = absolutePath(roots, shown);
    return describePath(roots, named, realOrSame(named));
  } catch {
    // The chat was made in another workspace, so the name is all there is to go by.
    return { shown, named: shown, real: shown, inside: true };
  }
}
