import type * as vscode from 'vscode';
import type { Ledger } from '../../store/ledger';
import type { PolicySource } from '../policy/policy-source';

export interface McpParts {
  context: vscode.ExtensionContext;
  policies: PolicySource;
  ledger: Ledger;
  /** What chats redact. It holds the Anthropic keys, and the servers' secrets are added. */
  knownSecrets: Set<string>;
  output: vscode.LogOutputChannel;
}
