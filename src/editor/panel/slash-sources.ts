import * as vscode from 'vscode';
import { builtInCommands } from '../../chat/slash/built-in';
import { fileCommands } from '../../chat/slash/file-commands';
import type { CommandSource } from '../../chat/slash/slash-command';
import { activeFile } from './editor-context';

export const BUILT_IN = builtInCommands(() => vscode.commands.executeCommand('outrider.newChat'));

/** Where slash commands come from. The built-in ones are first, so that nothing can take their names. */
export function slashSources(): CommandSource[] {
  return [() => BUILT_IN, fileCommands(activeFile)];
}
