import type * as vscode from 'vscode';
import type { ChatServices } from '../chat/services';
import type { Ledger } from '../store/ledger';
import type { ApiKeys } from './api-keys';
import type { Connector } from './connect';
import type { CurrentChat } from './current-chat';
import type { McpServers } from './mcp';
import type { PolicySource } from './policy/policy-source';
import type { Reports } from './reports';
import type { VirtualFiles } from './virtual-files';

/** The long-lived parts of one window, as commands and the panel's actions see them. */
export interface App {
  context: vscode.ExtensionContext;
  policies: PolicySource;
  keys: ApiKeys;
  ledger: Ledger;
  connect: Connector;
  mcp: McpServers;
  reports: Reports;
  virtualFiles: VirtualFiles;
  services: ChatServices;
  current: CurrentChat;
}
