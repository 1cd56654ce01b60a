import * as z from 'zod';
import { count, oneLine } from '../../base/text';
import { findFiles } from '../../workspace/search/find';
import type { Workspace } from '../../workspace/workspace';
import { CAPS } from '../caps';
import { nothingFound, offsetInput, scopeInputs } from '../inputs';
import { defineTool, type Tool } from '../tool';

export function listFiles(workspace: Workspace): Tool {
  return defineTool({
    name: 'list_files',
    description: "Lists the workspace's files, one path a line.",
    readOnly: true,
    scriptOutput: 'JSON: {"files": [path], "truncated": bool}.',
    input: z.object({ ...scopeInputs, offset: offsetInput }),
    prepare({ glob, include_ignored: includeIgnored, offset = 0 }, context) {
      const what = glob ? oneLine(glob, 80) : 'files';
      return Promise.resolve({
        effect: { kind: 'read', paths: [] },
        summary: `List ${what}`,
        async run() {
          const files = await findFiles(workspace, { ...context, glob, includeIgnored }, CAPS.countedFiles);
          const total = `${files.length === CAPS.countedFiles ? 'at least ' : ''}${count(files.length, 'file')}`;
          if (context.forScript) {
            const answer = {
              files: files.sort().slice(offset, offset + CAPS.scriptFiles),
              truncated: files.length > offset + CAPS.scriptFiles,
            };
            return { content: JSON.stringify(answer), title: `Listed ${what}`, meta: total, files: [] };
          }
          const content =
            files.length === 0 ? nothingFound('files', includeIgnored) : listing(files.sort(), total, offset);
          return { content, title: `Listed ${what}`, meta: total, files: [] };
        },
      });
    },
  });
}

/** A capped list keeps the shallowest files and counts the rest by folder, so it still shows the project's shape. */
function listing(files: string[], total: string, offset: number): string {
  if (offset >= files.length) throw new Error(`There are only ${total}, so none at that offset.`);
  const byDepth = files.map((file) => file.split('/')).sort((a, b) => a.length - b.length);
  const next = offset + CAPS.listedFiles;
  const shown = byDepth
    .slice(offset, next)
    .map((parts) => parts.join('/'))
    .sort();
  if (next >= files.length) return shown.join('\n');
  const [first = '', last = ''] = [files[0], files.at(-1)];
  const lastParts = last.split('/');
  const sharedDepth = first.split('/').findIndex((part, index) => part !== lastParts[index]);
  const rest = new Map<string, number>();
  for (const parts of byDepth.slice(next)) {
    const folder = parts.slice(0, Math.min(sharedDepth + 1, parts.length - 1)).join('/') || '.';
    rest.set(folder, (rest.get(folder) ?? 0) + 1);
  }
  const largest = [...rest].sort((a, b) => b[1] - a[1]).slice(0, CAPS.listedFolders);
  const folders = largest.map(([folder, amount]) => `${folder}/ (${amount})`).join(', ');
  const note = `[${shown.length} of ${total}. Narrow the glob, or continue with offset=${next}, for the rest, most of which are in ${folders}.]`;
  return [...shown, note].join('\n');
}
