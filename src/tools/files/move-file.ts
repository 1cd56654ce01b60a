import * as z from 'zod';
import { asSpelt } from '../../workspace/files/letter-case';
import { confirmPlainFile } from '../../workspace/files/rewrite-file';
import { fileSize } from '../../workspace/files/text-file';
import { confirmPath, resolvePath } from '../../workspace/paths';
import type { Workspace } from '../../workspace/workspace';
import { refuseDenied } from '../denial';
import { newPathInput, pathInput } from '../inputs';
import { defineTool, type Tool } from '../tool';

export function moveFile(workspace: Workspace): Tool {
  return defineTool({
    name: 'move_file',
    description: 'Moves or renames one file. It never replaces another, and does not update imports.',
    readOnly: false,
    deferred: true,
    input: z.object({ from: pathInput, to: newPathInput }),
    async prepare(input, context) {
      const from = await resolvePath(workspace.roots(), input.from);
      const alike = await resolvePath(workspace.roots(), input.to);
      // The point of the move may be to take an odd character out of the name.
      const found =
        alike.real === from.real ? await resolvePath(workspace.roots(), input.to, { exactly: true }) : alike;
      const to = found.real === from.real ? await asSpelt(found) : found;
      const onlyCaseChanges = to.real !== found.real;
      return {
        effect: { kind: 'edit', paths: [from, to] },
        summary: `Move ${from.shown} to ${to.shown}`,
        async run() {
          for (const path of [from, to]) refuseDenied(path, context);
          await confirmPlainFile(from);
          await confirmPath(found);
          if (!onlyCaseChanges && (await fileSize(to)) !== undefined)
            throw new Error(`${to.shown} exists already. Nothing was moved.`);
          await workspace.saveUnsaved(from);
          await workspace.move(from, to);
          const title = `Moved ${from.shown} to ${to.shown}`;
          return { content: `${title}.`, title, files: [] };
        },
      };
    },
  });
}
