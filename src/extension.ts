import path from 'node:path';
import * as vscode from 'vscode';
import { Chats } from './chat/chats';
import { ApiKeys } from './editor/api-keys';
import { Batches } from './editor/batch';
import { chatServices } from './editor/chat-services';
import { addTerminalSelection, addToChat, lookUp, lookUpFixes } from './editor/commands/add-to-chat';
import { answerOrShow, bindKeysWhileAsking } from './editor/commands/approvals';
import { reviewChanges, undoChanges } from './editor/commands/changes';
import { checkConnection } from './editor/commands/check-connection';
import { deleteChat, deleteUnsavedFiles } from './editor/commands/delete-chat';
import { exportChat } from './editor/commands/export-chat';
import { exportLedger } from './editor/policy/export-ledger';
import { Mentions } from './editor/commands/mentions';
import { analyzeInSandbox } from './editor/commands/sandbox-files';
import { selectModel } from './editor/commands/select-model';
import { showDataSent } from './editor/policy/show-data-sent';
import { showHistory } from './editor/commands/show-history';
import { showInstructions } from './editor/commands/show-instructions';
import { POLICY_REPORT, showPolicy } from './editor/policy/show-policy';
import { connector } from './editor/connect';
import { showingErrors } from './editor/dialogs';
import { serveEarlierVersions } from './editor/earlier-versions';
import { McpServers } from './editor/mcp';
import { panelActions } from './editor/panel/actions';
import { ActiveEditor } from './editor/panel/active-editor';
import { ChatViews } from './editor/panel/chat-views';
import { PolicySource } from './editor/policy/policy-source';
import { createStatusItem, showStatus } from './editor/policy/status-bar';
import { chooseProvider, setApiKey } from './editor/provider/choose-provider';
import { Reports } from './editor/reports';
import { VirtualFiles } from './editor/virtual-files';
import { createWorkspace } from './editor/workspace';
import { endAllProcesses } from './process/supervisor';
import { reportUserWrites } from './editor/workspace/user-writes';
import { Ledger } from './store/ledger';

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const storage = (name: string) => path.join(context.globalStorageUri.fsPath, name);
  const onProblem = (message: string) => void vscode.window.showWarningMessage(message);
  const output = vscode.window.createOutputChannel('Outrider', { log: true });
  const policies = new PolicySource(context);
  await policies.readFiles();

  const keys = new ApiKeys(context.secrets);
  const ledger = new Ledger(storage('ledger'), onProblem);
  const mcp = new McpServers({ context, policies, ledger, knownSecrets: keys.known, output });
  const connect = connector({ policies, keys, ledger, storage: context.globalState }, output);
  const workspace = createWorkspace(context.extensionPath, storage('../../prompts'));
  const services = chatServices(
    { workspace, policies, keys, connect, mcp, ledger, storage: context.globalStorageUri },
    output,
  );
  const batches = new Batches({
    root: storage('batches'),
    extensionUri: context.extensionUri,
    policies,
    connect,
    services,
  });
  const chats = new Chats(
    { root: storage('chats'), maySave: () => policies.current.history.save, onProblem },
    services,
  );

  const [reports, virtualFiles] = [new Reports(), new VirtualFiles(storage('chats'))];
  const [active, mentions] = [new ActiveEditor(workspace), new Mentions(workspace, mcp)];
  chats.onOpened((opened) => void showingErrors(() => mentions.showIn(opened)));
  const perform = panelActions({
    extensionId: context.extension.id,
    policies,
    mcp,
    active,
    mentions,
    reports,
    virtualFiles,
  });
  const views = new ChatViews(chats, context.workspaceState, {
    extensionUri: context.extensionUri,
    active,
    keys,
    mcp,
    perform,
  });
  /** The chat that a command is about. */
  const chat = () => views.focused;
  const status = createStatusItem();
  const showPolicyEverywhere = () => {
    showStatus(status, chat().policy);
    reports.refresh(POLICY_REPORT);
  };
  context.subscriptions.push(await views.restore());
  showPolicyEverywhere();
  void showingErrors(() => batches.resume());

  const commands: Record<string, (...args: never[]) => unknown> = {
    openChat: () => views.reveal(),
    newChat: () => views.newChat(),
    openInEditor: () => views.openInEditor(),
    showHistory: () => showHistory(chats, (chosen) => views.reveal(chosen)),
    deleteChat: () => deleteChat(chats, chat().folder.id),
    exportChat: () => exportChat(chat()),
    compactChat: () => chat().compact(),
    stop: () => chat().stop(),
    allow: () => answerOrShow(views, chats, true),
    deny: () => answerOrShow(views, chats, false),
    selectModel: () => selectModel(chat()),

    addToChat: async (one?: vscode.Uri, all?: unknown) => addToChat(await views.receiving(), active.editor, one, all),
    addTerminalToChat: async () => addTerminalSelection(await views.receiving()),
    lookUp: async (problem?: vscode.Uri) => lookUp(await views.receiving(), active.editor, problem),
    analyzeInSandbox: async (one?: vscode.Uri, all?: vscode.Uri[]) =>
      analyzeInSandbox(await views.receiving(), all ?? (one && [one])),

    reviewChanges: () => reviewChanges(chat()),
    undoTurn: () => undoChanges(chat()),

    runBatch: (...args) => batches.run(args),
    showBatches: () => batches.show(),

    setApiKey: () => setApiKey(policies, keys),
    chooseProvider: () => chooseProvider(policies, keys),
    clearApiKey: () => keys.clear(),
    checkConnection: () => checkConnection(chat(), connect, reports),

    showPolicy: () => showPolicy(chat, policies, reports, context.globalState),
    sendAnyway: () => policies.sendAnyway(),
    revokeCommand: (rule: string) => policies.alwaysAllowed.revoke('rules', rule),
    revokeHost: (host: string) => policies.alwaysAllowed.revoke('hosts', host),
    showInstructions: () => showInstructions(chat(), reports),
    showDataSent: () => showDataSent(chat(), ledger, context.extensionUri),
    exportLedger: () => exportLedger(ledger),
    showMcpServers: () => mcp.show(reports),
    showLog: () => output.show(),
  };

  context.subscriptions.push(
    chats,
    batches,
    workspace,
    output,
    policies,
    status,
    mcp,
    active,
    mentions,
    reports,
    virtualFiles,
    serveEarlierVersions(chats),
    reportUserWrites(workspace),
    bindKeysWhileAsking(chats),
    policies.onDidChange(() => chats.refreshPolicy()),
    views.onPolicyChange(showPolicyEverywhere),
    chats.onClosed((closed) => deleteUnsavedFiles(chats, closed)),
    vscode.languages.registerCodeActionsProvider({ scheme: 'file' }, lookUpFixes, {
      providedCodeActionKinds: [vscode.CodeActionKind.QuickFix],
    }),
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(`outrider.${name}`, (...args: never[]) => showingErrors(() => run(...args))),
    ),
  );
}

/** The editor waits a few seconds for this, and not at all for what is disposed. */
export const deactivate = endAllProcesses;
