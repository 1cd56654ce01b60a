import * as vscode from 'vscode';
import { workspaceId } from '../policy/settings/kinds';

/** The ID may come with quotes, or inside the Console's address. Text that holds two is left to be refused. */
function idIn(text: string): string | undefined {
  const found = new Set(text.match(/wrkspc_\w+/g));
  return found.size === 1 ? [...found][0] : undefined;
}

/** Stores the answer in the user's settings. False if there was none. */
export async function askWorkspaceId(signal?: AbortSignal): Promise<boolean> {
  if (signal?.aborted) return false;
  const settings = vscode.workspace.getConfiguration('outrider');
  const source = new vscode.CancellationTokenSource();
  const cancel = () => source.cancel();
  signal?.addEventListener('abort', cancel);
  const typed = await vscode.window.showInputBox(
    {
      title: 'Outrider: Set Workspace ID',
      prompt: 'Which workspace should this key use? The Claude Console lists their IDs under Settings, Workspaces.',
      placeHolder: 'wrkspc_…',
      value: settings.get('workspaceId'),
      ignoreFocusOut: true,
      validateInput: (text) => (idIn(text) ? undefined : `Paste ${workspaceId.expects}.`),
    },
    source.token,
  );
  signal?.removeEventListener('abort', cancel);
  source.dispose();
  if (typed === undefined) return false;
  await settings.update('workspaceId', idIn(typed), vscode.ConfigurationTarget.Global);
  return true;
}
