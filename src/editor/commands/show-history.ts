import path from 'node:path';
import * as vscode from 'vscode';
import { count } from '../../base/text';
import type { Chat } from '../../chat/chat';
import type { Chats } from '../../chat/chats';
import { belongsHere } from '../../chat/own-workspace';
import { ChatFolder } from '../../store/chat-folder';
import { findInChat, listChats, type ListedChat } from '../../store/chat-list';
import type { Root } from '../../workspace/workspace';
import { deleteChat } from './delete-chat';

/** The row without a chat shows the chats of other workspaces. */
type Row = vscode.QuickPickItem & { chat?: ListedChat };
type Choice = { chat: ListedChat; button?: vscode.QuickInputButton };

const RENAME = { iconPath: new vscode.ThemeIcon('edit'), tooltip: 'Rename' };
const DELETE = { iconPath: new vscode.ThemeIcon('trash'), tooltip: 'Delete' };

/** A quick pick would draw `$(name)` as an icon. */
const literal = (text: string) => text.replaceAll('$(', '\\$(');

export async function showHistory(chats: Chats, show: (chat: Chat) => Promise<void>): Promise<void> {
  for (;;) {
    const choice = await choose(chats.store.root, chats.services.workspace.roots());
    if (!choice) return;
    const { chat, button } = choice;
    if (button === RENAME) await rename(chats, chat);
    else if (button === DELETE) await deleteChat(chats, chat.id);
    else return show(await chats.open(chat.id));
  }
}

async function choose(root: string, roots: Root[]): Promise<Choice | undefined> {
  const listed = await listChats(root);
  const own = listed.filter(({ folders }) => belongsHere(folders, roots));
  const others = listed.filter(({ folders }) => !belongsHere(folders, roots));
  let chats = own;
  const picker = vscode.window.createQuickPick<Row>();
  const row = (chat: ListedChat, passage?: string): Row => {
    const time = chat.updated.toLocaleString(vscode.env.language, { dateStyle: 'medium', timeStyle: 'short' });
    const where = belongsHere(chat.folders, roots) ? [] : chat.folders.map((folder) => path.basename(folder));
    return {
      chat,
      label: literal(chat.title),
      description: literal([...where, time].join(', ')),
      detail: passage && literal(passage),
      alwaysShow: true,
      buttons: [RENAME, DELETE],
    };
  };
  const showAll = { label: `$(list-flat) Show ${count(others.length, 'chat')} of other workspaces`, alwaysShow: true };
  const list = (rows: Row[]) => (picker.items = chats.length < listed.length ? [...rows, showAll] : [...rows]);
  let searching = new AbortController();
  const search = async (typed: string) => {
    searching.abort();
    searching = new AbortController();
    const { signal } = searching;
    const query = typed.trim().toLowerCase();
    const inTitle = (chat: ListedChat) => chat.title.toLowerCase().includes(query);
    const rows = chats.filter(inTitle).map((chat) => row(chat));
    list(rows);
    picker.busy = true;
    for (const chat of chats.filter((each) => !inTitle(each))) {
      const passage = await findInChat(root, chat.id, query, signal).catch(() => undefined);
      if (signal.aborted) return;
      if (passage === undefined) continue;
      // The picker takes the whole list each time, so a long one is handed over only when it has doubled.
      if (rows.push(row(chat, passage)) < 10 || rows.length >= 2 * picker.items.length) list(rows);
    }
    if (rows.length >= 10) list(rows);
    picker.busy = false;
  };
  picker.title = 'Outrider: History';
  picker.placeholder = listed.length > 0 ? 'Search titles and text' : 'There are no saved chats.';
  picker.onDidChangeValue(search);
  void search('');
  picker.show();
  return new Promise<Choice | undefined>((resolve) => {
    picker.onDidAccept(() => {
      const [chosen] = picker.selectedItems;
      if (chosen?.chat) {
        resolve({ chat: chosen.chat });
        return;
      }
      if (!chosen) return;
      chats = [...own, ...others];
      void search(picker.value);
    });
    picker.onDidTriggerItemButton(({ item: { chat }, button }) => chat && resolve({ chat, button }));
    picker.onDidHide(() => resolve(undefined));
  }).finally(() => {
    searching.abort();
    picker.dispose();
  });
}

async function rename(chats: Chats, { id, title: value }: ListedChat): Promise<void> {
  const title = (await vscode.window.showInputBox({ title: 'Rename Chat', value }))?.trim();
  if (!title) return;
  const open = chats.storedAs(id);
  if (open) open.rename(title);
  else (await ChatFolder.open(chats.store, id)).updateMeta({ title });
}
