import fs from 'node:fs';
import type { Policy } from '../../../policy/policy';
import { realOrSame } from '../../../workspace/paths';
import { inHome, isWithin, secretsOutside } from './outside';
import { survey, type Found } from './survey';

/** What one command may do with files. Every path is real, and exists. */
export interface FileRules {
  roots: string[];
  writable: string[];
  /** Read-only, though they lie in something writable. */
  sensitive: Found['sensitive'];
  /** Hidden, in the workspace and outside it. */
  denied: string[];
  secrets: string[];
}

export const existing = (paths: string[]): string[] =>
  [...new Set(paths.filter((each) => fs.existsSync(each)).map(realOrSame))].sort();

/** One inside another is left out, since a command could swap it for a link to anywhere. */
function grantedPaths(roots: string[], policy: Policy): string[] {
  const named = policy.commands.writablePaths.map(inHome);
  const outermost = named.filter(
    (each) => ![...roots, ...named].some((other) => other !== each && isWithin(each, other)),
  );
  for (const each of outermost) if (!fs.existsSync(each)) fs.mkdirSync(each, { recursive: true });
  return existing(outermost);
}

async function surveyAll(roots: string[], writable: string[], policy: Policy): Promise<Found> {
  const { denyPaths } = policy.permissions;
  const folders = [...new Set([...roots, ...writable])];
  const found = await Promise.all(folders.map((folder) => survey(folder, denyPaths, roots.includes(folder))));
  return { denied: found.flatMap(({ denied }) => denied), sensitive: found.flatMap(({ sensitive }) => sensitive) };
}

export async function fileRules(
  { roots, editorStorage }: { roots: string[]; editorStorage: string[] },
  policy: Policy,
  mayWrite: boolean,
): Promise<FileRules> {
  const writable = mayWrite ? [...roots, ...grantedPaths(roots, policy)] : [];
  const { denied, sensitive } = await surveyAll(roots, writable, policy);
  const secrets = [...editorStorage, ...(await secretsOutside(roots, policy.permissions.denyPaths))];
  return {
    roots,
    writable,
    sensitive: mayWrite ? sensitive : [],
    denied: existing(denied),
    secrets: existing(secrets),
  };
}

/** The sensitive paths that have appeared since the rules were made: no mount can guard a name at every depth. */
export async function newlySensitive({ roots, writable, sensitive }: FileRules, policy: Policy): Promise<string[]> {
  if (writable.length === 0) return [];
  const before = new Map(sensitive.map(({ named, real }) => [named, real]));
  const now = await surveyAll(roots, writable, policy);
  return [...new Set(now.sensitive.filter(({ named, real }) => before.get(named) !== real).map(({ named }) => named))];
}

/** Gives a file or folder a name under which nothing acts on it, and returns that, unless it fails. Nothing is lost. */
export function setAside(named: string): string | undefined {
  let aside = `${named}.blocked`;
  for (let copy = 2; fs.lstatSync(aside, { throwIfNoEntry: false }); copy++) aside = `${named}.${copy}.blocked`;
  try {
    fs.renameSync(named, aside);
    return aside;
  } catch {
    return undefined;
  }
}
