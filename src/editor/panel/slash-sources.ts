import * as vscode from 'vscode';
import { builtInCommands } from '../../chat/slash/built-in';
import type { CommandSource } from '../../chat/slash/slash-command';
import type { ActiveEditor } from './active-editor';
import { activeFile } from './editor-context';

export const BUILT_IN = builtInCommands(() => vscode.commands.executeCommand('outrider.newChat'));

const fromFiles =
  (active: ActiveEditor): CommandSource =>
  async (chat) => {
    const { fileCommands } = await import('../../chat/slash/file-commands');
    return fileCommands(() => activeFile(chat, active.editor))(chat);
  };

/** Where slash commands come from. The built-in ones are first, so that nothing can take their names. */
export function slashSources(active: ActiveEditor): CommandSource[] {
  return [() => BUILT_IN, fromFiles(active)];
}
