import fs from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { count } from '../../base/text';
import type { BatchView, Decision, JobAction, Query, RowDetail } from '../../batch-protocol';
import { parseBudget } from '../../batch/draft/plan';
import { adoptPolicy, clearRemoteFiles, removeJob, resubmitLost } from '../../batch/job/decisions';
import { Job } from '../../batch/job/job';
import { resultExtensions, saveResultsAs } from '../../batch/results/results-file';
import { jobView } from '../../batch/view/job-view';
import { ResultGrid } from '../../batch/view/result-grid';
import { rowDetail, tableOf } from '../../batch/view/row-detail';
import { BatchFolder } from '../../store/batch-folder';
import { askWhereToSave } from '../dialogs';
import type { Jobs } from './jobs';
import type { Page, PageHost } from './page';

/** How often the journal of a job that another window runs is looked at. */
const WATCH_MS = 3000;

export const GONE = 'This batch has been removed.';

export class JobPage implements Page {
  #watch?: NodeJS.Timeout;

  private constructor(
    private grid: ResultGrid,
    /** How long the journal was when it was read. */
    private journalSize: number,
    private readonly jobs: Jobs,
    private readonly host: PageHost,
  ) {}

  static async open(folder: BatchFolder, jobs: Jobs, host: PageHost): Promise<JobPage> {
    const { journalSize } = folder;
    const job = jobs.running(folder.spec.id) ?? (await Job.load(folder));
    return new JobPage(new ResultGrid(job, await tableOf(job)), journalSize, jobs, host);
  }

  get #job(): Job {
    return this.grid.job;
  }

  async view(): Promise<BatchView> {
    const { folder, spec } = this.#job;
    if (!fs.existsSync(folder.folder)) return { state: 'gone', text: GONE };
    let latest = this.jobs.running(spec.id);
    if (!latest && folder.journalSize !== this.journalSize) {
      this.journalSize = folder.journalSize;
      latest = await Job.load(new BatchFolder(folder.folder), this.grid.table);
    }
    if (latest && latest !== this.#job) {
      this.#letGo();
      this.grid = new ResultGrid(latest, this.grid.table);
    }
    const driver = this.jobs.driverOf(folder);
    clearTimeout(this.#watch);
    if (driver === 'elsewhere') this.#watch = setTimeout(() => this.host.refresh(), WATCH_MS);
    return jobView(this.grid, driver);
  }

  rows(query: Query, from: number, most: number) {
    return this.grid.page(query, from, most);
  }

  details(rows: number[]): RowDetail[] {
    return rows.map((row) => rowDetail(this.#job, this.grid.table, row));
  }

  shown(): Promise<void> {
    return Promise.resolve();
  }

  closed(): Promise<void> {
    clearTimeout(this.#watch);
    this.#letGo();
    return Promise.resolve();
  }

  perform(action: JobAction): Promise<unknown> {
    switch (action.type) {
      case 'retryRow':
        return this.#change((job) => job.record({ type: 'retry', rows: [action.index] }));
      case 'setBudget':
        return this.#change((job) => job.record({ type: 'budget', dollars: parseBudget(action.typed) }));
      case 'decide':
        return this.#decide(action.decision);
    }
  }

  #decide(decision: Decision): Promise<unknown> {
    const connect = () => this.jobs.connect(this.#job.spec.id);
    switch (decision) {
      case 'cancel':
        return this.#change((job) => job.record({ type: 'cancel' }));
      case 'retryFailed':
        return this.#change((job) => job.record({ type: 'retry' }));
      case 'continue':
        return this.#change(() => undefined);
      case 'adoptPolicy':
        return this.#change(async (job) => adoptPolicy(job, await connect()));
      case 'resubmit':
        return this.#change(async (job) => resubmitLost(job, await connect()));
      case 'saveAs':
        return this.#saveAs();
      case 'open':
        return this.#open();
      case 'remove':
        return this.#remove();
    }
  }

  #change(decide: (job: Job) => unknown): Promise<void> {
    return this.jobs.change(this.#job.folder, decide, this.grid.table);
  }

  async #open(): Promise<void> {
    const { output } = this.#job;
    if (output === undefined || !fs.existsSync(output))
      throw new Error('The results file was moved or deleted. Use Save As to write it again.');
    const uri = vscode.Uri.file(output);
    // The editor cannot show a workbook, and no program can be started for one on a remote machine.
    if (!/\.xlsx$/i.test(output)) await vscode.commands.executeCommand('vscode.open', uri, { preview: false });
    else if (vscode.env.remoteName === undefined) await vscode.env.openExternal(uri);
    else await vscode.commands.executeCommand('revealInExplorer', uri);
  }

  async #saveAs(): Promise<void> {
    const { output, destination, folder } = this.#job;
    const usual = output ?? destination;
    const filters = Object.fromEntries(resultExtensions(this.#job).map((each) => [each.toUpperCase(), [each]]));
    const target = fs.existsSync(path.dirname(usual))
      ? await vscode.window.showSaveDialog({ defaultUri: vscode.Uri.file(usual), filters })
      : await askWhereToSave(path.basename(usual));
    if (!target) return;
    const { stop, unsaved } = this.#job;
    const hasWork = this.#job.count('waiting', 'sent') + unsaved.size > 0;
    const save = async (job: Job) => {
      await saveResultsAs(job, target.fsPath);
      if (job.stop?.cause === 'place') job.record({ type: 'resumed' });
    };
    await this.jobs.hold(folder, save, this.grid.table);
    if (stop?.cause === 'place' && hasWork) await this.#change(() => undefined);
  }

  async #remove(): Promise<void> {
    const { folder, spec, remoteFiles, output } = this.#job;
    const detail = [
      output !== undefined && fs.existsSync(output)
        ? `${path.basename(output)} stays where it is.`
        : 'Its results are in no file, and will be lost.',
      remoteFiles.size > 0 && `Its ${count(remoteFiles.size, 'file')} at Anthropic will be deleted.`,
      'Anthropic keeps its requests and answers for 29 days.',
    ];
    const ask = (question: string, detail: string, button: string) =>
      vscode.window.showWarningMessage(question, { modal: true, detail }, button);
    if (!(await ask(`Remove the batch on ${spec.title}?`, detail.filter(Boolean).join(' '), 'Remove'))) return;
    await this.jobs.hold(folder, async (job) => {
      if (this.jobs.running(spec.id)) throw new Error('This job is running again. Cancel it first.');
      const remains = await clearRemoteFiles(job, () => this.jobs.connect(spec.id));
      const advice = 'Keep the job to try again later, or delete them in the Claude Console.';
      if (
        remains !== undefined &&
        !(await ask('Some files remain at Anthropic.', `${remains} ${advice}`, 'Remove Anyway'))
      )
        return;
      this.#letGo();
      await removeJob(job);
      this.host.close();
    });
  }

  /** Closes the journal, unless a runner is using it. */
  #letGo(): void {
    if (this.jobs.running(this.#job.spec.id) !== this.#job) this.#job.folder.close();
  }
}
