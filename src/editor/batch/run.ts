import * as vscode from 'vscode';
import { parseChoices } from '../../batch/input/choices';
import { readInput } from '../../batch/input/input';
import { draftJob, estimate, newJobId, startJob, tryRows, usualBudget, type Draft } from '../../batch/job/draft';
import { Job } from '../../batch/job/job';
import { money } from '../../batch/job/progress';
import { deleteRemoteFiles } from '../../batch/results/sandbox-output';
import { unavailable } from '../../policy/features';
import type { JobSpec } from '../../store/batch-format';
import { showingErrors, withProgress } from '../dialogs';
import { askBudget, askChoices } from './ask';
import { confirm } from './confirm';
import type { Jobs } from './jobs';

export async function runBatch(jobs: Jobs, args: unknown[]): Promise<void> {
  const { root, policies } = jobs.parts;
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
  const services = await jobs.connect(id);
  const choices = given ?? (await askChoices(input, paths, services));
  if (!choices) return;
  const draft = await draftJob(root, id, input, choices, services);
  const { job } = draft;
  try {
    await refuseTwin(jobs, job.spec);
    const budget = given
      ? given.budget
      : await askBudget(usualBudget(draft), `The rough cost is ${money(estimate(draft))}.`);
    if (!given && budget === undefined) return;
    if (!(await agreed(jobs, draft, () => budget ?? usualBudget(draft)))) return;
    await refuseTwin(jobs, job.spec);
    startJob(draft, budget ?? usualBudget(draft));
    jobs.run(job);
  } finally {
    if (!job.started) await deleteRemoteFiles(job, services, 'all').finally(() => job.folder.remove());
  }
}

async function chosenPaths([one, all]: unknown[]): Promise<string[] | undefined> {
  const clicked = (Array.isArray(all) && all.length > 0 ? (all as unknown[]) : [one]).filter(
    (uri) => uri instanceof vscode.Uri,
  );
  return (clicked.length > 0 ? clicked : await pickInput())?.map(({ fsPath }) => fsPath);
}

async function pickInput(): Promise<vscode.Uri[] | undefined> {
  const tables = await vscode.workspace.findFiles(
    '**/*.{csv,tsv,jsonl,ndjson}',
    '{**/node_modules/**,**/*.results*.*}',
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

/** A key pressed twice, or the same task in a second window, must not be paid for twice. */
async function refuseTwin(jobs: Jobs, spec: JobSpec): Promise<void> {
  const work = ({ paths, prompt, columns, model }: JobSpec) => JSON.stringify([paths, prompt, columns, model]);
  for (const other of jobs.folders().filter((each) => each.spec.id !== spec.id && work(each.spec) === work(spec))) {
    if (other.active)
      throw new Error(`This prompt is running on ${spec.title} already. Wait for it, or cancel it in Show Batches.`);
    const twin = await Job.load(other).catch(() => undefined);
    if (twin?.started && twin.count('waiting') > 0) {
      throw new Error(`This prompt has an unfinished job on ${spec.title}. Continue or cancel it in Show Batches.`);
    }
  }
}

async function agreed(jobs: Jobs, draft: Draft, budget: () => number): Promise<boolean> {
  const { id } = draft.job.spec;
  for (;;) {
    const answer = await confirm(draft, budget(), await jobs.connect(id));
    if (answer !== 'try') return answer === 'submit';
    await showingErrors(() =>
      withProgress('Trying the prompt', async (_, signal) => tryRows(draft, await jobs.connect(id, signal))),
    );
  }
}
