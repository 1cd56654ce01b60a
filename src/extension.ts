import path from 'node:path';
import * as vscode from 'vscode';
import { ApiKeys } from './editor/api-keys';
import type { App } from './editor/app';
import { resumeBatches, runBatch, showBatches } from './editor/batch';
import { chatServices } from './editor/chat-services';
import { addTerminalSelection, addToChat, lookUp, lookUpFixes } from './editor/commands/add-to-chat';
import { reviewChanges, undoChanges } from './editor/commands/changes';
import { checkConnection } from './editor/commands/check-connection';
import { deleteChat, deleteUnsavedFiles } from './editor/commands/delete-chat';
import { exportChat } from './editor/commands/export-chat';
import { exportLedger } from './editor/commands/export-ledger';
import { analyzeInSandbox } from './editor/commands/sandbox-files';
import { selectModel } from './editor/commands/select-model';
import { showDataSent } from './editor/commands/show-data-sent';
import { showHistory } from './editor/commands/show-history';
import { POLICY_REPORT, revokeCommand, showPolicy } from './editor/commands/show-policy';
import { connector } from './editor/connect';
import { CurrentChat } from './editor/current-chat';
import { showingErrors } from './editor/dialogs';
import { McpServers } from './editor/mcp';
import { ChatView } from './editor/panel/sidebar';
import { PolicySource } from './editor/policy/policy-source';
import { createStatusItem, showStatus } from './editor/policy/status-bar';
import { Reports } from './editor/reports';
import { VirtualFiles } from './editor/virtual-files';
import { Ledger } from './store/ledger';

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const storage = (name: string) => path.join(context.globalStorageUri.fsPath, name);
  const onProblem = (message: string) => void vscode.window.showWarningMessage(message);
  const output = vscode.window.createOutputChannel('Outrider', { log: true });
  const policies = new PolicySource(context);
  await policies.readFiles();

  const keys = new ApiKeys(context.secrets);
  const mcp = new McpServers({ context, policies, knownSecrets: keys.known, output });
  const ledger = new Ledger(storage('ledger'), onProblem);
  const parts = { context, policies, keys, mcp, ledger, connect: connector({ policies, keys, ledger }, output) };
  const services = chatServices(parts, output);
  const store = { root: storage('chats'), maySave: () => policies.current.history.save, onProblem };
  const current = new CurrentChat(context.workspaceState, store, services);
  const app: App = { ...parts, services, current, reports: new Reports(), virtualFiles: new VirtualFiles() };
  const view = new ChatView(app);
  const status = createStatusItem();
  const showPolicyEverywhere = () => {
    showStatus(status, current.chat.policy);
    app.reports.refresh(POLICY_REPORT);
    void view.showSettings();
  };
  await current.restore();
  showPolicyEverywhere();
  void showingErrors(() => resumeBatches(app));

  const commands: Record<string, (...args: never[]) => unknown> = {
    openChat: () => view.reveal(),
    newChat: () => Promise.all([current.startNew(), view.reveal()]),
    stop: () => current.chat.stop(),
    setApiKey: () => app.keys.ask(policies.current.baseUrl),
    clearApiKey: () => app.keys.clear(),
    showLog: () => output.show(),
    analyzeInSandbox: (one?: vscode.Uri, all?: vscode.Uri[]) => analyzeInSandbox(app, all ?? (one && [one])),
    deleteChat: () => deleteChat(app),
    showHistory: () => showHistory(app),
    selectModel: () => selectModel(app),
    addToChat: (one?: vscode.Uri, all?: unknown) => addToChat(app, one, all),
    addTerminalToChat: () => addTerminalSelection(app),
    lookUp: (problem?: vscode.Uri) => lookUp(app, problem),
    compactChat: () => current.chat.compact(),
    exportChat: () => exportChat(app),
    runBatch: (...args) => runBatch(app, ...args),
    showBatches: () => showBatches(app),
    checkConnection: () => checkConnection(app),
    reviewChanges: () => reviewChanges(app),
    undoTurn: () => undoChanges(app),
    showPolicy: () => showPolicy(app),
    revokeCommand: (prefix: string) => revokeCommand(app, prefix),
    showDataSent: () => showDataSent(app),
    exportLedger: () => exportLedger(app),
  };

  context.subscriptions.push(
    { dispose: () => current.chat.close() },
    output,
    policies,
    status,
    mcp,
    app.reports,
    app.virtualFiles,
    policies.onDidChange(() => current.chat.refreshPolicy()),
    current.onDidChangePolicy(showPolicyEverywhere),
    current.onDidLeave((chat) => deleteUnsavedFiles(app, chat)),
    vscode.languages.registerCodeActionsProvider({ scheme: 'file' }, lookUpFixes, {
      providedCodeActionKinds: [vscode.CodeActionKind.QuickFix],
    }),
    vscode.window.registerWebviewViewProvider('outrider.chat', view, {
      webviewOptions: { retainContextWhenHidden: true },
    }),
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(`outrider.${name}`, (...args: never[]) => showingErrors(() => run(...args))),
    ),
  );
}
