import picomatch from 'picomatch';
import type { PathUse } from './effect';

/** Globs that match at any depth, in any letter case. A pattern covers a folder's content; an exception does not. */
export interface PathRules {
  patterns: string[];
  except: string[];
}

type Matcher = (local: string[], absolute: string[]) => boolean;

const compiled = new WeakMap<PathRules, Matcher>();
const ROOTED = /^([/~]|[a-z]:)/i;
const slashes = (text: string) => text.replaceAll('\\', '/').normalize();
const unrooted = (text: string) => text.replace(/^(\.?\/)+/, '');

function globTest(globs: string[], withContent: boolean): (path: string) => boolean {
  const expressions = globs
    // Parentheses in folder names, such as app/(admin), would otherwise be read as a group.
    .map((glob) => (/[?*+@!]\(/.test(glob) ? glob : glob.replace(/[()]/g, '\\$&')))
    .flatMap((glob) => (withContent ? [glob, `${glob}/**`] : [glob]))
    .map((glob) => picomatch.makeRe(glob, { dot: true, flags: 'is', windows: false }));
  return (path) => expressions.some((expression) => expression.test(path));
}

function compile({ patterns, except }: PathRules): Matcher {
  const bare = (pattern: string) => unrooted(slashes(pattern).replace(/^~\//, '**/')).replace(/\/+$/, '') || '**';
  const anywhere = (pattern: string) => `**/${bare(pattern)}`;
  const rooted = patterns.filter((pattern) => ROOTED.test(slashes(pattern)));
  const matchesLocal = globTest(patterns.map(anywhere), true);
  const matchesAbsolute = globTest(rooted.map(bare), true);
  const isExcepted = globTest(except.map(anywhere), false);
  return (local, absolute) =>
    local.some((path) => matchesLocal(path) && !isExcepted(path)) ||
    absolute.some((path) => matchesAbsolute(path) && !isExcepted(path));
}

/** Cuts off what lies above the workspace, so that a pattern such as `private` does not match a folder up there. */
function belowRoot(shown: string, absolute: string[]): string[] {
  // With several workspace folders, the shown path starts with a folder's name, which need not be its name on disk.
  const tails = [`/${shown}`, shown.replace(/^[^/]*/, '')].filter(Boolean);
  const roots = absolute.flatMap((path) => {
    const tail = tails.find((candidate) => path.endsWith(candidate));
    return tail ? [path.slice(0, 1 - tail.length)] : [];
  });
  return absolute.map((path) => path.slice(roots.find((root) => path.startsWith(root))?.length ?? 0));
}

/** Tries the path as it was named, what it really is, and its aliases. */
export function matchesPath(rules: PathRules, path: PathUse): boolean {
  let matcher = compiled.get(rules);
  if (!matcher) compiled.set(rules, (matcher = compile(rules)));
  const shown = slashes(path.shown);
  const absolute = [...new Set([path.named, path.real, ...(path.aliases ?? [])])].map(slashes);
  const isRoot = path.inside && (shown === '' || shown === '.');
  const inWorkspace = () => (isRoot ? [] : [shown, ...belowRoot(shown, absolute)]);
  const local = path.inside ? inWorkspace() : absolute;
  return matcher([...new Set(local.map(unrooted))], absolute.map(unrooted));
}

/** Whether `next` denies a pattern that `previous` did not, or has lost one of its exceptions. */
export function deniesMore(next: PathRules[], previous: PathRules[]): boolean {
  const wasDenied = (pattern: string, { except }: PathRules) =>
    previous.some((old) => old.patterns.includes(pattern) && old.except.every((entry) => except.includes(entry)));
  return next.some((rules) => rules.patterns.some((pattern) => !wasDenied(pattern, rules)));
}
