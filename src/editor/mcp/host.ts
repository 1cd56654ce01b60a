import * as vscode from 'vscode';
import { withoutSecrets } from '../../log/redact';
import { ServerList } from '../../mcp/server-list';
import { commandEnvironment } from '../../process/environment';
import type { McpParts } from './parts';

const START = 'Start Server';

export function createServerList(
  { context, policies, ledger, knownSecrets, output }: McpParts,
  changed: () => void,
): ServerList {
  return new ServerList({
    environment: commandEnvironment(process.env, process.platform),
    knownSecrets,
    state: context.workspaceState,
    secrets: context.secrets,
    changed,
    redact: (text) => withoutSecrets(text, knownSecrets),
    policy: () => policies.current,
    log: (text) => output.info(text),
    folders: () => (vscode.workspace.workspaceFolders ?? []).map(({ name, uri }) => ({ name, path: uri.fsPath })),
    record({ chat, purpose, ...sent }) {
      return ledger.record({
        ...sent,
        via: 'mcp',
        chat: chat?.id,
        entries: chat?.entries,
        endpoint: withoutSecrets(purpose, knownSecrets),
        models: [],
        serverTools: [],
        policy: null,
      });
    },
    externalUrl: async (local) =>
      new URL((await vscode.env.asExternalUri(vscode.Uri.parse(local.href))).toString(true)),
    async openBrowser(url) {
      // As a string, since a Uri decodes the escapes in a query.
      await vscode.commands.executeCommand('vscode.open', url.href);
    },
    confirm: async (question, detail) =>
      (await vscode.window.showWarningMessage(question, { modal: true, detail }, START)) === START,
    async ask(server, input, previous) {
      const shared = { title: `MCP server ${server}: ${input.id}`, ignoreFocusOut: true };
      // A prompt would turn a repository's Markdown links into real ones. A placeholder stays text.
      const placeHolder = input.description;
      if (input.options?.length) return vscode.window.showQuickPick(input.options, { ...shared, placeHolder });
      return vscode.window.showInputBox({
        ...shared,
        placeHolder,
        prompt: "The value is kept in the editor's secret storage.",
        password: input.password,
        // A masked default would be text that the user confirms without seeing it.
        value: previous ?? (input.password ? undefined : input.default),
      });
    },
  });
}
