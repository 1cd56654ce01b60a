import * as vscode from 'vscode';
import { Draft } from '../../batch/draft/draft';
import { FAILED, type Job } from '../../batch/job/job';
import { progressOf } from '../../batch/job/progress';
import { readDraft } from '../../store/batch-drafts';
import { BatchFolder } from '../../store/batch-folder';
import { inertMessage } from '../dialogs';
import { DraftPage } from './draft-page';
import { GONE, JobPage } from './job-page';
import type { Jobs } from './jobs';
import type { Page, PageHost } from './page';
import { BatchTab } from './tab';

/** The window's batch tabs: at most one for each draft or job. */
export class BatchTabs implements vscode.Disposable {
  readonly #tabs = new Map<string, BatchTab>();
  readonly #subscriptions: vscode.Disposable;

  constructor(private readonly jobs: Jobs) {
    const refresh = () => this.#tabs.forEach((tab) => tab.refresh());
    const deniedNow = () => JSON.stringify(jobs.parts.policies.current.permissions.denyPaths);
    let denied = deniedNow();
    this.#subscriptions = vscode.Disposable.from(
      jobs.onDidChange(refresh),
      jobs.parts.policies.onDidChange(() => {
        refresh();
        // This event also comes before each request, when nothing has changed.
        if (denied === deniedNow()) return;
        denied = deniedNow();
        this.#tabs.forEach((tab) => tab.readAgain());
      }),
      jobs.onDidEnd((job) => this.#announce(job)),
    );
  }

  /** `complete` says that the draft came with its choices made. */
  openDraft(id: string, title: string, draft: Promise<Draft>, complete: boolean): void {
    this.#add(id, createPanel(title), async (host) => new DraftPage(await draft, this.jobs, host, complete));
  }

  open(id: string, title: string): void {
    const tab = this.#tabs.get(id);
    if (tab) tab.panel.reveal();
    else this.#add(id, createPanel(title), (host) => this.#load(id, host));
  }

  /** Fills a tab that the editor has brought back after a reload. */
  restore(panel: vscode.WebviewPanel, id: string | undefined): void {
    if (id === undefined || this.#tabs.has(id)) panel.dispose();
    else this.#add(id, panel, (host) => this.#load(id, host));
  }

  dispose(): void {
    this.#subscriptions.dispose();
  }

  #add(id: string, panel: vscode.WebviewPanel, open: (host: PageHost) => Promise<Page>): void {
    this.#tabs.set(id, new BatchTab(panel, this.jobs.parts, open));
    panel.onDidDispose(() => this.#tabs.delete(id));
  }

  async #load(id: string, host: PageHost): Promise<Page> {
    const { jobs } = this;
    await jobs.resume();
    const stored = readDraft(jobs.parts.root, id);
    const draft = stored && (await Draft.restore(jobs.draftParts, stored));
    // A crash can come between a job's start and the removal of its draft.
    if (draft && !draft.trial?.started) return new DraftPage(draft, jobs, host);
    const folder = BatchFolder.find(jobs.parts.root, id);
    if (!folder) throw new Error(GONE);
    return JobPage.open(folder, jobs, host);
  }

  /** A notification, which leaves the focus where the user has it. */
  async #announce(job: Job): Promise<void> {
    const { stop, spec } = job;
    const text = inertMessage(`${spec.title}: ${progressOf(job)}. ${stop?.text ?? ''}`.trim());
    const buttons = this.#tabs.get(spec.id)?.panel.visible ? [] : [stop ? 'Show Job' : 'Show Results'];
    const answer = await (stop || job.count(...FAILED) > 0
      ? vscode.window.showWarningMessage(text, ...buttons)
      : vscode.window.showInformationMessage(text, ...buttons));
    if (answer !== undefined) this.open(spec.id, spec.title);
  }
}

function createPanel(title: string): vscode.WebviewPanel {
  const options = { retainContextWhenHidden: true };
  return vscode.window.createWebviewPanel('outrider.batch', `Batch: ${title}`, vscode.ViewColumn.Active, options);
}
