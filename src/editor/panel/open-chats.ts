import type * as vscode from 'vscode';
import * as z from 'zod';

const KEY = 'openChats';
/** Where the first release kept its one chat. */
const LAST_CHAT = 'lastChat';

const schema = z.object({ format: z.literal(1), chats: z.array(z.string()), selected: z.string().optional() });

/** The stored ids of the sidebar's chats, which return after a reload. The editor restores its own tabs. */
export type OpenChats = Omit<z.infer<typeof schema>, 'format'>;

export function readOpenChats(state: vscode.Memento): OpenChats {
  const last = state.get<string>(LAST_CHAT);
  return schema.safeParse(state.get(KEY)).data ?? { chats: last === undefined ? [] : [last], selected: last };
}

export function writeOpenChats(state: vscode.Memento, open: OpenChats): void {
  const stored = { format: 1, ...open };
  if (JSON.stringify(state.get(KEY)) !== JSON.stringify(stored)) void state.update(KEY, stored);
}

/** The stored id in the state of an editor tab. */
export function chatOfTab(state: unknown): string | undefined {
  return z.object({ format: z.literal(1), chat: z.string().regex(/^[\w-]+$/) }).safeParse(state).data?.chat;
}
