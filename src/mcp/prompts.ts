import * as z from 'zod';
import type { Prompt } from './lists';
import { callResult, type CallResult } from './result';
import { typedWords, unquoted } from './words';

export const hintOf = (prompt: Prompt): string =>
  prompt.arguments.map(({ name, required }) => (required ? `<${name}>` : `[${name}]`)).join(' ');

/** Arguments go by `name=value` or by position. The last one takes all the words that are left. */
export function argumentsOf(prompt: Prompt, typed: string): Record<string, string> {
  const values = new Map<string, string>();
  const loose: string[] = [];
  for (const word of typedWords(typed)) {
    const named = prompt.arguments.find(({ name }) => word.startsWith(`${name}=`));
    if (named) values.set(named.name, unquoted(word.slice(named.name.length + 1)));
    else loose.push(word);
  }
  const open = prompt.arguments.filter(({ name }) => !values.has(name));
  const rest = values.size === 0 && open.length === 1 ? typed : loose.slice(open.length - 1).join(' ');
  for (const [index, { name, required }] of open.entries()) {
    const word = loose[index];
    if (word !== undefined)
      values.set(name, name === open.at(-1)?.name && loose.length > open.length ? rest : unquoted(word));
    else if (required) throw new Error(`The prompt ${prompt.name} needs ${name}. It takes: ${hintOf(prompt)}`);
  }
  return Object.fromEntries(values);
}

const answer = z.object({ messages: z.array(z.object({ role: z.string(), content: z.unknown() })) });

/** A prompt's messages as one piece of content, since the chat has only the user's turn to put them in. */
export function promptContent(result: unknown): CallResult {
  const { data } = answer.safeParse(result);
  if (!data) throw new Error('Its answer does not follow MCP: it has no messages.');
  const hasRoles = data.messages.some(({ role }) => role !== 'user');
  const parts = data.messages.flatMap(({ role, content }) =>
    hasRoles ? [{ type: 'text', text: `[${role}]` }, content] : [content],
  );
  return callResult.parse({ content: parts });
}
