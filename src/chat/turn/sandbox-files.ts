import type { FilesApi } from '../../api/types';
import { safeName } from '../../base/safe-name';
import { outputFileIds } from '../../log/blocks';
import type { Entry, EntryOf } from '../../log/entry';
import type { Log } from '../../log/log';
import { withSubagents } from '../../log/subagents/entries';
import type { ChatFolder } from '../../store/chat-folder';

type Collector = { log: Log; folder: ChatFolder; policy: { baseUrl: string } };

/** A larger file is left at Anthropic until the user opens or saves it. */
const KEPT_BYTES = 25_000_000;

/** Fetches the files that a response's scripts wrote. One that cannot be fetched is listed all the same. */
export async function collectFiles(
  chat: Collector,
  files: FilesApi,
  response: EntryOf<'response'>,
  signal: AbortSignal,
) {
  for (const fileId of response.content.flatMap(outputFileIds)) await collectFile(chat, files, fileId, signal);
}

/** A later entry for the same file takes the place of the earlier one. */
export async function collectFile(chat: Collector, files: FilesApi, fileId: string, signal: AbortSignal) {
  const described = await files.describe(fileId, signal);
  const about = described.fault ? { name: fileId, mediaType: '', bytes: 0 } : described.value;
  const isKept = !described.fault && about.bytes <= KEPT_BYTES;
  const content = isKept ? await files.download(fileId, signal) : undefined;
  const blob = content && !content.fault ? chat.folder.putBlob(content.value) : undefined;
  chat.log.append({
    type: 'file',
    baseUrl: chat.policy.baseUrl,
    fileId,
    ...about,
    name: safeName(about.name),
    blob,
    problem: (described.fault ?? content?.fault)?.text,
  });
}

/** Every file that this chat has put at Anthropic or had made there. */
export function remoteFileIds(entries: readonly Entry[]): string[] {
  const ids = withSubagents(entries).flatMap((entry) => {
    if (entry.type === 'upload') return entry.fileId;
    return entry.type === 'response' ? entry.content.flatMap(outputFileIds) : [];
  });
  return [...new Set(ids)];
}
