import type * as vscode from 'vscode';
import type { PolicySource } from '../policy/policy-source';

export interface McpParts {
  context: vscode.ExtensionContext;
  policies: PolicySource;
  /** What chats redact. It holds the Anthropic keys, and every secret input is added. */
  knownSecrets: Set<string>;
  output: vscode.LogOutputChannel;
}
