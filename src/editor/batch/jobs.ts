import * as vscode from 'vscode';
import { Job } from '../../batch/job/job';
import { progressOf } from '../../batch/job/progress';
import { Runner } from '../../batch/job/runner';
import { batchServices, type Services } from '../../batch/job/services';
import { BatchFolder } from '../../store/batch-folder';
import type { JobSpec } from '../../store/batch-format';
import { inertMessage, showingErrors } from '../dialogs';
import type { BatchParts } from './parts';

/** How often a job that another window holds is checked on, to take it over when that window closes. */
const TAKE_OVER_MS = 3000;

/** The batch jobs that this window runs. */
export class Jobs implements vscode.Disposable {
  readonly #running = new Map<string, Runner>();
  readonly #closing = new AbortController();
  readonly #changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.#changed.event;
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

  async resume(): Promise<void> {
    for (const folder of this.folders()) {
      if (!folder.active || this.#running.has(folder.spec.id) || !this.#governs(folder.spec)) continue;
      if (folder.lock()) await showingErrors(async () => this.run(await load(folder)));
      else this.#resumeLater();
    }
  }

  /** Applies the user's decision to a job, and lets the job go on. */
  async change({ folder: location, spec }: BatchFolder, decide: (job: Job) => unknown): Promise<void> {
    const runner = this.#running.get(spec.id);
    if (runner) {
      await decide(runner.job);
      runner.wake();
      return;
    }
    if (!this.#governs(spec))
      throw new Error(`Open ${spec.folders.join(' and ')} first: this job runs under the policy there.`);
    const folder = new BatchFolder(location);
    if (!folder.lock()) throw new Error('Another window is running this job. Use Show Batches there.');
    this.run(await load(folder, decide));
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
      await announce(job);
    });
  }

  dispose(): void {
    this.#closing.abort();
    clearTimeout(this.#takeOver);
    for (const { job } of this.#running.values()) job.folder.close();
    this.#status.dispose();
    this.#changed.dispose();
  }

  /** A window without the job's folders lacks their settings, and so might run it under a looser policy. */
  #governs({ folders }: JobSpec): boolean {
    const open = this.parts.services.workspace.roots();
    return folders.every((folder) => open.some(({ real }) => real === folder));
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

async function load(folder: BatchFolder, decide?: (job: Job) => unknown): Promise<Job> {
  try {
    const job = await Job.load(folder);
    await decide?.(job);
    return job;
  } catch (error) {
    folder.close();
    throw error;
  }
}

export async function openResults({ output }: Job): Promise<void> {
  if (output) await vscode.commands.executeCommand('vscode.open', vscode.Uri.file(output), { preview: false });
}

async function announce(job: Job): Promise<void> {
  const { stop, spec } = job;
  if (!stop) await openResults(job);
  const text = inertMessage(`${spec.title}: ${progressOf(job)}. ${stop?.text ?? ''}`.trim());
  if (!stop && job.count('errored', 'expired') === 0) return void vscode.window.showInformationMessage(text);
  if (await vscode.window.showWarningMessage(text, 'Show Batches'))
    await vscode.commands.executeCommand('outrider.showBatches');
}
