import * as vscode from 'vscode';
import type { Chat } from '../chat/chat';
import type { Remedy, WebviewMessage } from '../protocol';

const REMEDIES: Record<Remedy, [command: string, ...args: unknown[]]> = {
  setApiKey: ['outrider.setApiKey'],
  openSettings: ['workbench.action.openSettings', '@ext:outrider.outrider'],
  showLog: ['outrider.showLog'],
  newChat: ['outrider.newChat'],
};

export async function handlePanelMessage(message: Exclude<WebviewMessage, { type: 'ready' }>, chat: Chat) {
  switch (message.type) {
    case 'send':
      chat.send(message.text);
      return chat.folder.updateMeta({ draft: '' });
    case 'draft':
      return chat.folder.updateMeta({ draft: message.text });
    case 'stop':
      return chat.stop();
    case 'resume':
      return chat.resume();
    case 'answer':
      return chat.answer(message.callId, message);
    case 'remedy':
      await vscode.commands.executeCommand(...REMEDIES[message.remedy]);
      return;
    case 'openLink':
      if (/^https?:\/\//i.test(message.url)) await vscode.env.openExternal(vscode.Uri.parse(message.url));
      return;
  }
}
