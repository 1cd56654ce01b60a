import * as vscode from 'vscode';
import type { Chat } from '../../chat/chat';
import type { Chats } from '../../chat/chats';
import { ChatFolder } from '../../store/chat-folder';
import { findInChat, listChats, type ListedChat } from '../../store/chat-list';
import { deleteChat } from './delete-chat';

type Row = vscode.QuickPickItem & { chat: ListedChat };
type Choice = { chat: ListedChat; button?: vscode.QuickInputButton };

const RENAME = { iconPath: new vscode.ThemeIcon('edit'), tooltip: 'Rename' };
const DELETE = { iconPath: new vscode.ThemeIcon('trash'), tooltip: 'Delete' };

/** A quick pick would draw `$(name)` as an icon. */
const literal = (text: string) => text.replaceAll('$(', '\\$(');

export async function showHistory(chats: Chats, show: (chat: Chat) => Promise<void>): Promise<void> {
  for (;;) {
    const choice = await choose(chats.store.root);
    if (!choice) return;
    const { chat, button } = choice;
    if (button === RENAME) await rename(chats, chat);
    else if (button === DELETE) await deleteChat(chats, chat.id);
    else return show(await chats.open(chat.id));
  }
}

async function choose(root: string): Promise<Choice | undefined> {
  const chats = await listChats(root);
  const picker = vscode.window.createQuickPick<Row>();
  const row = (chat: ListedChat, passage?: string): Row => ({
    chat,
    label: literal(chat.title),
    description: chat.updated.toLocaleString(vscode.env.language, { dateStyle: 'medium', timeStyle: 'short' }),
    detail: passage && literal(passage),
    alwaysShow: true,
    buttons: [RENAME, DELETE],
  });
  let searching = new AbortController();
  const search = async (typed: string) => {
    searching.abort();
    searching = new AbortController();
    const { signal } = searching;
    const query = typed.trim().toLowerCase();
    const inTitle = (chat: ListedChat) => chat.title.toLowerCase().includes(query);
    picker.items = chats.filter(inTitle).map((chat) => row(chat));
    picker.busy = true;
    for (const chat of chats.filter((each) => !inTitle(each))) {
      const passage = await findInChat(root, chat.id, query, signal).catch(() => undefined);
      if (signal.aborted) return;
      if (passage !== undefined) picker.items = [...picker.items, row(chat, passage)];
    }
    picker.busy = false;
  };
  picker.title = 'Outrider: History';
  picker.placeholder = chats.length > 0 ? 'Search titles and text' : 'There are no saved chats.';
  picker.onDidChangeValue(search);
  void search('');
  picker.show();
  return new Promise<Choice | undefined>((resolve) => {
    picker.onDidAccept(() => picker.selectedItems[0] && resolve({ chat: picker.selectedItems[0].chat }));
    picker.onDidTriggerItemButton(({ item, button }) => resolve({ chat: item.chat, button }));
    picker.onDidHide(() => resolve(undefined));
  }).finally(() => {
    searching.abort();
    picker.dispose();
  });
}

async function rename(chats: Chats, { id, title: value }: ListedChat): Promise<void> {
  const title = (await vscode.window.showInputBox({ title: 'Rename Chat', value }))?.trim();
  if (!title) return;
  const folder = chats.storedAs(id)?.folder ?? (await ChatFolder.open(chats.store, id));
  folder.updateMeta({ title });
}
