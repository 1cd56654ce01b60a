import * as z from 'zod';
import { oneLine } from '../../base/text';
import { DELEGATE } from '../../log/subagents/entries';
import { defineTool, type Tool } from '../../tools/tool';
import type { Subagents } from './subagents';

const TASK_CHARS = 20_000;

export function delegate(subagents: Pick<Subagents, 'answer'>): Tool {
  return defineTool({
    name: DELEGATE,
    description:
      'Gives a research question to a subagent that reads the workspace and the web in its own context, and returns ' +
      'a report and citable passages. Calls in one response run at once. Each costs many tokens: use it for ' +
      'independent questions that need much reading, not for one lookup. It sees nothing of this chat, so give the ' +
      'goal, the facts it needs, what to leave to others, and the form of the answer.',
    readOnly: true,
    input: z.object({
      task: z.string().trim().min(1).max(TASK_CHARS),
      title: z.string().optional().describe('A few words'),
    }),
    prepare: ({ task, title }, { callId, signal }) =>
      Promise.resolve({
        effect: { kind: 'read', paths: [] },
        summary: oneLine(title?.trim() || task, 200),
        isLong: true,
        run: () => subagents.answer(callId, task, signal),
      }),
  });
}
