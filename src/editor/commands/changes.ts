import * as vscode from 'vscode';
import { shorten } from '../../base/text';
import type { Chat } from '../../chat/chat';
import type { FileChange } from '../../log/changes';
import type { ChangeRange } from '../../protocol';
import type { UndoParts } from '../../undo/record';
import { changedSince, pathOf, undoFiles, withWholeMoves } from '../../undo/undo';
import { earlierVersion } from '../earlier-versions';
import { uriOf } from '../workspace/documents';

const OTHERS_WORK =
  'You, another chat or another program may have changed them too, or they were moved in from elsewhere.';

function partsOf({ services, folder, log }: Chat): UndoParts {
  return { workspace: services.workspace, folder, log };
}

/** Without a range: the last turn whose changes still stand. */
function select({ log }: UndoParts, range?: ChangeRange): { from: number; files: FileChange[] } {
  const from = range?.from ?? log.changes.latest?.turnStart ?? 0;
  const files = withWholeMoves(log.changes.between(from, range?.to), ({ path }) => path === (range?.path ?? path));
  if (files.length === 0)
    void vscode.window.showInformationMessage('There are no edits by Outrider to show or undo here.');
  return { from, files };
}

export async function reviewChanges(chat: Chat, range?: ChangeRange): Promise<void> {
  const parts = partsOf(chat);
  const { files } = select(parts, range);
  const sides = files.map((file) => {
    const now = uriOf(parts.workspace.roots(), pathOf(file));
    const before = earlierVersion(chat, now, file);
    return [now, file.status === 'created' ? undefined : before, file.status === 'deleted' ? undefined : now];
  });
  if (sides.length > 0) await vscode.commands.executeCommand('vscode.changes', 'Changes by Outrider', sides);
}

/** Resolves to false if the user backs out. */
export async function undoChanges(chat: Chat, range?: ChangeRange): Promise<boolean> {
  const parts = partsOf(chat);
  if (chat.status.running) {
    void vscode.window.showInformationMessage('Stop the turn, or let it finish, before you undo its edits.');
    return false;
  }
  const { from, files } = select(parts, range);
  const changed = await changedSince(parts, files);
  const chosen = await confirm(files, changed);
  if (!chosen) return false;
  const { failures } = await chat.undo(() => undoFiles(parts, from, chosen, changed));
  if (failures.length > 0) throw new Error(`Outrider could not undo ${shorten(failures.join(' '), 1000)}`);
  return true;
}

async function confirm(files: FileChange[], changed: FileChange[]): Promise<FileChange[] | undefined> {
  if (changed.length === 0) return files;
  const [all, others] = ['Discard and Undo', 'Undo the Other Files'];
  const answer = await vscode.window.showWarningMessage(
    'Undoing these files could discard work that is not this chat’s.',
    { modal: true, detail: `${shorten(changed.map(({ path }) => path).join('\n'), 1000)}\n\n${OTHERS_WORK}` },
    ...(changed.length < files.length ? [others, all] : [all]),
  );
  if (answer === undefined) return undefined;
  return answer === all ? files : files.filter((file) => !changed.includes(file));
}
