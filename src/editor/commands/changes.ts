import * as vscode from 'vscode';
import type { Chat } from '../../chat/chat';
import type { FileChange } from '../../log/changes';
import type { ChangeRange } from '../../protocol';
import { changedSince, pathOf, textBefore, undoFiles, type UndoParts } from '../../undo/undo';
import type { Reports } from '../reports';
import { uriOf } from '../workspace/documents';

function partsOf({ services, folder, log }: Chat): UndoParts {
  return { workspace: services.workspace, folder, log };
}

/** Without a range: the last turn whose changes still stand. */
function select({ log }: UndoParts, range?: ChangeRange): { from: number; files: FileChange[] } {
  const from = range?.from ?? log.changes.latest?.turnStart ?? 0;
  const files = log.changes.between(from, range?.to).filter(({ path }) => path === (range?.path ?? path));
  if (files.length === 0)
    void vscode.window.showInformationMessage('There are no edits by Outrider to show or undo here.');
  return { from, files };
}

export async function reviewChanges(chat: Chat, reports: Reports, range?: ChangeRange): Promise<void> {
  const parts = partsOf(chat);
  const { from, files } = select(parts, range);
  const sides = files.map((file) => {
    const now = uriOf(parts.workspace.roots(), pathOf(file));
    // Under another path than the file's own, the diff editor would call it a rename.
    const before = reports.uri(
      now.path.slice(1),
      { text: () => textBefore(parts, file) },
      `${parts.folder.id}-${from}`,
    );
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
  if (failures.length > 0) throw new Error(`Outrider could not undo ${failures.join(' ')}`);
  return true;
}

async function confirm(files: FileChange[], changed: FileChange[]): Promise<FileChange[] | undefined> {
  if (changed.length === 0) return files;
  const [all, others] = ['Discard and Undo', 'Undo the Other Files'];
  const answer = await vscode.window.showWarningMessage(
    'Undoing would discard changes made after Outrider’s edits.',
    { modal: true, detail: changed.map(({ path }) => path).join('\n') },
    ...(changed.length < files.length ? [others, all] : [all]),
  );
  if (answer === undefined) return undefined;
  return answer === all ? files : files.filter((file) => !changed.includes(file));
}

/** Shows an edit that waits for approval in the diff editor. */
export async function openDiff(chat: Chat, reports: Reports, callId: string): Promise<void> {
  const preview = chat.questions.find((question) => question.callId === callId)?.preview;
  if (!preview) return;
  const side = (name: 'before' | 'after') =>
    reports.uri(`${name}/${callId}/${preview.path}`, { text: () => preview[name] });
  await vscode.commands.executeCommand('vscode.diff', side('before'), side('after'), `${preview.path} (proposed edit)`);
}
