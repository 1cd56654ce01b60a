import * as vscode from 'vscode';
import { safeName } from '../../base/safe-name';
import type { Chat } from '../../chat/chat';
import { askWhereToSave } from '../dialogs';

export async function exportChat(chat: Chat): Promise<void> {
  const { title } = chat.folder.meta;
  if (chat.log.entries.length === 0) throw new Error('This chat is empty, so there is nothing to export.');
  const target = await askWhereToSave(`${safeName(title.replace(/[\\/]/g, ' ').slice(0, 50))}.md`);
  if (!target) return;
  const { exportMarkdown } = await import('../../transcript/export');
  await vscode.workspace.fs.writeFile(target, Buffer.from(exportMarkdown(title, chat.transcript.items.all())));
  await vscode.window.showTextDocument(target);
}
