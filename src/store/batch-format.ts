import * as z from 'zod';
import type { RequestBlock, ResponseBlock, ToolDeclaration, Usage } from '../log/blocks';

export const BATCH_VERSION = 1;

const index = z.int().nonnegative();
const strings = z.array(z.string());
const apiList = <Item>() => z.custom<Item[]>(Array.isArray);

export const toolChoice = z.enum(['search', 'fetch', 'sandbox']);
export type ToolChoice = z.infer<typeof toolChoice>;

/** What is fixed when a job is made. */
export const jobSpec = z.object({
  version: z.literal(BATCH_VERSION),
  /** Also the nonce in each request's `custom_id`. */
  id: z.string(),
  created: z.number(),
  title: z.string(),
  /** The folders that were open, whose settings govern the job. */
  folders: strings,
  baseUrl: z.string(),
  kind: z.enum(['table', 'files']),
  paths: strings,
  rows: index,
  /** The results file's path, unless something is there already. */
  output: z.string(),
  prompt: z.string(),
  columns: strings,
  model: z.string(),
  tools: z.array(toolChoice),
  searches: index,
});
export type JobSpec = z.infer<typeof jobSpec>;

const ending = z.enum(['done', 'errored', 'expired', 'refused', 'cut off', 'cancelled']);
export type Ending = z.infer<typeof ending>;

/** `key` numbers a job's batches. It is absent where no batch was involved, as in a trial. */
const billed = { row: index, key: index.optional(), dollars: z.number() };

export const jobEntry = z.discriminatedUnion('type', [
  z.object({ type: z.literal('tools'), tools: apiList<ToolDeclaration>() }),
  z.object({ type: z.literal('start'), dollarsPerRow: z.number() }),
  z.object({ type: z.literal('budget'), dollars: z.number() }),
  z.object({ type: z.literal('attached'), row: index, blocks: apiList<RequestBlock>(), upload: z.string().optional() }),
  z.object({ type: z.literal('intent'), key: index, rows: z.array(index), at: z.number() }),
  z.object({ type: z.literal('created'), key: index, id: z.string() }),
  z.object({ type: z.literal('dropped'), key: index }),
  z.object({
    type: z.literal('paused'),
    ...billed,
    next: z.enum(['resume', 'ask-for-more', 'retry-longer']),
    content: apiList<ResponseBlock>(),
    container: z.string().optional(),
    usage: z.custom<Usage>(),
  }),
  z.object({
    type: z.literal('ended'),
    ...billed,
    status: ending,
    values: strings.optional(),
    sources: z.array(z.object({ title: z.string(), url: z.string().optional() })).optional(),
    fileIds: strings.optional(),
    error: z.string().optional(),
  }),
  z.object({ type: z.literal('saved'), row: index, files: strings, problems: strings }),
  z.object({ type: z.literal('deleted'), fileId: z.string() }),
  z.object({ type: z.literal('written'), path: z.string(), stamp: z.string() }),
  z.object({ type: z.literal('stopped'), cause: z.enum(['budget', 'policy', 'unknown', 'fault']), text: z.string() }),
  z.object({ type: z.enum(['resumed', 'cancel', 'retry']) }),
]);
export type JobEntry = z.infer<typeof jobEntry>;
export type JobEntryOf<Type extends JobEntry['type']> = Extract<JobEntry, { type: Type }>;
