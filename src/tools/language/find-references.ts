import * as z from 'zod';
import { oneLine } from '../../base/text';
import { resolvePath } from '../../workspace/paths';
import type { Workspace } from '../../workspace/workspace';
import { offsetInput, pathInput } from '../inputs';
import { defineTool, type Tool } from '../tool';
import { reportReferences } from './symbols';

export function findReferences(workspace: Workspace): Tool {
  return defineTool({
    name: 'find_references',
    description: "Finds the references to a symbol (its usages and callers), through the editor's language servers.",
    readOnly: true,
    deferred: true,
    input: z.object({
      path: pathInput,
      line: z.int32().min(1).describe('A line that defines or uses the symbol'),
      name: z.string().trim().min(1).max(200).describe('The symbol, as written on that line'),
      offset: offsetInput,
    }),
    async prepare({ path: input, line, name, offset = 0 }, context) {
      const path = await resolvePath(workspace.roots(), input);
      return {
        effect: { kind: 'read', paths: [path] },
        summary: `Find references to ${oneLine(name, 60)}`,
        run: () => reportReferences(workspace, { path, line, name, offset }, context),
      };
    },
  });
}
