import * as z from 'zod';
import { advising } from '../../base/errors';
import { confirmPlainFile } from '../../workspace/files/rewrite-file';
import { unsavedText } from '../../workspace/files/text-file';
import { resolvePath } from '../../workspace/paths';
import type { Workspace } from '../../workspace/workspace';
import { refuseDenied } from '../denial';
import { pathInput } from '../inputs';
import { defineTool, type Tool } from '../tool';

export function deleteFile(workspace: Workspace): Tool {
  return defineTool({
    name: 'delete_file',
    description: 'Deletes (removes) one file.',
    readOnly: false,
    deferred: true,
    input: z.object({ path: pathInput }),
    async prepare(input, context) {
      const path = await resolvePath(workspace.roots(), input.path);
      return {
        effect: { kind: 'edit', paths: [path] },
        summary: `Delete ${path.shown}`,
        async run() {
          refuseDenied(path, context);
          await confirmPlainFile(path);
          if (unsavedText(workspace, path) !== undefined) {
            throw advising(`${path.shown} has unsaved changes, so it was not deleted.`, 'Ask the user.');
          }
          await workspace.delete(path);
          return { content: `Deleted ${path.shown}.`, title: `Deleted ${path.shown}`, files: [] };
        },
      };
    },
  });
}
