import * as vscode from 'vscode';
import type { Chat } from '../../chat/chat';
import { askWhereToSave } from '../dialogs';

/** Puts a message that is too large into a file, and leaves its two ends and the file's name in the composer. */
export async function saveDraft(chat: Chat): Promise<void> {
  const target = await askWhereToSave('message.txt');
  if (!target) return;
  await vscode.workspace.fs.writeFile(target, Buffer.from(chat.folder.meta.draft));
  chat.refusal.savedAs(vscode.workspace.asRelativePath(target));
}
