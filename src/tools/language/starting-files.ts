import { existsSync } from 'node:fs';
import nodePath from 'node:path';
import type { PathUse } from '../../policy/permissions/effect';
import { isTypeScript } from '../../workspace/language';
import { absolutePath, resolvePath } from '../../workspace/paths';
import { findText } from '../../workspace/search/find';
import type { Workspace } from '../../workspace/workspace';
import type { CallContext } from '../tool';
import { confirmSource } from './places';

const MENTIONS = 5000;
/** Of TypeScript projects, and again of other file types. Each costs seconds and memory. */
const LOADED = 5;

/**
 * Files to open so that the servers which could know a name are running: one of each type that mentions it, and one of
 * each TypeScript project, as that service knows only projects with an open file. `complete` is about those projects.
 */
export async function startingFiles(workspace: Workspace, pattern: string, context: CallContext) {
  const roots = workspace.roots();
  const query = { ...context, pattern, limit: MENTIONS, lineChars: 1 };
  const matches = roots.length > 0 ? await findText(workspace, query) : [];
  const [byProject, byType] = [new Map<string, string>(), new Map<string, string>()];
  for (const path of new Set(matches.map((match) => match.path))) {
    const type = nodePath.extname(path);
    // A JavaScript file beside a tsconfig.json is often not part of its project.
    if (isTypeScript(path))
      byProject.set(`${/t/i.test(type) ? 'ts' : 'js'} ${projectOf(absolutePath(roots, path))}`, path);
    else byType.set(type, path);
  }
  return {
    scripts: await usable(workspace, [...byProject.values()], context),
    others: await usable(workspace, [...byType.values()], context),
    complete: byProject.size <= LOADED && matches.length < MENTIONS,
  };
}

function projectOf(path: string): string {
  const folder = nodePath.dirname(path);
  const found = ['tsconfig.json', 'jsconfig.json'].some((name) => existsSync(nodePath.join(folder, name)));
  return found || folder === path ? folder : projectOf(folder);
}

async function usable(workspace: Workspace, paths: string[], context: CallContext): Promise<PathUse[]> {
  const checked = paths.slice(0, LOADED).map(async (shown) => {
    const path = await resolvePath(workspace.roots(), shown);
    return confirmSource(workspace, path, context).then(
      () => [path],
      () => [],
    );
  });
  return (await Promise.all(checked)).flat();
}
