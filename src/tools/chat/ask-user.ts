import * as z from 'zod';
import { oneLine } from '../../base/text';
import type { LocalDetail } from '../../log/details';
import { defineTool, type Tool } from '../tool';

const SKIPPED = 'The user gave no answer. If a message of theirs follows, go by that. Otherwise use your judgement.';

export function askUser(): Tool {
  return defineTool({
    name: 'ask_user',
    description: 'Asks the user about a choice that only they can make, and waits. They can also type an answer.',
    // It changes nothing, but questions are asked one at a time, and only by the chat itself.
    readOnly: false,
    input: z.object({ question: z.string().trim().min(1), options: z.array(z.string()).optional() }),
    prepare({ question, options = [] }, context) {
      const prompt = { text: question, options: [...new Set(options.map((option) => option.trim()).filter(Boolean))] };
      const detail: LocalDetail = { type: 'question', ...prompt };
      return Promise.resolve({
        effect: { kind: 'read', paths: [] },
        summary: oneLine(question, 200),
        detail,
        async run() {
          const answer = await context.ask(prompt);
          if (answer === undefined) return { content: SKIPPED, meta: 'skipped', files: [] };
          return {
            content: `The user answered: ${answer}`,
            meta: 'answered',
            detail: { ...detail, answer },
            files: [],
          };
        },
      });
    },
  });
}
