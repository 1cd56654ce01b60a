// For tests that run inside the extension host.
import * as vscode from 'vscode';
import { EXTENSION_ID } from './project';

export const extension = vscode.extensions.getExtension(EXTENSION_ID)!;

/** The throwaway folder that the window has open. It starts empty, and the whole suite shares it. */
export const workspace = vscode.workspace.workspaceFolders![0]!.uri.fsPath;
