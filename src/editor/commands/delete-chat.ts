import fs from 'node:fs/promises';
import * as vscode from 'vscode';
import { errorText } from '../../base/errors';
import { count } from '../../base/text';
import type { Chat } from '../../chat/chat';
import type { Chats } from '../../chat/chats';
import type { ChatServices } from '../../chat/services';
import { remoteFileIds } from '../../chat/turn/sandbox-files';
import { withSubagents } from '../../log/subagents/entries';
import { ChatFolder } from '../../store/chat-folder';
import { isLocked } from '../../store/lock';
import { apiFor } from '../connect';
import { inertMessage, withProgress } from '../dialogs';

const deleted = new WeakSet<Chat>();

export async function deleteChat(chats: Chats, folderId: string): Promise<void> {
  const chat = chats.storedAs(folderId);
  const folder = chat?.folder ?? (await ChatFolder.open(chats.store, folderId));
  if (!chat && isLocked(folder.path)) throw new Error('Another window is working in this chat. Stop it there first.');
  const remote = remoteFileIds(folder.entries).length;
  const running = chat?.status.running ? 'Its turn is still running, and will be stopped. ' : '';
  const detail = `${running}Its edits can no longer be undone.${remote > 0 ? ` Its ${count(remote, 'file')} at Anthropic will be deleted too.` : ''}`;
  const question = `Delete the chat "${folder.meta.title || 'New chat'}"?`;
  if (!(await vscode.window.showWarningMessage(question, { modal: true, detail }, 'Delete'))) return;

  if (chat) {
    // It is not closed yet, since the user may keep it after all.
    chat.stop();
    await chat.idle;
  }
  try {
    await deleteRemoteFiles(chats.services, folder);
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
  if (chat) {
    deleted.add(chat);
    await chats.close(chat);
  }
  await fs.rm(folder.path, { recursive: true, force: true });
}

/** What a chat has not saved is gone once it is closed, and nothing could delete those files later. */
export async function deleteUnsavedFiles(chats: Chats, chat: Chat): Promise<void> {
  if (deleted.has(chat) || remoteFileIds(chat.folder.entries).length === 0) return;
  try {
    const saved = await ChatFolder.open(chats.store, chat.folder.id);
    await deleteRemoteFiles(chats.services, chat.folder, remoteFileIds(saved.entries));
  } catch (error) {
    const text = `The chat that you closed was not saved, and still has files at Anthropic. ${errorText(error)}`;
    if (await vscode.window.showErrorMessage(inertMessage(text), 'Retry')) await deleteUnsavedFiles(chats, chat);
  }
}

async function deleteRemoteFiles(services: ChatServices, folder: ChatFolder, kept: string[] = []): Promise<void> {
  const passed = new Set(kept);
  // An upload may still be adding files.
  const next = () => remoteFileIds(folder.entries).find((fileId) => !passed.has(fileId));
  if (next() === undefined) return;
  const policy = services.policy({});
  // Another host would answer that it has no such file, which reads as deleted.
  for (const entry of withSubagents(folder.entries)) {
    if ('baseUrl' in entry && entry.baseUrl !== policy.baseUrl) {
      throw new Error(
        `They were stored through ${entry.baseUrl}. Set the provider or outrider.baseUrl back to that first.`,
      );
    }
  }
  const api = await apiFor(services, { folder, policy, log: folder });
  await withProgress('Deleting files at Anthropic', async (_, signal) => {
    for (let fileId = next(); fileId !== undefined; fileId = next()) {
      passed.add(fileId);
      const { fault } = await api.files.delete(fileId, signal);
      if (fault) throw new Error(fault.text);
    }
  });
}
