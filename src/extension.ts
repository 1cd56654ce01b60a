import path from 'node:path';
import * as vscode from 'vscode';
import { clearApiKey, setApiKey } from './editor/api-key';
import { chatServices } from './editor/chat-services';
import { ChatView } from './editor/chat-view';
import { CurrentChat } from './editor/current-chat';
import { PolicySource } from './editor/policy-source';

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const output = vscode.window.createOutputChannel('Outrider', { log: true });
  const policies = new PolicySource();
  const store = {
    root: path.join(context.globalStorageUri.fsPath, 'chats'),
    maySave: () => policies.current.history.save,
    onProblem: (message: string) => void vscode.window.showWarningMessage(message),
  };
  const current = new CurrentChat(context.workspaceState, store, chatServices(context, policies, output));
  const view = new ChatView(context, current);
  await current.restore();

  const commands: Record<string, (...args: never[]) => unknown> = {
    openChat: () => view.reveal(),
    newChat: () => Promise.all([current.startNew(), view.reveal()]),
    stop: () => current.chat.stop(),
    setApiKey: () => setApiKey(context.secrets, policies.current.baseUrl),
    clearApiKey: () => clearApiKey(context.secrets),
    showLog: () => output.show(),
  };

  context.subscriptions.push(
    { dispose: () => current.chat.close() },
    output,
    policies,
    policies.onDidChange(() => {
      current.chat.refreshPolicy();
      return view.showSettings();
    }),
    vscode.window.registerWebviewViewProvider('outrider.chat', view, {
      webviewOptions: { retainContextWhenHidden: true },
    }),
    ...Object.entries(commands).map(([name, run]) => vscode.commands.registerCommand(`outrider.${name}`, run)),
  );
}
