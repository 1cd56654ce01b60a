import * as vscode from 'vscode';
import { withoutSecrets } from '../../conversation/redact';
import { Roster } from '../../mcp/roster';
import { commandEnvironment } from '../../shell/invocation';
import { endTree } from '../../shell/process-tree';
import type { McpParts } from './parts';

const START = 'Start Server';

export function createRoster({ context, policies, knownSecrets, output }: McpParts, changed: () => void): Roster {
  return new Roster({
    environment: commandEnvironment(process.env, process.platform),
    knownSecrets,
    state: context.workspaceState,
    secrets: context.secrets,
    endTree,
    changed,
    redact: (text) => withoutSecrets(text, knownSecrets),
    policy: () => policies.current,
    log: (text) => output.info(text),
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
