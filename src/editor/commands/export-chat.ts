import * as vscode from 'vscode';
import { safeName } from '../../base/safe-name';
import type { Chat } from '../../chat/chat';
import { askWhereToSave } from '../dialogs';

/** False if the user backs out. */
export async function exportChat(chat: Chat): Promise<boolean> {
  const { title } = chat.folder.meta;
  if (chat.log.entries.length === 0) throw new Error('This chat is empty, so there is nothing to export.');
  const target = await askWhereToSave(`${safeName(title.replace(/[\\/]/g, ' ').slice(0, 50))}.md`);
  if (!target) return false;
  const { exportMarkdown } = await import('../../transcript/export');
  await vscode.workspace.fs.writeFile(target, Buffer.from(exportMarkdown(title, chat.transcript.items.all())));
  await vscode.window.showTextDocument(target);
  return true;
}

/** Asks before a chat is closed that the disk does not have whole. */
export async function mayLeave(chat: Chat): Promise<boolean> {
  chat.folder.retry();
  const { unsaved } = chat.folder;
  if (unsaved === undefined) return true;
  const [exportFirst, close] = ['Export and Close…', 'Close Anyway'];
  const detail = `It cannot be saved: ${unsaved}. Closing it loses its newest messages, and the undo of their edits. An export keeps the text, and can go to another disk.`;
  const choices = chat.log.entries.length > 0 ? [exportFirst, close] : [close];
  const answer = await vscode.window.showWarningMessage(
    `"${chat.title}" is not saved.`,
    { modal: true, detail },
    ...choices,
  );
  return answer === exportFirst ? exportChat(chat) : answer === close;
}
