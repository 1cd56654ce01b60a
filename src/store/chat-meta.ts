import path from 'node:path';
import * as z from 'zod';
import { parseJson, readIfPresent } from '../base/json-file';
import { efforts } from '../models/profile';
import { modes } from '../policy/settings/descriptors';
import { checkFormat } from './log-format';

const metaSchema = z.object({
  title: z.string().default(''),
  /** The real paths of its workspace's folders. Chats of the first release have none. */
  folders: z.array(z.string()).optional(),
  draft: z.string().default(''),
  /** The draft's mentions whose chips were removed. */
  declinedMentions: z.array(z.string()).optional(),
  /** Hashes of the active files and selections whose chips were removed. */
  declinedFromEditor: z.array(z.string()).optional(),
  /** What is typed into Edit message or a question, by the id of its item. */
  typed: z.record(z.string(), z.string()).optional(),
  /** Messages that were typed during a turn and had not gone in yet. */
  queued: z.array(z.string()).default([]),
  /** What was chosen for this chat alone. A choice that only a newer version knows counts as none. */
  mode: z.enum(modes).optional().catch(undefined),
  model: z.string().optional(),
  effort: z
    .enum(['default', ...efforts])
    .optional()
    .catch(undefined),
  /** Only read: the log's `search-barred` entries add to it. */
  barredDomains: z.array(z.string()).default([]),
  /** The chats that this one is a copy of, and how many entries it took from each. */
  copiedFrom: z.array(z.object({ id: z.string(), entries: z.number() })).default([]),
});
export type ChatMeta = z.infer<typeof metaSchema>;

export const newMeta = (): ChatMeta => metaSchema.parse({});

export async function readMeta(folder: string): Promise<ChatMeta | undefined> {
  return parseMeta(await readIfPresent(path.join(folder, 'meta.json')));
}

/** Undefined if the file is damaged. Throws if a newer version wrote it. */
export function parseMeta(data: Buffer): ChatMeta | undefined {
  if (data.length === 0) return newMeta();
  const stored = parseJson(data.toString());
  return checkFormat(stored) ? metaSchema.safeParse(stored).data : undefined;
}
