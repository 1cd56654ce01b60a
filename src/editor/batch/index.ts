import fs from 'node:fs';
import path from 'node:path';
import type { App } from '../app';

export async function runBatch(app: App, ...args: unknown[]): Promise<void> {
  await (await import('./run')).runBatch(app, args);
}

export async function showBatches(app: App): Promise<void> {
  await (await import('./show')).showBatches(app);
}

export async function resumeBatches(app: App): Promise<void> {
  const root = path.join(app.context.globalStorageUri.fsPath, 'batches');
  const ids = await fs.promises.readdir(root).catch(() => []);
  if (ids.some((id) => fs.existsSync(path.join(root, id, 'active'))))
    await (await import('./jobs')).jobsOf(app).resume();
}
