import * as z from 'zod';
import { defineTool, type Tool } from '../tool';

const todo = z.object({ text: z.string().trim().min(1), status: z.enum(['pending', 'active', 'done']) });

export function updateTodos(): Tool {
  return defineTool({
    name: 'update_todos',
    description: 'Replaces the to-do list that the user sees. Keep one current for work of several steps.',
    // The last list stands, so calls keep their order.
    readOnly: false,
    input: z.object({ todos: z.array(todo) }),
    prepare({ todos }) {
      const progress = `${todos.filter(({ status }) => status === 'done').length} of ${todos.length} done`;
      const output =
        todos.length > 0
          ? { content: `The list is shown: ${progress}.`, title: 'Updated the to-do list', meta: progress }
          : { content: 'The list is cleared.', title: 'Cleared the to-do list' };
      return Promise.resolve({
        effect: { kind: 'read', paths: [] },
        summary: 'Update the to-do list',
        run: () => Promise.resolve({ ...output, detail: { type: 'todos', todos }, files: [] }),
      });
    },
  });
}
