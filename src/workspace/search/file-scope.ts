import { existsSync } from 'node:fs';
import path from 'node:path';
import type { PathUse } from '../../policy/permissions/effect';
import { aliasesOf, linksOf, realOrSame, relativeWithin, shownPath } from '../paths';
import type { Root, Workspace } from '../workspace';
import { globMatcher } from './glob';

export interface FileQuery {
  glob?: string;
  includeIgnored?: boolean;
  /** How many levels of folders to enter; 1 is the root alone. */
  depth?: number;
  isDenied(path: PathUse): boolean;
  signal: AbortSignal;
}

/** The files of one root that a query covers. */
export interface FileScope {
  root: Root;
  /** Makes ripgrep walk these files, and perhaps some more. */
  args: string[];
  /** Takes a path within the root, and returns it in full if it belongs. */
  admit(relative: string): PathUse | undefined;
}

export function fileScopes(workspace: Workspace, query: FileQuery): FileScope[] {
  const roots = workspace.roots();
  if (roots.length === 0) throw new Error('No folder is open, so there are no files to look through.');
  // A workspace file may name a folder that is not checked out.
  const globs = globsByRoot(roots, query.glob ?? '').filter(({ root }) => existsSync(root.real));
  if (globs.length === 0) throw new Error('The workspace folder does not exist on disk.');
  const links = linksOf(roots);
  return globs.map(({ root, glob: given, anchored }) => {
    const glob = anchored ? throughLinks(root, given) : given;
    // A leading ! excludes, unless a folder is really called so.
    const isName = glob.startsWith('!') && existsSync(path.join(root.real, glob.split('/')[0] ?? ''));
    const matches = globMatcher(glob, anchored, !isName);
    const nested = roots.flatMap((other) => relativeWithin(root.real, other.real) || []);
    const [named, real] = [path.join(root.path, path.sep), path.join(root.real, path.sep)];
    return {
      root,
      args: [
        ...ignoreArgs(workspace, root, query),
        ...(anchored ? prefixArgs(glob.normalize()) : []),
        ...extensionArgs(glob),
      ],
      admit(relative) {
        if (!matches(relative)) return undefined;
        const native = relative.replaceAll('/', path.sep);
        const shown = shownPath(roots, root, relative);
        const file = {
          shown,
          named: named + native,
          real: real + native,
          inside: true,
          ...aliasesOf(links, real + native),
        };
        const ofInnerRoot = nested.some((folder) => relative.startsWith(`${folder}/`));
        return ofInnerRoot || query.isDenied(file) ? undefined : file;
      },
    };
  });
}

function globsByRoot(roots: Root[], input: string) {
  const slashed = input.trim().replaceAll(path.sep, '/');
  const glob = slashed.replace(/^\.(\/|$)|\/+$/g, '');
  if (path.isAbsolute(slashed) || glob.split('/').includes('..')) {
    for (const root of roots.toSorted((a, b) => b.path.length - a.path.length)) {
      // Programs print real paths, which differ under a link or on a mapped drive.
      const absolute = path.resolve(root.path, slashed);
      const within = relativeWithin(root.path, absolute) ?? relativeWithin(root.real, absolute);
      if (within !== undefined) return [{ root, glob: within, anchored: true }];
    }
    throw new Error(`${input} is outside the workspace. Listing and search cover the workspace only.`);
  }
  const [first, ...rest] = glob.split('/');
  const root = roots.length > 1 ? roots.find(({ name }) => name === first) : undefined;
  if (root) return [{ root, glob: rest.join('/'), anchored: true }];
  return roots.map((each) => ({ root: each, glob, anchored: slashed.includes('/') }));
}

/** ripgrep follows no links, and pnpm installs each package as one. A link out of the root is left as it is. */
function throughLinks(root: Root, glob: string): string {
  const literal = /^[^*?!{[]+(?=\/|$)/.exec(glob)?.[0];
  const real = literal && relativeWithin(root.real, realOrSame(path.join(root.real, literal)));
  return real ? real + glob.slice(literal.length) : glob;
}

function ignoreArgs(workspace: Workspace, root: Root, { includeIgnored, depth }: FileQuery): string[] {
  // Results are read line by line, so a name with a line break in it could pass for another.
  const always = ['--hidden', '--path-separator=/', '--glob=!.git', '--glob=!*\n*'];
  if (depth) always.push(`--max-depth=${depth}`);
  if (includeIgnored) return [...always, '--no-ignore'];
  const excludes = workspace.searchSettings(root).excludes.map((glob) => `--glob=!/${glob.replace(/^\.?\//, '')}`);
  // The flag also lets ignore files from above a repository apply, so a repository goes without it.
  return [...always, ...excludes, ...(existsSync(path.join(root.real, '.git')) ? [] : ['--no-require-git'])];
}

/**
 * Prunes every path that departs from the glob's literal beginning. Naming that folder to ripgrep would be simpler,
 * but ripgrep enters a named folder even if it is ignored or a link out of the workspace.
 */
export function prefixArgs(glob: string): string[] {
  const literal = /^[\w./-]*/.exec(glob)?.[0] ?? '';
  return [...literal.matchAll(/\w/g)].map((letter) => `--glob=!/${literal.slice(0, letter.index)}[!${letter[0]}]*`);
}

function extensionArgs(glob: string): string[] {
  const extension = /^[^!]*\*(\.\w+|\.\{\w+(?:,\w+)+\})$/.exec(glob)?.[1];
  return extension ? [`--type-add=wanted:*${extension}`, '--type=wanted'] : [];
}
