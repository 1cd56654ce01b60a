import * as vscode from 'vscode';
import { count, oneLine } from '../../base/text';
import type { Chat } from '../../chat/chat';
import type { Tab } from '../../protocol';
import { inertMessage } from '../dialogs';

interface OpenChat {
  chat: Chat;
  tab: Tab;
  onScreen: boolean;
}

/** Says with a badge and a notification that a chat which the user cannot see waits or has finished. */
export class Attention {
  /** It outlasts a visit to the chat, so that going between tabs does not announce a question again. */
  #announced = new Map<Chat, Tab['state']>();

  constructor(private readonly reveal: (chat: Chat) => unknown) {}

  update(open: OpenChat[]): vscode.ViewBadge {
    const calling = open.filter(
      ({ tab, onScreen }) => !onScreen && (tab.state === 'waiting' || tab.state === 'unseen'),
    );
    for (const { chat, tab } of calling) {
      if (this.#announced.get(chat) !== tab.state) void this.#announce(chat);
    }
    const told = open.filter((each) => calling.includes(each) || this.#announced.get(each.chat) === each.tab.state);
    this.#announced = new Map(told.map(({ chat, tab }) => [chat, tab.state]));
    const waiting = calling.filter(({ tab }) => tab.state === 'waiting').length;
    const finished = calling.length - waiting;
    const parts = [
      waiting > 0 && `${count(waiting, 'chat')} waiting for you`,
      finished > 0 && `${count(finished, 'chat')} finished`,
    ];
    return { value: calling.length, tooltip: parts.filter(Boolean).join(', ') };
  }

  async #announce(chat: Chat): Promise<void> {
    if (await vscode.window.showInformationMessage(inertMessage(news(chat)), 'Show')) this.reveal(chat);
  }
}

function news({ title, status, log }: Chat): string {
  const name = `"${oneLine(title, 40)}"`;
  if (status.asking !== undefined) return `Outrider is waiting for you in ${name}: ${status.asking}`;
  const last = log.entries.findLast(({ type }) => type === 'notice' || type === 'response');
  return last?.type === 'notice'
    ? `Outrider has stopped in ${name}: ${oneLine(last.text, 200)}`
    : `Outrider has finished ${name}.`;
}
