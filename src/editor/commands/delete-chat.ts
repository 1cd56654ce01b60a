import fs from 'node:fs/promises';
import * as vscode from 'vscode';
import { remoteFileIds } from '../../chat/sandbox-files';
import { count, errorText } from '../../conversation/text';
import { ChatFolder } from '../../store/chat-folder';
import { isLocked } from '../../store/lock';
import type { App } from '../app';
import { apiFor } from '../connect';
import { withProgress } from '../dialogs';

export async function deleteChat(app: App, id = app.current.chat.id): Promise<void> {
  const { current } = app;
  const isOpen = id === current.chat.id;
  const folder = isOpen ? current.chat.folder : await ChatFolder.open(current.store, id);
  if (!isOpen && isLocked(folder.path)) throw new Error('Another window is working in this chat. Stop it there first.');
  const remote = remoteFileIds(folder.entries).length;
  const detail = `Its edits can no longer be undone.${remote > 0 ? ` Its ${count(remote, 'file')} at Anthropic will be deleted too.` : ''}`;
  const question = `Delete the chat "${folder.meta.title || 'New chat'}"?`;
  if (!(await vscode.window.showWarningMessage(question, { modal: true, detail }, 'Delete'))) return;

  if (isOpen) await current.chat.close();
  try {
    await deleteRemoteFiles(app, folder);
  } catch (error) {
    const problem = { modal: true, detail: `${errorText(error)}\n\nOnce the chat is gone, Outrider cannot try again.` };
    if (
      !(await vscode.window.showErrorMessage(
        'Its files at Anthropic were not all deleted.',
        problem,
        'Delete the Chat Anyway',
      ))
    )
      return;
  }
  if (isOpen) await current.startNew();
  await fs.rm(folder.path, { recursive: true, force: true });
}

async function deleteRemoteFiles(app: App, folder: ChatFolder): Promise<void> {
  const ids = remoteFileIds(folder.entries);
  if (ids.length === 0) return;
  // Another host would answer that it has no such file, which reads as deleted.
  for (const entry of folder.entries) {
    if ('baseUrl' in entry && entry.baseUrl !== app.policies.current.baseUrl) {
      throw new Error(`They were stored through ${entry.baseUrl}. Set outrider.baseUrl to that first.`);
    }
  }
  const api = await apiFor(app.services, { id: folder.id, policy: app.policies.current, log: folder });
  await withProgress('Deleting files at Anthropic', async (_, signal) => {
    for (const fileId of ids) {
      const { fault } = await api.files.delete(fileId, signal);
      if (fault) throw new Error(fault.text);
    }
  });
}
