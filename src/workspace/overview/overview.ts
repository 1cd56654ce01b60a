import nodePath from 'node:path';
import { shorten } from '../../base/text';
import type { Overview } from '../../log/entry';
import { withoutUrls } from '../../log/redact';
import type { PathUse } from '../../policy/permissions/effect';
import { describePath } from '../paths';
import { findFiles } from '../search/find';
import type { Root, Workspace } from '../workspace';
import { gitStatus } from './git-status';
import { outlineOf, type OutlineEntry } from './outline';

const STATUS_CHARS = 500;
const OUTLINE_CHARS = 1000;
const REPOSITORIES = 4;
const COUNTED_FILES = 20_000;
/** The first request waits for the overview, and goes without the parts that take longer. */
const WAIT_MS = 3000;

interface Query {
  isDenied: (path: PathUse) => boolean;
  signal: AbortSignal;
}

/** Anyone can name a file, so a name with more than plain characters is quoted. */
function inert(name: string): string {
  const short = withoutUrls(shorten(name, 100));
  return /^[\p{L}\p{N}_./@+()[\]-]+$/u.test(short) ? short : JSON.stringify(short).replaceAll('<', '\\u003c');
}

/** The git status and an outline of the files, without denied paths. Its text is empty if there is nothing to tell. */
export async function describeWorkspace(workspace: Workspace, { isDenied, signal }: Query): Promise<Overview> {
  const query = { isDenied, signal: AbortSignal.any([signal, AbortSignal.timeout(WAIT_MS)]) };
  const roots = workspace.roots();
  const parts = await Promise.all([
    ...roots.slice(0, REPOSITORIES).map((root) => describeGit(roots, root, query)),
    describeFiles(workspace, query).catch(() => undefined),
  ]);
  return {
    text: parts.flatMap((part) => part?.text ?? []).join('\n'),
    files: parts.flatMap((part) => part?.files ?? []),
  };
}

async function describeGit(roots: Root[], root: Root, { isDenied, signal }: Query): Promise<Overview | undefined> {
  const status = await gitStatus(root.real, signal);
  if (!status) return undefined;
  const changes = status.changes.flatMap(({ code, relative }) => {
    const path = describePath(roots, nodePath.join(root.path, relative), nodePath.join(root.real, relative));
    return isDenied(path) ? [] : [{ file: path.shown, line: `${code} ${inert(path.shown)}` }];
  });
  const heading = `Git branch${roots.length > 1 ? ` of ${inert(root.name)}` : ''}: ${inert(status.branch)}`;
  let room = STATUS_CHARS / Math.min(roots.length, REPOSITORIES) - heading.length;
  const shown = changes.filter(({ line }) => {
    room -= line.length + 1;
    return room >= 0;
  });
  const lines = [heading, ...shown.map(({ line }) => line)];
  if (changes.length === 0) lines.push('No changes.');
  if (changes.length > shown.length) lines.push(`And ${changes.length - shown.length} more changed files.`);
  return { text: lines.join('\n'), files: shown.map(({ file }) => file) };
}

async function describeFiles(workspace: Workspace, query: Query): Promise<Overview | undefined> {
  const all = await findFiles(workspace, query, COUNTED_FILES);
  // A walk that was cut off has missed whole folders, where a shallow one shows the shape.
  const counted = all.length < COUNTED_FILES;
  const files = counted ? all : [...all, ...(await findFiles(workspace, { ...query, depth: 3 }, COUNTED_FILES))];
  if (files.length === 0) return undefined;
  const label = ({ path, count }: OutlineEntry) => inert(path) + (counted && count ? ` (${count})` : '');
  const { entries, rest } = outlineOf([...new Set(files)], OUTLINE_CHARS, (entry) => label(entry).length + 1);
  const heading = counted ? 'Files, and folders with their number of files:' : 'Some of very many files and folders:';
  const lines = [heading, ...entries.map(label), ...(rest > 0 ? [`And ${rest} more.`] : [])];
  return { text: lines.join('\n'), files: entries.map(({ file }) => file) };
}
