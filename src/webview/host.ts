import type { WebviewMessage } from '../protocol';

const vscode = acquireVsCodeApi();

export function post(message: WebviewMessage): void {
  vscode.postMessage(message);
}

/** The editor keeps this with the page's tab, through a reload. */
export function remember(state: object): void {
  vscode.setState(state);
}
