import * as z from 'zod';
import { oneLine } from '../../base/text';
import type { Workspace } from '../../workspace/workspace';
import { offsetInput } from '../inputs';
import { defineTool, type Tool } from '../tool';
import { reportSymbols } from './symbols';

export function findSymbol(workspace: Workspace): Tool {
  return defineTool({
    name: 'find_symbol',
    description:
      "Finds the definition of a function, class, type or other symbol by name, through the editor's language servers.",
    readOnly: true,
    deferred: true,
    input: z.object({
      name: z.string().trim().min(1).max(200).describe('The name, or a part of it'),
      offset: offsetInput,
    }),
    prepare: ({ name, offset = 0 }, context) =>
      Promise.resolve({
        effect: { kind: 'read', paths: [] },
        summary: `Find the symbol ${oneLine(name, 60)}`,
        run: () => reportSymbols(workspace, name, offset, context),
      }),
  });
}
