import * as vscode from 'vscode';
import { Draft, newJobId } from '../../batch/draft/draft';
import { parseChoices } from '../../batch/input/choices';
import { readInput } from '../../batch/input/input';
import { unavailable } from '../../policy/features';
import type { Jobs } from './jobs';
import type { BatchTabs } from './tabs';

/** Opens a draft. What is wrong with the input as a whole is refused before that. */
export async function runBatch(jobs: Jobs, tabs: BatchTabs, args: unknown[]): Promise<void> {
  const { policies } = jobs.parts;
  await policies.readFiles();
  const reason = unavailable('batches', policies.current);
  if (reason !== undefined) throw new Error(reason);
  // A task's command variable passes its arguments in a list.
  const [first] = args.flat();
  const given = first === undefined || first instanceof vscode.Uri ? undefined : parseChoices(first);
  const paths = given?.input ?? (await chosenPaths(args));
  if (!paths) return;
  const input = await readInput(jobs.parts.services.workspace, policies.current, paths);
  const id = newJobId();
  tabs.openDraft(id, input.title, Draft.create(jobs.draftParts, id, paths, input, given), given !== undefined);
}

async function chosenPaths([one, all]: unknown[]): Promise<string[] | undefined> {
  const clicked = (Array.isArray(all) && all.length > 0 ? (all as unknown[]) : [one]).filter(
    (uri) => uri instanceof vscode.Uri,
  );
  return (clicked.length > 0 ? clicked : await pickInput())?.map(({ fsPath }) => fsPath);
}

async function pickInput(): Promise<vscode.Uri[] | undefined> {
  const tables = await vscode.workspace.findFiles(
    '**/*.{csv,tsv,jsonl,ndjson,xlsx,xlsm}',
    '{**/node_modules/**,**/~$*}',
    200,
  );
  const active = vscode.window.activeTextEditor?.document.uri.fsPath;
  const items = tables
    .map((uri) => ({ label: vscode.workspace.asRelativePath(uri), uri }))
    .sort(
      (a, b) => Number(b.uri.fsPath === active) - Number(a.uri.fsPath === active) || a.label.localeCompare(b.label),
    );
  const [files, folder] = [{ label: '$(files) Files…' }, { label: '$(folder) A Folder…' }];
  const picked = await vscode.window.showQuickPick<{ label: string; uri?: vscode.Uri }>([...items, files, folder], {
    title: 'Run Batch',
    placeHolder: 'The rows of a table, or a set of files',
  });
  if (!picked || picked.uri) return picked?.uri && [picked.uri];
  const defaultUri = vscode.workspace.workspaceFolders?.[0]?.uri;
  const kinds = {
    canSelectMany: picked === files,
    canSelectFiles: picked === files,
    canSelectFolders: picked === folder,
  };
  return vscode.window.showOpenDialog({ title: 'Run Batch', defaultUri, ...kinds });
}
