import fs from 'node:fs/promises';
import nodePath from 'node:path';
import { isDeniedPath } from '../../policy/permissions/decide';
import { mediaKind } from '../../workspace/media/media';
import { resolvePath } from '../../workspace/paths';
import type { Chat } from '../chat';
import { attachPath } from './attach';
import type { Attachment } from './attachment';
import type { Mentioned } from './draft-mentions';
import { QUOTED_CHARS } from './quote';

/** The file or folder that a word names. Pasted text can name any, so only those of the workspace count. */
export async function mentionedPath(chat: Chat, word: string): Promise<Mentioned | undefined> {
  const { workspace } = chat.services;
  const source = await resolvePath(workspace.roots(), word, { exactly: true }).catch(() => undefined);
  const stats = source?.inside ? await fs.stat(source.real).catch(() => undefined) : undefined;
  // Without a slash, @test and @types are words, though a folder may have that name.
  if (!source || !stats || (stats.isDirectory() && !/[\\/]/.test(word))) return undefined;
  const kind = stats.isDirectory() ? 'folder' : (mediaKind(source.shown) ?? 'file');
  const label = nodePath.basename(source.named);
  const read = async (): Promise<Attachment> =>
    isDeniedPath(source, chat.policy)
      ? { kind, label, source, note: 'protected', blocks: [] }
      : attachPath(workspace, chat.policy, source.named);
  const mayHaveNote = isDeniedPath(source, chat.policy) || (kind === 'file' && stats.size > QUOTED_CHARS);
  const early = mayHaveNote ? await read().catch(() => undefined) : undefined;
  return { word, chip: { kind, label, note: early?.note }, read };
}
