import * as vscode from 'vscode';
import { oneLine } from '../../base/text';
import { foldersOf } from '../../batch/draft/draft';
import { clearRemoteFiles } from '../../batch/job/decisions';
import { Job } from '../../batch/job/job';
import { progressOf } from '../../batch/job/progress';
import { draftIds, readDraft } from '../../store/batch-drafts';
import { showingErrors } from '../dialogs';
import type { Jobs } from './jobs';
import type { BatchTabs } from './tabs';

type Item = vscode.QuickPickItem & { id: string };

/** Lists this workspace's drafts and all jobs, and opens the one that is picked. */
export async function showBatches(jobs: Jobs, tabs: BatchTabs): Promise<void> {
  const { root } = jobs.parts;
  const drafts = draftIds(root);
  const items: Item[] = [];
  for (const id of drafts) await showingErrors(() => items.push(...draftItem(jobs, id)));
  for (const folder of jobs.folders()) {
    const { id } = folder.spec;
    await showingErrors(async () => {
      const job = jobs.running(id) ?? (await Job.load(folder));
      if (job.started) items.push(jobItem(job));
      else if (!drafts.includes(id) && jobs.driverOf(folder) === 'none')
        await jobs.hold(folder, (held) => removeAbandoned(jobs, held));
    });
  }
  if (items.length === 0) {
    if (await vscode.window.showInformationMessage('There are no batch jobs yet.', 'Run Batch'))
      await vscode.commands.executeCommand('outrider.runBatch');
    return;
  }
  const picked = await vscode.window.showQuickPick(items, { title: 'Batches', matchOnDescription: true });
  if (picked) tabs.open(picked.id, picked.label);
}

/** A trial whose draft is gone. */
async function removeAbandoned(jobs: Jobs, job: Job): Promise<void> {
  const remains = await clearRemoteFiles(job, () => jobs.connect(job.spec.id));
  job.folder.remove();
  if (remains !== undefined) jobs.draftParts.warn(`Of a trial on ${job.spec.title}, ${remains}`);
}

const about = (created: number, prompt: string) => `${new Date(created).toLocaleString()} · ${oneLine(prompt, 100)}`;

function draftItem(jobs: Jobs, id: string): Item[] {
  const draft = readDraft(jobs.parts.root, id);
  if (!draft || String(draft.folders) !== String(foldersOf(jobs.draftParts))) return [];
  const description = about(draft.created, draft.form.prompt);
  return [{ id, label: draft.title, iconPath: new vscode.ThemeIcon('edit'), description, detail: 'Draft' }];
}

function jobItem(job: Job): Item {
  const { id, title, created, prompt } = job.spec;
  const description = job.stop?.text ?? about(created, prompt);
  return { id, label: title, iconPath: new vscode.ThemeIcon(iconOf(job)), description, detail: progressOf(job) };
}

function iconOf(job: Job): string {
  if (job.stop) return 'warning';
  if (job.count('waiting', 'sent') > 0) return 'sync';
  return job.count('done') < job.rows.length ? 'info' : 'check';
}
