import type { PathUse } from '../../policy/permissions/effect';
import { fileSize, unsavedText } from '../../workspace/files/text-file';
import type { Place } from '../../workspace/language';
import { confirmPath, resolvePath } from '../../workspace/paths';
import type { Workspace } from '../../workspace/workspace';
import { CAPS } from '../caps';
import { refuseDenied } from '../denial';
import type { CallContext, ToolOutput } from '../tool';

export type Located<T> = T & { path: PathUse };

/** Refuses a file that a language server should not, or could not, be asked about. */
export async function confirmSource(workspace: Workspace, path: PathUse, context: CallContext): Promise<void> {
  refuseDenied(path, context);
  await confirmPath(path);
  const size = unsavedText(workspace, path)?.length ?? (await fileSize(path));
  if (size === undefined) throw new Error(`${path.shown} does not exist.`);
  if (size > CAPS.wholeFileBytes) throw new Error(`${path.shown} is too large for a language server.`);
}

/** Leaves out what is denied or outside the workspace, and orders the rest by file and line. */
export async function admitted<T extends Place>(
  workspace: Workspace,
  places: T[],
  context: CallContext,
): Promise<Located<T>[]> {
  const files = [...new Set(places.map(({ file }) => file))];
  const resolved = await Promise.all(files.map((file) => resolvePath(workspace.roots(), file).catch(() => undefined)));
  const paths = new Map(
    resolved.map((path, index) => [files[index], path?.inside && !context.isDenied(path) ? path : undefined]),
  );
  return places
    .flatMap((place) => {
      const path = paths.get(place.file);
      return path ? [{ ...place, path }] : [];
    })
    .sort((a, b) => a.file.localeCompare(b.file) || a.line - b.line);
}

export function filesOf(places: Located<Place>[]): ToolOutput['files'] {
  return [...new Set(places.map(({ path }) => path.shown))].map((path) => ({ path }));
}

/** One `path:line: text` each, for some of `total` places. */
export function listPlaces(shown: Located<Place & { text: string }>[], total: number, offset: number) {
  if (offset > 0 && offset >= total) throw new Error(`There are only ${total}, so none at that offset.`);
  const lines = shown.map(({ path, line, text }) => `${path.shown}:${line}: ${text}`);
  const next = offset + shown.length;
  if (total > next) lines.push(`[And ${total - next} more. Continue with offset=${next}.]`);
  return { content: lines.join('\n'), files: filesOf(shown) };
}
