import type { WebviewMessage } from '../protocol';

/** A page can acquire this only once. */
export const vscode = acquireVsCodeApi();

export function post(message: WebviewMessage): void {
  vscode.postMessage(message);
}

/** The editor keeps this with the page's tab, through a reload. */
export function remember(state: object): void {
  vscode.setState(state);
}
