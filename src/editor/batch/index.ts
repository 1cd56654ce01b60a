import fs from 'node:fs';
import path from 'node:path';
import type { Jobs } from './jobs';
import type { BatchParts } from './parts';

/** The window's batch jobs. Their code loads when one is first needed. */
export class Batches {
  #jobs?: Jobs;

  constructor(private readonly parts: BatchParts) {}

  async run(args: unknown[]): Promise<void> {
    const { runBatch, jobs } = await this.#load();
    await runBatch(jobs, args);
  }

  async show(): Promise<void> {
    const { showBatches, jobs } = await this.#load();
    await showBatches(jobs);
  }

  /** Takes up the jobs that were running when the window last closed. */
  async resume(): Promise<void> {
    const { root } = this.parts;
    const ids = await fs.promises.readdir(root).catch(() => []);
    if (ids.some((id) => fs.existsSync(path.join(root, id, 'active')))) await (await this.#load()).jobs.resume();
  }

  dispose(): void {
    this.#jobs?.dispose();
  }

  async #load() {
    const code = await import('./load');
    this.#jobs ??= new code.Jobs(this.parts);
    return { ...code, jobs: this.#jobs };
  }
}
