import fs from 'node:fs/promises';
import path from 'node:path';
import { parseJson } from '../base/json-file';
import { oneLine } from '../base/text';
import { proseOf } from '../log/blocks';
import { entrySchema, type Entry } from '../log/entry';
import { readMeta } from './chat-meta';
import { LOG_FILE } from './log-format';
import { UNSENT_FILE } from './unsent';

export interface ListedChat {
  id: string;
  title: string;
  updated: Date;
  /** Those of its workspace, if they are known. */
  folders: string[];
}

const AT_ONCE = 50;

/** Newest first. It opens no log, and a chat that cannot be read does not affect the others. */
export async function listChats(root: string): Promise<ListedChat[]> {
  const ids = await fs.readdir(root).catch(() => []);
  const describe = async (id: string): Promise<ListedChat[]> => {
    const stat = (name: string) => fs.stat(path.join(root, id, name)).catch(() => undefined);
    const meta = await readMeta(path.join(root, id)).catch(() => undefined);
    const draft = oneLine(meta?.draft ?? '', 70);
    const stats = (await stat(LOG_FILE)) ?? (await stat(draft ? 'meta.json' : UNSENT_FILE));
    const title = meta?.title || (draft ? `Draft: ${draft}` : 'Untitled chat');
    return stats ? [{ id, title, updated: stats.mtime, folders: meta?.folders ?? [] }] : [];
  };
  const chats: ListedChat[] = [];
  for (let from = 0; from < ids.length; from += AT_ONCE) {
    chats.push(...(await Promise.all(ids.slice(from, from + AT_ONCE).map(describe))).flat());
  }
  return chats.sort((a, b) => b.updated.getTime() - a.updated.getTime());
}

/** The first passage in which the user or the model said this, in any letter case, as it was written or is shown. */
export async function findInChat(
  root: string,
  id: string,
  query: string,
  signal: AbortSignal,
): Promise<string | undefined> {
  const wanted = query.toLowerCase().replace(/\s+/g, ' ');
  const file = await fs.open(path.join(root, id, LOG_FILE));
  // Text is split at citations, so only a single word is sure to stand in the stored line, with at most marks in it.
  const word = JSON.stringify(/[\p{L}\p{N}]+/u.exec(wanted)?.[0] ?? wanted).slice(1, -1);
  try {
    for await (const line of file.readLines({ autoClose: false })) {
      if (signal.aborted) break;
      if (!/^\{"type":"(user|response)"/.test(line)) continue;
      const stored = line.toLowerCase();
      if (!stored.includes(word) && !stored.replace(/[*`~]/g, '').includes(word)) continue;
      const written = spoken(entrySchema.safeParse(parseJson(line)).data);
      for (const text of [withoutMarks(written), written].map((each) => each.replace(/\s+/g, ' '))) {
        const at = text.toLowerCase().indexOf(wanted);
        if (at !== -1) return text.slice(Math.max(0, at - 40), at + 120).toWellFormed();
      }
    }
    return undefined;
  } finally {
    await file.close();
  }
}

/** Markdown about as it is shown. A search reads every chat, which is too much for a parser. */
function withoutMarks(markdown: string): string {
  return markdown
    .replace(/^[ \t>]*(?:#{1,6} |[-+*] |\d{1,9}[.)] )?/gm, '')
    .replace(/\[([^[\]]*)\]\((?:[^()\s]|\([^()\s]*\))*\)/g, '$1')
    .replace(/\\(\p{P})|[*`]|~~|\b_{1,3}|_{1,3}\b/gu, '$1')
    .replaceAll('|', ' ');
}

function spoken(entry: Entry | undefined): string {
  if (entry?.type === 'user') return entry.text;
  return entry?.type === 'response' ? proseOf(entry.content) : '';
}
