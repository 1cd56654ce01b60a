import * as vscode from 'vscode';
import type { Chat } from '../../chat/chat';
import type { Chats } from '../../chat/chats';
import { typedRules } from '../../policy/permissions/always-allow';
import type { PolicySource } from '../policy/policy-source';
import type { Reports } from '../reports';

interface Views {
  focused: Chat;
  isOnScreen(chat: Chat): boolean;
  reveal(chat: Chat): Promise<void>;
}

const oldestApproval = ({ questions }: Chat) => questions.find(({ approval }) => !approval.prompt);

/** A note that was typed on the card goes with the answer. */
export function answerWaiting(chat: Chat, allow: boolean): void {
  const question = oldestApproval(chat);
  if (question) chat.answer(question.callId, { allow });
  else vscode.window.setStatusBarMessage('Nothing waits for your approval in this chat.', 3000);
}

/** Allow and Deny as commands. They answer only what the user is looking at, and otherwise show the chat that asks. */
export async function answerOrShow(views: Views, chats: Chats, allow: boolean): Promise<void> {
  const { focused } = views;
  const asking = [focused, ...chats.all].find(oldestApproval);
  if (asking && (asking !== focused || !views.isOnScreen(asking))) await views.reveal(asking);
  else answerWaiting(focused, allow);
}

/** Their keys are bound only while some chat asks. */
export function bindKeysWhileAsking(chats: Chats): vscode.Disposable {
  let asking = false;
  const update = () => {
    if (asking === chats.all.some(oldestApproval)) return;
    asking = !asking;
    void vscode.commands.executeCommand('setContext', 'outrider.asking', asking);
  };
  for (const chat of chats.all) chat.onEvent(update);
  return vscode.Disposable.from(
    chats.onOpened((chat) => chat.onEvent(update)),
    chats.onClosed(update),
  );
}

/** Throws, and leaves the question waiting, if a rule does not fit the command. */
export function alwaysAllow(chat: Chat, policies: PolicySource, callId: string, text: string): void {
  const { effect, approval } = chat.questions.find((question) => question.callId === callId) ?? {};
  if (effect?.kind !== 'command' || !approval?.rules) return;
  policies.alwaysAllowed.add('rules', typedRules(text, effect.parsed.commands));
  chat.answer(callId, { allow: true });
}

/** The changed policy answers the question, and the same one in any other chat. */
export function alwaysAllowHost(chat: Chat, policies: PolicySource, callId: string): void {
  const host = chat.questions.find((question) => question.callId === callId)?.approval.host;
  if (host !== undefined) policies.alwaysAllowed.add('hosts', [host]);
}

/** Shows an edit that waits for approval in the diff editor, until it is answered. */
export async function openDiff(chat: Chat, reports: Reports, callId: string): Promise<void> {
  const waiting = () => chat.questions.find((question) => question.callId === callId);
  const preview = waiting()?.preview;
  if (!preview) return;
  const side = (name: 'before' | 'after') =>
    reports.uri(`${name}/${callId}/${preview.path}`, { text: () => preview[name] });
  const proposed = side('after');
  await vscode.commands.executeCommand('vscode.diff', side('before'), proposed, `${preview.path} (proposed edit)`);

  const closeIfAnswered = () => {
    if (waiting()) return;
    following.dispose();
    const isProposal = ({ input }: vscode.Tab) =>
      input instanceof vscode.TabInputTextDiff && input.modified.toString() === proposed.toString();
    const { tabGroups } = vscode.window;
    void tabGroups.close(
      tabGroups.all.flatMap(({ tabs }) => tabs.filter(isProposal)),
      true,
    );
  };
  const following = chat.onEvent(closeIfAnswered);
  closeIfAnswered();
}
