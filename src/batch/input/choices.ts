import * as z from 'zod';
import { toolChoice } from '../../store/batch-format';

export const DEFAULT_SEARCHES = 3;

const listOf = <Item extends z.ZodType>(item: Item) =>
  z.preprocess(
    (value) =>
      typeof value === 'string'
        ? value
            .split(/[,;]/)
            .map((part) => part.trim())
            .filter(Boolean)
        : value,
    z.array(item),
  );
/** As people type an amount: "$5", "2,50". "1,000" could be either, and is refused. */
const amount = z.preprocess(
  (value) =>
    typeof value === 'string' ? Number(value.replace(/[$\s]/g, '').replace(/,(?=\d\d?$)/, '.') || NaN) : value,
  z.number('expected a number, such as 20 or 2.50'),
);

export const budgetChoice = amount.pipe(z.number().positive());
export const searchesChoice = amount.pipe(z.int().nonnegative());

const choices = z.strictObject({
  input: z.union(
    [
      z
        .string()
        .min(1)
        .transform((path) => [path]),
      z.array(z.string().min(1)).min(1),
    ],
    'expected a path or a list of paths',
  ),
  sheet: z.string().min(1).optional(),
  prompt: z.string().trim().min(1),
  columns: listOf(z.string().trim().min(1)).default([]),
  model: z.string().trim().min(1).optional(),
  tools: listOf(toolChoice).optional(),
  searches: searchesChoice.default(DEFAULT_SEARCHES),
  budget: budgetChoice.optional(),
});
export type Choices = z.infer<typeof choices>;

export function parseChoices(argument: unknown): Choices {
  const parsed = choices.safeParse(argument);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map(({ path, message }) => [path.join('.'), message].filter(Boolean).join(': '));
  throw new Error(`Run Batch cannot use its argument. ${problems.join('. ')}.`);
}
