import * as z from 'zod';
import type { RequestBlock, ResponseBlock, ToolDeclaration, Usage } from '../log/blocks';

export const BATCH_VERSION = 2;

const index = z.int().nonnegative();
const strings = z.array(z.string());
const apiList = <Item>() => z.custom<Item[]>(Array.isArray);

export const toolChoice = z.enum(['search', 'fetch', 'sandbox']);
export type ToolChoice = z.infer<typeof toolChoice>;

/** How a table is read, and which of its rows, or of a set's files, are left out. Each counts from 0. */
const layout = z.object({
  sheet: z.string().optional(),
  separator: z.string().optional(),
  header: index.optional(),
  /** Counted from the row below the header. */
  leftOut: z.array(index).optional(),
});
export type Layout = z.infer<typeof layout>;

/** What is fixed when a job is made. */
export const jobSpec = z.object({
  version: z.literal([1, BATCH_VERSION]),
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
  /** Version 1 has none: its prompt tells how its table is read. */
  layout: layout.optional(),
});
export type JobSpec = z.infer<typeof jobSpec>;

/** A job that has not been submitted, as the user left it. */
export const storedDraft = z.object({
  version: z.literal(1),
  id: z.string(),
  created: z.number(),
  title: z.string(),
  folders: strings,
  paths: strings,
  /** Of the input, to tell when `layout` no longer describes it. */
  hash: z.string(),
  layout,
  form: z.object({
    prompt: z.string(),
    columns: strings,
    model: z.string(),
    /** Absent until the user chooses. */
    tools: z.array(toolChoice).optional(),
    searches: z.string(),
    budget: z.string(),
  }),
  edited: z.boolean(),
  /** The last trial, whose answers are in the job folder of the same id. `of` is a hash of what it asked. */
  trial: z.object({ of: z.string(), dollarsPerRow: z.number().optional() }).optional(),
  /** What all its trials have cost. */
  trialDollars: z.number(),
});
export type StoredDraft = z.infer<typeof storedDraft>;

const ending = z.enum(['done', 'errored', 'expired', 'refused', 'cut off', 'cancelled']);
export type Ending = z.infer<typeof ending>;

/** `key` numbers a job's batches. It is absent where no batch was involved, as in a trial. */
const billed = { row: index, key: index.optional(), dollars: z.number() };

export const jobEntry = z.discriminatedUnion('type', [
  // The tool declarations that requests carry from here on.
  z.object({ type: z.literal('tools'), tools: apiList<ToolDeclaration>() }),
  // The user submitted the job. Until then it is a draft's trial.
  z.object({ type: z.literal('start'), dollarsPerRow: z.number() }),
  z.object({ type: z.literal('budget'), dollars: z.number() }),
  // The blocks of a row's file, and its upload.
  z.object({ type: z.literal('attached'), row: index, blocks: apiList<RequestBlock>(), upload: z.string().optional() }),
  // A batch's rows, synced to disk before it is sent. Then comes its id, or that none was made.
  z.object({ type: z.literal('intent'), key: index, rows: z.array(index), at: z.number() }),
  z.object({ type: z.literal('created'), key: index, id: z.string() }),
  z.object({ type: z.literal('dropped'), key: index }),
  // A row's response so far, which a follow-up continues.
  z.object({
    type: z.literal('paused'),
    ...billed,
    next: z.enum(['resume', 'ask-for-more', 'retry-longer']),
    content: apiList<ResponseBlock>(),
    container: z.string().optional(),
    usage: z.custom<Usage>(),
  }),
  // A row's outcome.
  z.object({
    type: z.literal('ended'),
    ...billed,
    status: ending,
    values: strings.optional(),
    sources: z.array(z.object({ title: z.string(), url: z.string().optional() })).optional(),
    searches: strings.optional(),
    fileIds: strings.optional(),
    error: z.string().optional(),
  }),
  // A row's sandbox files were saved, one was deleted at Anthropic, and the job made its folder for them.
  z.object({ type: z.literal('saved'), row: index, files: strings, problems: strings }),
  z.object({ type: z.literal('deleted'), fileId: z.string() }),
  z.object({ type: z.literal('files'), path: z.string() }),
  // The results file as written. `chosen` says that the user picked the place.
  z.object({ type: z.literal('written'), path: z.string(), stamp: z.string(), chosen: z.boolean().optional() }),
  // Why the job waits, until it is resumed.
  z.object({
    type: z.literal('stopped'),
    cause: z.enum(['budget', 'policy', 'unknown', 'place', 'fault']),
    text: z.string(),
  }),
  // Without `rows`, of every errored and expired row.
  z.object({ type: z.literal('retry'), rows: z.array(index).optional() }),
  z.object({ type: z.enum(['resumed', 'cancel']) }),
]);
export type JobEntry = z.infer<typeof jobEntry>;
export type JobEntryOf<Type extends JobEntry['type']> = Extract<JobEntry, { type: Type }>;
