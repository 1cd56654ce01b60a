import fs from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import type { Jobs } from './jobs';
import type { BatchParts } from './parts';
import type { BatchTabs } from './tabs';

/** The window's batch jobs and their tabs. Their code loads when one is first needed. */
export class Batches {
  #loaded?: { jobs: Jobs; tabs: BatchTabs };
  readonly #serializer = vscode.window.registerWebviewPanelSerializer('outrider.batch', {
    deserializeWebviewPanel: async (panel, state?: { id?: string }) => {
      (await this.#load()).tabs.restore(panel, state?.id);
    },
  });

  constructor(private readonly parts: BatchParts) {}

  async run(args: unknown[]): Promise<void> {
    const { runBatch, jobs, tabs } = await this.#load();
    await runBatch(jobs, tabs, args);
  }

  async show(): Promise<void> {
    const { showBatches, jobs, tabs } = await this.#load();
    await showBatches(jobs, tabs);
  }

  /** Takes up the jobs that were running when the window last closed. */
  async resume(): Promise<void> {
    const { root } = this.parts;
    const ids = await fs.promises.readdir(root).catch(() => []);
    if (ids.some((id) => fs.existsSync(path.join(root, id, 'active')))) await (await this.#load()).jobs.resume();
  }

  dispose(): void {
    this.#serializer.dispose();
    this.#loaded?.tabs.dispose();
    this.#loaded?.jobs.dispose();
  }

  async #load() {
    const code = await import('./load');
    if (!this.#loaded) {
      const jobs = new code.Jobs(this.parts);
      this.#loaded = { jobs, tabs: new code.BatchTabs(jobs) };
    }
    return { ...code, ...this.#loaded };
  }
}
