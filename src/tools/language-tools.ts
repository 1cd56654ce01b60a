import * as z from 'zod';
import { oneLine } from '../conversation/text';
import { resolvePath } from '../workspace/paths';
import type { Workspace } from '../workspace/workspace';
import { pathInput } from './inputs';
import { defineTool, type Tool } from './tool';

export function getDiagnostics(workspace: Workspace): Tool {
  return defineTool({
    name: 'get_diagnostics',
    description: "Errors and warnings from the editor's language servers: for one file, or all that are known so far.",
    readOnly: true,
    scriptOutput: 'JSON: {"problems": [{"path", "line", "severity", "message"}], "analysed": bool, "truncated": bool}.',
    input: z.object({ path: pathInput.optional() }),
    async prepare(input, context) {
      const path = input.path === undefined ? undefined : await resolvePath(workspace.roots(), input.path);
      return {
        effect: { kind: 'read', paths: path ? [path] : [] },
        summary: `Check ${path?.shown ?? 'the workspace'} for problems`,
        run: async () => (await import('./problems')).reportProblems(workspace, path, context),
      };
    },
  });
}

export function findSymbol(workspace: Workspace): Tool {
  return defineTool({
    name: 'find_symbol',
    description:
      "Finds the definition of a function, class, type or other symbol by name, through the editor's language servers.",
    readOnly: true,
    deferred: true,
    input: z.object({ name: z.string().trim().min(1).max(200).describe('The name, or a part of it') }),
    prepare: ({ name }, context) =>
      Promise.resolve({
        effect: { kind: 'read', paths: [] },
        summary: `Find the symbol ${oneLine(name, 60)}`,
        run: async () => (await import('./symbols')).reportSymbols(workspace, name, context),
      }),
  });
}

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
    }),
    async prepare({ path: input, line, name }, context) {
      const path = await resolvePath(workspace.roots(), input);
      return {
        effect: { kind: 'read', paths: [path] },
        summary: `Find references to ${oneLine(name, 60)}`,
        run: async () => (await import('./symbols')).reportReferences(workspace, { path, line, name }, context),
      };
    },
  });
}
