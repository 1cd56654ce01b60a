import path from 'node:path';
import * as vscode from 'vscode';
import type { Chat } from '../chat/chat';
import type { Chats } from '../chat/chats';
import type { FileChange } from '../log/changes';
import { readBlob } from '../store/blobs';
import { readOnlyFiles } from './virtual-files';

const SCHEME = 'outrider-before';
/** Unsaved text is kept in UTF-8, whatever the file's own encoding. */
const UTF8_MARK = Buffer.from('\uFEFF');

/** A file as it was before a change. The address says all that is needed to read it, so its tab survives a reload. */
export function earlierVersion({ folder }: Chat, now: vscode.Uri, { before }: FileChange): vscode.Uri {
  const query = [folder.id, before.unsaved ?? before.bytes, before.unsaved ? 'unsaved' : 'saved'].join('/');
  // Under another path than the file's own, the diff editor would call it a rename.
  return vscode.Uri.from({ scheme: SCHEME, path: now.path, query });
}

export function serveEarlierVersions(chats: Chats): vscode.Disposable {
  return readOnlyFiles(SCHEME, async (uri) => {
    const [id = '', hash = '', kind] = uri.query.split('/');
    const open = chats.all.find(({ folder }) => [folder, ...folder.meta.copiedFrom].some((each) => each.id === id));
    const stored = open?.folder.getBlob(hash) ?? readBlob(path.join(chats.store.root, path.basename(id)), hash);
    const bytes = await stored.catch(() => {
      throw vscode.FileSystemError.FileNotFound('The chat that kept this version was deleted, or was not saved.');
    });
    return kind === 'unsaved' ? Buffer.concat([UTF8_MARK, bytes]) : bytes;
  });
}
