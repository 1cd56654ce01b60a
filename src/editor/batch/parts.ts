import type * as vscode from 'vscode';
import type { ChatServices } from '../../chat/services';
import type { Connector } from '../connect';
import type { PolicySource } from '../policy/policy-source';

/** What batch jobs need from the window. */
export interface BatchParts {
  /** The folder that holds one folder for each job. */
  root: string;
  extensionUri: vscode.Uri;
  policies: PolicySource;
  connect: Connector;
  services: Pick<ChatServices, 'workspace' | 'secrets' | 'logError'>;
}
