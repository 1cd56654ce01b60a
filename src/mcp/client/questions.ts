import * as z from 'zod';
import type { FormField, ServerAnswer, ServerQuestion } from '../../log/server-question';
import type { PendingRequest } from './pending-request';

const text = z.string().optional().catch(undefined);
const number = z.number().optional().catch(undefined);
const titled = z.array(z.object({ const: z.string(), title: text })).optional();
const choices = z.object({
  enum: z.array(z.string()).optional(),
  enumNames: z.array(z.string()).optional(),
  oneOf: titled,
  anyOf: titled,
});
const property = choices.extend({
  type: z.enum(['string', 'number', 'integer', 'boolean', 'array']),
  title: text,
  description: text,
  format: text,
  default: z.union([z.string(), z.number(), z.boolean(), z.array(z.string())]).nullish(),
  items: choices.optional(),
  ...{ minimum: number, maximum: number, minLength: number, maxLength: number, minItems: number, maxItems: number },
});
const elicitation = z.union([
  z.object({ mode: z.literal('url'), message: z.string(), url: z.url({ protocol: /^https?$/ }) }),
  z.object({
    message: z.string(),
    requestedSchema: z.object({ properties: z.record(z.string(), property), required: z.array(z.string()).optional() }),
  }),
]);

const FORMATS: Partial<Record<string, FormField['kind']>> = { email: 'email', uri: 'url', date: 'date' };

function optionsOf(given: z.output<typeof choices>): FormField['options'] {
  const plain = given.enum?.map((value, index) => ({ value, label: given.enumNames?.[index] ?? value }));
  return (
    plain ?? (given.oneOf ?? given.anyOf ?? []).map((one) => ({ value: one.const, label: one.title ?? one.const }))
  );
}

function kindOf({ type, format = '' }: z.output<typeof property>, hasOptions: boolean): FormField['kind'] {
  if (type === 'array') return 'choices';
  if (type !== 'string') return type;
  return hasOptions ? 'choice' : (FORMATS[format] ?? 'text');
}

/** Reads the parameters of `elicitation/create`. */
export function questionOf(server: string, params: unknown): ServerQuestion {
  const { data: asked } = elicitation.safeParse(params);
  if (!asked) throw new Error('It asked a question that is neither a form of plain fields nor a web page.');
  const { message } = asked;
  if ('url' in asked) return { server, kind: 'page', message, fields: [], url: new URL(asked.url).href };
  const { properties, required = [] } = asked.requestedSchema;
  const fields = Object.entries(properties).map(([name, given]): FormField => {
    const options = optionsOf(given.items ?? given);
    return {
      name,
      label: given.title ?? name,
      description: given.description,
      kind: kindOf(given, options.length > 0),
      required: required.includes(name),
      default: given.default ?? undefined,
      options,
      min: given.minimum ?? given.minLength ?? given.minItems,
      max: given.maximum ?? given.maxLength ?? given.maxItems,
    };
  });
  return { server, kind: 'form', message, fields };
}

/** The answer as the server gets it: only the fields that it asked for, with its default for one that is left out. */
export function answerTo({ kind, fields }: ServerQuestion, { action, content = {} }: ServerAnswer): ServerAnswer {
  if (action !== 'accept' || kind !== 'form') return { action };
  const values = fields.flatMap((field) => {
    const value = Object.hasOwn(content, field.name) ? content[field.name] : field.default;
    return value === undefined ? [] : [[field.name, value] as const];
  });
  return { action, content: Object.fromEntries(values) };
}

/**
 * Over stdio and SSE, an older server does not say which call its question is about. It is shown on the latest call
 * of each chat that has one open, and the first answer counts.
 */
export async function askOpenCalls(
  requests: readonly PendingRequest[],
  question: ServerQuestion,
  withdrawn: AbortSignal,
): Promise<ServerAnswer> {
  const calls = requests.filter(({ caller }) => caller.ask !== undefined);
  const latest = [...new Map(calls.map((call) => [call.caller.chat?.id, call])).values()];
  const answered = new AbortController();
  const over = AbortSignal.any([withdrawn, answered.signal]);
  let answer: ServerAnswer = { action: 'cancel' };
  await Promise.all(
    latest.map(async (call) => {
      const own = await call.ask({ ...question, ...(latest.length > 1 && { shared: true }) }, over);
      if (own.action === 'cancel' || answered.signal.aborted) return;
      answer = own;
      answered.abort();
    }),
  );
  return answer;
}
