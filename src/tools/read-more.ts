import * as z from 'zod';
import type { SharedFile } from '../log/entry';
import { resolvePath } from '../workspace/paths';
import type { Workspace } from '../workspace/workspace';
import { refuseDenied } from './denial';
import { defineTool, type CallContext, type Tool, type ToolOutput } from './tool';

export function readMore(workspace: Workspace): Tool {
  return defineTool({
    name: 'read_more',
    description:
      'Gets what was left out of this chat, by its id: a page of an output that was cut, or an earlier image.',
    readOnly: true,
    deferred: true,
    input: z.object({ id: z.string().min(1).max(100), page: z.int32().min(1).optional().describe('Default: 1') }),
    prepare({ id, page = 1 }, context) {
      const isImage = id.startsWith('image-');
      return Promise.resolve({
        effect: { kind: 'read', paths: [] },
        summary: isImage ? 'Look at an earlier image' : 'Read more of an output',
        async run() {
          const output = isImage ? readImage(id, context) : readPage(id, page, context);
          await refuseDeniedSince(workspace, output.files, context);
          return output;
        },
      });
    },
  });
}

async function refuseDeniedSince(workspace: Workspace, files: SharedFile[], context: CallContext): Promise<void> {
  for (const { path } of files) {
    // A pasted image has a name, and no place in the workspace.
    const byName = { shown: path, named: path, real: path, inside: true };
    refuseDenied(await resolvePath(workspace.roots(), path).catch(() => byName), context);
  }
}

function readImage(id: string, context: CallContext): ToolOutput {
  const { image, files } = context.findImage(id);
  return { content: [image], files };
}

function readPage(id: string, page: number, { cutOutputs }: CallContext): ToolOutput {
  const { text, pages, files } = cutOutputs.page(id, page);
  const next = page < pages ? ` Continue with page=${page + 1}.` : '';
  return { content: `${text.trimEnd()}\n[Page ${page} of ${pages}.${next}]`, meta: `page ${page} of ${pages}`, files };
}
