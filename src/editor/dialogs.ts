import os from 'node:os';
import * as vscode from 'vscode';
import { reasonOf } from '../base/errors';

type Progress = vscode.Progress<{ message?: string; increment?: number }>;

/** A notification with progress, whose Cancel button aborts the signal. */
export async function withProgress<Value>(
  title: string,
  work: (progress: Progress, signal: AbortSignal) => Promise<Value>,
): Promise<Value> {
  const options = { title, location: vscode.ProgressLocation.Notification, cancellable: true };
  return vscode.window.withProgress(options, (progress, token) => {
    const controller = new AbortController();
    token.onCancellationRequested(() => controller.abort());
    return work(progress, controller.signal);
  });
}

/** Commands refuse by throwing, and the message is written for the user. */
export async function showingErrors(work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    void vscode.window.showErrorMessage(inertMessage(reasonOf(error)));
  }
}

/** A notification renders [text](command:…) as a link, and file names, commands and API messages can hold anything. */
export function inertMessage(text: string): string {
  return text.replaceAll('](', '] (');
}

/** The dialog asks before it replaces a file. */
export async function askWhereToSave(name: string): Promise<vscode.Uri | undefined> {
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri ?? vscode.Uri.file(os.homedir());
  return vscode.window.showSaveDialog({ defaultUri: vscode.Uri.joinPath(folder, name) });
}
