import fs from 'node:fs/promises';
import nodePath from 'node:path';
import type { PathUse } from '../../policy/permissions/effect';

// Windows and macOS find a file under its name in any letter case, and a real path has the case that is on disk.

export const differOnlyInCase = (a: string, b: string) => a !== b && a.toLowerCase() === b.toLowerCase();

/** The path with its last name as it was asked for, where that leads to a file whose own name has another case. */
export async function asSpelt(path: PathUse): Promise<PathUse> {
  const [asked, own] = [nodePath.basename(path.named), nodePath.basename(path.real)];
  if (!differOnlyInCase(asked, own) || (await fs.lstat(path.named)).isSymbolicLink()) return path;
  const respelt = (text: string) => text.slice(0, -own.length) + asked;
  return { ...path, real: respelt(path.real), shown: respelt(path.shown) };
}

/** Whether what is found at a real path is a file that has since been given another case. */
export async function wasRespelt({ real }: PathUse): Promise<boolean> {
  return differOnlyInCase(real, await fs.realpath(real).catch(() => real));
}
