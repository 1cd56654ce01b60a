import * as z from 'zod';
import type { Connection } from './client/connection';

const MAX_ITEMS = 5000;

const text = z.string().optional().catch(undefined);
const promptListing = z.object({
  name: z.string(),
  description: text,
  arguments: z.array(z.object({ name: z.string(), required: z.boolean().catch(false) })).catch([]),
});
const resourceListing = z.object({ uri: z.string(), name: text, title: text });

export type Prompt = z.output<typeof promptListing>;
export type Resource = z.output<typeof resourceListing>;

/** Every page of a list, up to a limit. The items stay as they came, so that one bad item does not cost the rest. */
async function readPages(connection: Connection, list: 'tools' | 'prompts' | 'resources') {
  const items: unknown[] = [];
  if (!connection.offers(list)) return { items, whole: true };
  const cursors = new Set<string | undefined>();
  for (let cursor: string | undefined; !cursors.has(cursor);) {
    cursors.add(cursor);
    const answer = await connection.request({ method: `${list}/list`, params: { cursor } });
    const page = z.record(z.string(), z.unknown()).safeParse(answer).data ?? {};
    const listed = page[list];
    if (!Array.isArray(listed)) throw new Error(`Its answer does not follow MCP: it has no list of ${list}.`);
    items.push(...(listed as unknown[]).slice(0, MAX_ITEMS + 1));
    if (Math.max(items.length, cursors.size) > MAX_ITEMS) return { items: items.slice(0, MAX_ITEMS), whole: false };
    if (typeof page.nextCursor === 'string' && page.nextCursor !== '') cursor = page.nextCursor;
  }
  return { items, whole: true };
}

export async function listTools(connection: Connection): Promise<unknown[]> {
  const { items, whole } = await readPages(connection, 'tools');
  if (!whole) throw new Error(`It lists over ${MAX_ITEMS} tools or pages.`);
  return items;
}

export async function listPrompts(connection: Connection): Promise<Prompt[]> {
  return (await readPages(connection, 'prompts')).items.flatMap((item) => promptListing.safeParse(item).data ?? []);
}

export async function listResources(connection: Connection): Promise<Resource[]> {
  return (await readPages(connection, 'resources')).items.flatMap((item) => resourceListing.safeParse(item).data ?? []);
}
