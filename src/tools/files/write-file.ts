import * as z from 'zod';
import { ToolError } from '../../base/errors';
import { hashText } from '../../workspace/files/text-file';
import { resolvePath } from '../../workspace/paths';
import type { Workspace } from '../../workspace/workspace';
import { newPathInput } from '../inputs';
import { defineTool, type Tool } from '../tool';
import { prepareChange } from './prepare-edit';
import { linesSeen, versionSeen } from './seen';

export function writeFile(workspace: Workspace): Tool {
  return defineTool({
    name: 'write_file',
    description:
      'Creates a file and its folders, or replaces a file that you have read whole. Prefer edit_file for changes.',
    readOnly: false,
    input: z.object({ path: newPathInput, content: z.string() }),
    async prepare({ path: input, content }, context) {
      const path = await resolvePath(workspace.roots(), input);
      const rewrite = (text: string | undefined) => {
        const seen = context.seenHash(path.shown);
        if (!text || seen === hashText(text)) return content;
        const lines = linesSeen(seen, hashText(text));
        const [why, reason] =
          seen === undefined || versionSeen(seen) === hashText(text)
            ? ['exists, and you have not read all of it', 'exists, and the model has not read all of it']
            : ['has changed since you read it', 'has changed since the model read it'];
        throw new ToolError(
          `Nothing was written: ${path.shown} ${why}. Read it from line ${lines + 1}, or use edit_file.`,
          `Nothing was written: ${path.shown} ${reason}.`,
        );
      };
      const sketch = { before: '', after: content };
      return prepareChange(workspace, { path, verb: 'Write', rewrite, sketch }, context);
    },
  });
}
