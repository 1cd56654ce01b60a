import * as z from 'zod';
import type { RequestBlock, ResponseBlock, ResultContent, ToolDeclaration, Usage } from './blocks';
import type { Chip, LocalDetail } from './details';
import type { Remedy } from './notice';

/** The API's own objects are kept as they came, so only their outline is checked. */
const object = <T>() => z.custom<T>((value) => typeof value === 'object' && value !== null);
const typed = <T>() => z.custom<T>((value) => typeof value === 'object' && value !== null && 'type' in value);

/** A block's place in the log: the index of its entry, and its index within that entry. */
const position = z.object({ entry: z.number(), block: z.number() });

/** `hash` identifies the version that the model has seen: `HASH` for all of it, `HASH:LINES` for its beginning. */
const sharedFile = z.object({ path: z.string(), hash: z.string().optional() });

/** The workspace as it was when a chat began. `files` are those whose names, or whose folders' names, the text gives. */
const overview = z.object({ text: z.string(), files: z.array(z.string()) });

/** An instruction file that the model was given, or with `listed` only a skill's name and description. */
const givenFile = z.object({ path: z.string(), hash: z.string(), listed: z.boolean().optional() });

const notice = z.object({
  level: z.enum(['info', 'warning', 'error']),
  text: z.string(),
  remedy: z.custom<Remedy>((value) => typeof value === 'string').optional(),
});

export type MissCause =
  'time' | 'model' | 'effort' | 'tools' | 'policy' | 'instructions' | 'history' | 'media' | 'unknown';

/** What a request did with the prompt cache. `tokens` are those that it left cached. */
const cacheUse = z.object({
  at: z.number(),
  lifetime: z.enum(['5m', '1h']),
  effort: z.string().optional(),
  tokens: z.number(),
  miss: z.object({ cause: z.custom<MissCause>((value) => typeof value === 'string'), tokens: z.number() }).optional(),
});

