import fs from 'node:fs';
import * as vscode from 'vscode';
import type { DraftParts } from '../../batch/draft/draft';
import type { Table } from '../../batch/input/table';
import { Job } from '../../batch/job/job';
import { progressOf } from '../../batch/job/progress';
import { Runner } from '../../batch/job/runner';
import { batchServices, type Services } from '../../batch/job/services';
import type { Driver } from '../../batch/view/job-view';
import { BatchFolder } from '../../store/batch-folder';
import type { JobSpec } from '../../store/batch-format';
import { isLocked } from '../../store/lock';
import { inertMessage, showingErrors } from '../dialogs';
import type { BatchParts } from './parts';

/** How often a job that another window holds is checked on, to take it over when that window closes. */
const TAKE_OVER_MS = 3000;

/** The batch jobs that this window runs. */
export class Jobs implements vscode.Disposable {
  readonly #running = new Map<string, Runner>();
  /** The jobs whose lock this window has taken, to load or to change them. */
  readonly #held = new Set<string>();
  readonly #closing = new AbortController();
  readonly #changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.#changed.event;
  readonly #ended = new vscode.EventEmitter<Job>();
  /** A job has finished, or waits for the user. */
  readonly onDidEnd = this.#ended.event;
  readonly #status = vscode.window.createStatusBarItem('outrider.batches', vscode.StatusBarAlignment.Right);
  #takeOver?: NodeJS.Timeout;

  constructor(readonly parts: BatchParts) {
    Object.assign(this.#status, { name: 'Outrider Batches', command: 'outrider.showBatches' });
  }

  async connect(job: string, signal = this.#closing.signal): Promise<Services> {
    const { policies, services } = this.parts;
    const connection = await this.parts.connect({ policy: () => policies.current, identity: () => ({ job }) });
    if ('level' in connection) throw new Error(connection.text);
    return batchServices(connection, { workspace: services.workspace, secrets: services.secrets, signal });
  }

  get draftParts(): DraftParts {
    const { root, policies, services } = this.parts;
    return {
      root,
      workspace: services.workspace,
      policy: () => policies.current,
      connect: (id, signal) => this.connect(id, signal && AbortSignal.any([signal, this.#closing.signal])),
      warn: (text) => void vscode.window.showWarningMessage(inertMessage(text)),
    };
  }

  /** Newest first. A folder that cannot be read is reported in the log, and left as it is. */
  folders(): BatchFolder[] {
    const folders = BatchFolder.list(this.parts.root).flatMap((folder) => {
      try {
        return new BatchFolder(folder);
      } catch (error) {
        this.parts.services.logError(error);
        return [];
      }
    });
    return folders.sort((a, b) => b.spec.created - a.spec.created);
  }

  running(id: string): Job | undefined {
    return this.#running.get(id)?.job;
  }

  driverOf({ folder, spec }: BatchFolder): Driver {
    if (this.#running.has(spec.id) || this.#held.has(spec.id)) return 'here';
    return isLocked(folder) ? 'elsewhere' : 'none';
  }

  async resume(): Promise<void> {
    for (const folder of this.folders()) {
      if (!folder.active || this.#missingFolders(folder.spec).length > 0) continue;
      const driver = this.driverOf(folder);
      if (driver === 'none') await showingErrors(() => this.change(folder, () => undefined));
      else if (driver === 'elsewhere') this.#resumeLater();
    }
  }

  /** Applies the user's decision to a job, and lets the job go on. `table` saves reading it again. */
  async change(folder: BatchFolder, decide: (job: Job) => unknown, table?: Table): Promise<void> {
    const { spec } = folder;
    if (!this.#running.has(spec.id) && this.#missingFolders(spec).length > 0 && !(await this.#adopts(spec))) return;
    await this.hold(
      folder,
      async (job) => {
        await decide(job);
        if (!this.#running.has(spec.id)) this.run(job);
      },
      table,
    );
  }

  /** Works on a job under its lock, without starting it. */
  async hold({ folder: location, spec }: BatchFolder, work: (job: Job) => unknown, table?: Table): Promise<void> {
    const runner = this.#running.get(spec.id);
    if (runner) {
      await work(runner.job);
      runner.wake();
      this.#show();
      return;
    }
    if (this.#held.has(spec.id)) throw new Error('This job is busy. Try again in a moment.');
    const folder = new BatchFolder(location);
    if (!folder.lock()) throw new Error('Another window is running this job. Use Show Batches there.');
    this.#held.add(spec.id);
    try {
      await work(await Job.load(folder, table));
    } finally {
      this.#held.delete(spec.id);
      if (!this.#running.has(spec.id)) folder.close();
      this.#show();
    }
  }

  /** Takes over the job's lock. */
  run(job: Job): void {
    const { id } = job.spec;
    const { signal } = this.#closing;
    const runner = new Runner(job, () => this.connect(id), signal, { onProgress: () => this.#show() });
    this.#running.set(id, runner);
    this.#show();
    void showingErrors(async () => {
      try {
        await runner.run();
      } finally {
        job.folder.close();
        this.#running.delete(id);
      }
      if (signal.aborted) return;
      this.#show();
      this.#ended.fire(job);
    });
  }

  dispose(): void {
    this.#closing.abort();
    clearTimeout(this.#takeOver);
    for (const { job } of this.#running.values()) job.folder.close();
    this.#status.dispose();
    this.#changed.dispose();
    this.#ended.dispose();
  }

  /** A window without the job's folders lacks their settings, and so might run it under a looser policy. */
  #missingFolders({ folders }: JobSpec): string[] {
    const open = this.parts.services.workspace.roots();
    return folders.filter((folder) => !open.some(({ real }) => real === folder));
  }

  /** A folder that was renamed cannot be opened again, so there the user decides. */
  async #adopts(spec: JobSpec): Promise<boolean> {
    const missing = this.#missingFolders(spec);
    const names = missing.join(' and ');
    if (missing.some((folder) => fs.existsSync(folder)))
      throw new Error(`Open ${names} first: this job runs under the policy there.`);
    const detail = `It began under the settings of ${names}, which was moved, renamed or deleted.`;
    const question = "Go on with this job under this window's policy?";
    return (await vscode.window.showWarningMessage(question, { modal: true, detail }, 'Continue')) !== undefined;
  }

  #resumeLater(): void {
    clearTimeout(this.#takeOver);
    this.#takeOver = setTimeout(() => void this.resume(), TAKE_OVER_MS);
  }

  #show(): void {
    const jobs = [...this.#running.values()].map(({ job }) => job);
    const all = jobs.reduce((sum, { rows }) => sum + rows.length, 0);
    const open = jobs.reduce((sum, job) => sum + job.count('waiting', 'sent'), 0);
    this.#status.text = `$(layers) Batch ${all - open}/${all}`;
    this.#status.tooltip = jobs.map((job) => `${job.spec.title}: ${progressOf(job)}`).join('\n');
    if (jobs.length > 0) this.#status.show();
    else this.#status.hide();
    this.#changed.fire();
  }
}
