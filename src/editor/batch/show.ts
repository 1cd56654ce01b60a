import * as vscode from 'vscode';
import { count, oneLine } from '../../base/text';
import { adoptPolicy, resubmitLost } from '../../batch/job/decisions';
import { Job } from '../../batch/job/job';
import { money, progressOf } from '../../batch/job/progress';
import { deleteRemoteFiles } from '../../batch/results/sandbox-output';
import { showingErrors } from '../dialogs';
import { askBudget } from './ask';
import { openResults, type Jobs } from './jobs';

interface Action extends vscode.QuickPickItem {
  run(): Promise<unknown>;
}

export async function showBatches(jobs: Jobs): Promise<void> {
  const all: Job[] = [];
  for (const folder of jobs.folders()) {
    await showingErrors(async () => {
      const job = jobs.running(folder.spec.id) ?? (await Job.load(folder));
      if (job.started) all.push(job);
      // The window closed while its dialog was open.
      else if (folder.lock()) folder.remove();
    });
  }
  if (all.length === 0) {
    if (await vscode.window.showInformationMessage('There are no batch jobs yet.', 'Run Batch'))
      await vscode.commands.executeCommand('outrider.runBatch');
    return;
  }
  const job = await pickJob(jobs, all);
  if (!job) return;
  const options = { title: `${job.spec.title}: ${progressOf(job)}`, placeHolder: oneLine(job.spec.prompt, 200) };
  await (await vscode.window.showQuickPick(actionsFor(jobs, job), options))?.run();
}

/** The list follows the jobs' progress while it is open. */
function pickJob(jobs: Jobs, all: Job[]): Promise<Job | undefined> {
  const picker = vscode.window.createQuickPick<vscode.QuickPickItem & { job: Job }>();
  const fill = () => {
    const active = picker.activeItems[0]?.job;
    picker.items = all.map((job) => {
      const icon = iconOf(job);
      const about =
        job.stop?.text ?? `${new Date(job.spec.created).toLocaleString()} · ${oneLine(job.spec.prompt, 100)}`;
      return {
        job,
        label: job.spec.title,
        iconPath: new vscode.ThemeIcon(icon),
        description: about,
        detail: progressOf(job),
      };
    });
    if (active) picker.activeItems = picker.items.filter(({ job }) => job === active);
  };
  picker.title = 'Batches';
  fill();
  const following = jobs.onDidChange(fill);
  return new Promise<Job | undefined>((resolve) => {
    picker.onDidAccept(() => resolve(picker.selectedItems[0]?.job));
    picker.onDidHide(() => resolve(undefined));
    picker.show();
  }).finally(() => void vscode.Disposable.from(following, picker).dispose());
}

function actionsFor(jobs: Jobs, job: Job): Action[] {
  const { folder, spec, stop } = job;
  const [failed, open] = [job.count('errored', 'expired'), job.count('waiting', 'sent')];
  const idle = !jobs.running(spec.id);
  const change = (decide: (job: Job) => unknown) => () => jobs.change(folder, decide);
  const connected = (decide: typeof adoptPolicy) => change(async (held) => decide(held, await jobs.connect(spec.id)));
  const raiseBudget = async () => {
    const needed = job.dollars + open * job.dollarsPerRequest;
    const dollars = await askBudget(
      Math.ceil(needed * 1.2),
      `${money(job.dollars)} is spent, and the whole job needs about ${money(needed)}.`,
    );
    if (dollars !== undefined) await jobs.change(folder, (held) => held.record({ type: 'budget', dollars }));
  };
  const remove = async () => {
    if (!folder.lock()) throw new Error('Another window is running this job. Use Show Batches there.');
    try {
      if (job.remoteFiles.size > 0) await deleteRemoteFiles(job, await jobs.connect(spec.id), 'all');
      folder.remove();
    } finally {
      folder.close();
    }
  };
  const actions: (Action | false)[] = [
    job.output !== undefined && {
      label: 'Open Results',
      description: vscode.workspace.asRelativePath(job.output),
      run: () => openResults(job),
    },
    failed > 0 && {
      label: 'Retry Failed Rows',
      description: `${count(failed, 'row')} errored or expired`,
      run: change((held) => held.record({ type: 'retry' })),
    },
    stop?.cause === 'budget' && { label: 'Raise Budget…', detail: stop.text, run: raiseBudget },
    idle &&
      stop?.cause === 'policy' && {
        label: 'Continue Under the Current Policy',
        description: 'Paused rows may start again',
        detail: stop.text,
        run: connected(adoptPolicy),
      },
    idle &&
      stop?.cause === 'unknown' && {
        label: 'Submit Again',
        description: 'Paid twice if the first did arrive',
        detail: stop.text,
        run: connected(resubmitLost),
      },
    idle &&
      (stop ? stop.cause === 'fault' || stop.cause === 'unknown' : open > 0) && {
        label: 'Continue',
        detail: stop?.text,
        run: change(() => undefined),
      },
    open > 0 &&
      !job.cancelled && {
        label: 'Cancel Job',
        description: 'Keeps the answers so far',
        run: change((held) => held.record({ type: 'cancel' })),
      },
    idle &&
      (open === 0 || job.cancelled) && {
        label: 'Remove from List',
        description: 'Keeps the results file',
        run: remove,
      },
  ];
  return actions.filter((action) => action !== false);
}

function iconOf(job: Job): string {
  if (job.stop) return 'warning';
  if (job.count('waiting', 'sent') > 0) return 'sync';
  return job.count('done') < job.rows.length ? 'info' : 'check';
}
