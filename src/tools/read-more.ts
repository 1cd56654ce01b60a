import * as z from 'zod';
import { defineTool, type CallContext, type Tool, type ToolOutput } from './tool';

export function readMore(): Tool {
  return defineTool({
    name: 'read_more',
    description: 'Gets what was left out of this chat, by its id: a page of an output that was cut.',
    readOnly: true,
    deferred: true,
    input: z.object({ id: z.string().min(1).max(100), page: z.int32().min(1).optional().describe('Default: 1') }),
    prepare: ({ id, page = 1 }, context) =>
      Promise.resolve({
        effect: { kind: 'read', paths: [] },
        summary: 'Read more of an output',
        run: () => Promise.resolve(readPage(id, page, context)),
      }),
  });
}

function readPage(id: string, page: number, { cutOutputs }: CallContext): ToolOutput {
  const { text, pages } = cutOutputs.page(id, page);
  const next = page < pages ? ` Continue with page=${page + 1}.` : '';
  return { content: `${text.trimEnd()}\n[Page ${page} of ${pages}.${next}]`, meta: `page ${page} of ${pages}` };
}