export const entrySchema = z.discriminatedUnion('type', [
  /** Fixes what thinking signatures and the prompt cache are bound to, for the requests that follow. */
  z.object({
    type: z.literal('setup'),
    model: z.string(),
    system: z.string(),
    tools: z.array(object<ToolDeclaration>()),
    zeroDataRetention: z.boolean(),
    /** The cloud that is sent to. It is missing for Anthropic's own API. */
    provider: z.string().optional(),
    contextWindow: z.number().optional(),
    /** These three are part of `system`, and are kept so that it can be made again as it was. */
    overview: overview.optional(),
    servers: z.array(z.string()).optional(),
    deferred: z.array(z.string()).optional(),
    /** The part of `system` that comes from the user's and the project's files, and which those are. */
    instructionText: z.string().optional(),
    instructions: z.array(givenFile).optional(),
    /** What older chats have in their place. */
    files: z.array(sharedFile).optional(),
  }),
  /** `context` is what goes to the model ahead of the typed text. */
  z.object({
    type: z.literal('user'),
    at: z.number(),
    text: z.string(),
    /** The mode that the model was told of. */
    mode: z.string().optional(),
    context: z.array(typed<RequestBlock>()),
    /** What the slash command in `text` stands for. */
    expansion: z.array(typed<RequestBlock>()).optional(),
    files: z.array(sharedFile).optional(),
    chips: z.array(object<Chip>()).optional(),
    /** The mentions in `text` that were attached. They are the first of the chips, the blocks and the files. */
    mentioned: z.object({ words: z.array(z.string()), blocks: z.number(), files: z.number() }).optional(),
  }),
  /** Something that Outrider tells the model in the user's turn. */
  z.object({
    type: z.literal('note'),
    text: z.string(),
    instructions: z.array(givenFile).optional(),
    mode: z.string().optional(),
    /** The files that it says have changed since the model read them. */
    outdated: z.array(sharedFile).optional(),
  }),
  z.object({
    type: z.literal('response'),
    model: z.string(),
    content: z.array(typed<ResponseBlock>()),
    /** Null when the stream was cut short. */
    stopReason: z.string().nullable(),
    usage: object<Usage>(),
    container: z.string().optional(),
    /** How long each block took to stream, in milliseconds. */
    durations: z.array(z.number()).optional(),
    /** Shown and paid for, but never sent back. */
    discarded: z.boolean().optional(),
    /** Paid for, and not shown either: the request for a summary. */
    hidden: z.boolean().optional(),
    /** The size of the context once this is part of it. */
    contextTokens: z.number().optional(),
    cache: cacheUse.optional(),
    /** Container time that is billed, and the moment up to which it is then paid for. */
    sandbox: z.object({ ms: z.number(), until: z.number() }).optional(),
  }),
  /** A side effect is about to begin, or a question to be asked. It is on disk before the effect runs. */
  z.object({ type: z.literal('start'), id: z.string(), title: z.string(), detail: typed<LocalDetail>().optional() }),
  z.object({
    type: z.literal('result'),
    id: z.string(),
    /** `interrupted` began and may have finished; `denied` and `skipped` never began. */
    outcome: z.enum(['done', 'failed', 'denied', 'skipped', 'interrupted']),
    content: z.custom<ResultContent>((value) => typeof value === 'string' || Array.isArray(value)),
    title: z.string().optional(),
    meta: z.string().optional(),
    /** Why it did not succeed, for the user, where `content` is written for the model. */
    reason: z.string().optional(),
    detail: typed<LocalDetail>().optional(),
    files: z.array(sharedFile).optional(),
    instructions: z.array(givenFile).optional(),
    ms: z.number().optional(),
  }),
  /**
   * A file is about to change, or a command has just changed it. Hashes name blobs; `bytes` is null where there was no
   * file. Two of these in a row are the two ends of a move.
   */
  z.object({
    type: z.literal('change'),
    path: z.string(),
    real: z.string(),
    before: z.object({
      bytes: z.string().nullable(),
      mode: z.number().optional(),
      unsaved: z.string().optional(),
      missingFolder: z.string().optional(),
      link: z.boolean().optional(),
    }),
    byCommand: z.boolean().optional(),
  }),
  /** What became of it. The line counts are for the whole turn so far. */
  z.object({
    type: z.literal('changed'),
    real: z.string(),
    after: z.string().nullable(),
    unsaved: z.string().optional(),
    added: z.number(),
    removed: z.number(),
    mode: z.number().optional(),
    /** Part of the change may be the work of the user, of another chat or of another program. */
    shared: z.boolean().optional(),
    /** The editor had unsaved typing in the file that a command changed on disk. */
    typedIn: z.boolean().optional(),
  }),
  /** These files are back as they were before entry `from`. */
  z.object({ type: z.literal('undo'), from: z.number(), files: z.array(z.string()), note: z.string() }),
  /** Leaves everything from `from` on out of later requests, and puts the note in its place. */
  z.object({ type: z.literal('rollback'), from: position, note: z.string() }),
  /** The history is again what it was before entry `to`, a message that the user has replaced. */
  z.object({ type: z.literal('rewind'), to: z.number() }),
  /** The history starts anew from these two texts, followed by its last `kept` blocks. */
  z.object({
    type: z.literal('compaction'),
    requests: z.string(),
    summary: z.string(),
    kept: z.number(),
    /** What the model was last told of the mode, the shell and the folders. */
    context: z.string().optional(),
  }),
  /** These sites bar Anthropic's crawler, so they are left out of search. */
  z.object({ type: z.literal('search-barred'), domains: z.array(z.string()) }),
  /** The API rejected this tool's schema, so the tool is not declared while its schema has this hash. */
  z.object({ type: z.literal('tool-rejected'), name: z.string(), schema: z.string() }),
  /** A host refused a tool, a version or a field, which is not sent to `place` again. `text` is for the user. */
  z.object({ type: z.literal('step-down'), place: z.string(), lack: z.string(), text: z.string() }),
  /** Stands for an entry that a newer version wrote. It keeps its place, since entries name each other by index. */
  z.object({ type: z.literal('unknown'), stored: z.unknown() }),
  z.object({ type: z.literal('sandbox-reset') }),
  /** From here on, what came before of this kind is sent as short texts, and without any thinking. */
  z.object({
    type: z.literal('digest'),
    of: z.enum(['scripts', 'files', 'media', 'thinking', 'images', 'results']),
    /** Which images, or the results of which calls. */
    ids: z.array(z.string()).optional(),
  }),
  /** These results, notes and summaries, and the attachments of these messages, hold files that are now denied. */
  z.object({ type: z.literal('withhold'), entries: z.array(z.number()) }),
  /** An upload of this file is about to begin. If no `upload` follows, some of it may have left all the same. */
  z.object({ type: z.literal('uploading'), path: z.string() }),
  /** A workspace file that is now stored at Anthropic. */
  z.object({ type: z.literal('upload'), fileId: z.string(), path: z.string(), baseUrl: z.string() }),
  /** A file that the sandbox wrote. `blob` is missing if it was too large to keep, or could not be fetched. */
  z.object({
    type: z.literal('file'),
    baseUrl: z.string(),
    fileId: z.string(),
    name: z.string(),
    mediaType: z.string(),
    bytes: z.number(),
    blob: z.string().optional(),
    problem: z.string().optional(),
  }),
  /** Something that Outrider tells the user. */
  notice.extend({ type: z.literal('notice') }),
  /** The turn is over. With `resume`, it may be taken up again as it stands. */
  z.object({ type: z.literal('end'), resume: z.enum(['continue', 'retry']).optional() }),
]);

/**
 * An entry of a subagent's own log. `id` is that of its `delegate` call. It is stored among the chat's entries, so
 * that one file has one order, and a crash, a copy or a deletion treats the chat and its subagents alike.
 */
interface SubagentEntry {
  type: 'subagent';
  id: string;
  entry: Entry;
}

export type Entry = z.infer<typeof entrySchema> | SubagentEntry;
export type EntryOf<Type extends Entry['type']> = Extract<Entry, { type: Type }>;
export type Setup = EntryOf<'setup'>;
export type CacheUse = z.infer<typeof cacheUse>;
export type Position = z.infer<typeof position>;
export type Overview = z.infer<typeof overview>;
export type GivenFile = z.infer<typeof givenFile>;
export type SharedFile = z.infer<typeof sharedFile>;

const subagentOutline = z.object({ type: z.literal('subagent'), id: z.string(), entry: z.unknown() });

/** Undefined if the value is damaged. A type or a choice that this version does not know is no damage. */
export function parseEntry(stored: unknown): Entry | undefined {
  const { data, error } = entrySchema.safeParse(stored);
  if (data) return data;
  const outer = subagentOutline.safeParse(stored).data;
  if (outer) {
    const entry = parseEntry(outer.entry);
    return entry && { ...outer, entry };
  }
  const hasType = z.object({ type: z.string().min(1) }).safeParse(stored).success;
  const isNewer = error.issues.every(({ code, path }) => code === 'invalid_value' || path.join() === 'type');
  return hasType && isNewer ? { type: 'unknown', stored } : undefined;
}

export function isBefore(a: Position, b: Position): boolean {
  return a.entry < b.entry || (a.entry === b.entry && a.block < b.block);
}
