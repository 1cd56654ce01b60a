import * as z from 'zod';
import { resolvePath } from '../../workspace/paths';
import type { Workspace } from '../../workspace/workspace';
import { offsetInput, pathInput } from '../inputs';
import { defineTool, type Tool } from '../tool';
import { reportProblems } from './problems';

export function getDiagnostics(workspace: Workspace): Tool {
  return defineTool({
    name: 'get_diagnostics',
    description: "Errors and warnings from the editor's language servers: for one file, or all that are known so far.",
    readOnly: true,
    scriptOutput: 'JSON: {"problems": [{"path", "line", "severity", "message"}], "analysed": bool, "truncated": bool}.',
    input: z.object({ path: pathInput.optional(), offset: offsetInput }),
    async prepare(input, context) {
      const path = input.path === undefined ? undefined : await resolvePath(workspace.roots(), input.path);
      return {
        effect: { kind: 'read', paths: path ? [path] : [] },
        summary: `Check ${path?.shown ?? 'the workspace'} for problems`,
        run: () => reportProblems(workspace, path, input.offset ?? 0, context),
      };
    },
  });
}
