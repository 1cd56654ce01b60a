import * as z from 'zod';
import { advising } from '../../base/errors';
import { resolvePath } from '../../workspace/paths';
import type { Workspace } from '../../workspace/workspace';
import { pathInput } from '../inputs';
import { defineTool, type Tool } from '../tool';
import { prepareChange } from './prepare-edit';
import { replaceText } from './replace-text';

const edit = z.object({ old_text: z.string().min(1), new_text: z.string(), replace_all: z.boolean().optional() });

export function editFile(workspace: Workspace): Tool {
  return defineTool({
    name: 'edit_file',
    description:
      'Replaces text in a file and saves it. Edits apply in order, all or none. ' +
      'old_text must match exactly, and only once unless replace_all is set. Line endings and encoding are kept.',
    readOnly: false,
    input: z.object({ path: pathInput, edits: z.array(edit).min(1) }),
    async prepare({ path: input, edits }, context) {
      const path = await resolvePath(workspace.roots(), input);
      const rewrite = (text: string | undefined) => {
        if (text === undefined) throw advising(`${path.shown} does not exist.`, 'Create it with write_file.');
        return replaceText(text, edits);
      };
      const joined = (side: 'old_text' | 'new_text') => `${edits.map((each) => each[side]).join('\n…\n')}\n`;
      const sketch = { before: joined('old_text'), after: joined('new_text') };
      return prepareChange(workspace, { path, verb: 'Edit', rewrite, sketch }, context);
    },
  });
}
