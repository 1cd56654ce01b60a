import fs from 'node:fs/promises';
import path from 'node:path';
import * as z from 'zod';
import { parseJson, readIfPresent } from '../base/json-file';

/** A results file as a job left it or, without a stamp, the folder of a job's sandbox files. */
const output = z.object({ version: z.literal(1), path: z.string(), stamp: z.string().optional() });
export type Output = Omit<z.infer<typeof output>, 'version'>;

const fileOf = (root: string) => path.join(root, 'outputs.jsonl');

/** Changes when the file does. */
export async function stampOf(file: string): Promise<string | undefined> {
  const stats = await fs.lstat(file).catch(() => undefined);
  return stats && `${stats.size} ${stats.mtimeMs}`;
}

/** Kept apart from the job, since its results stay in the workspace when it is removed. */
export async function noteOutputs(root: string, outputs: Output[]): Promise<void> {
  const lines = outputs.map(({ path, stamp }) => `\n${JSON.stringify({ version: 1, path, stamp })}`);
  await fs.appendFile(fileOf(root), lines.join(''), { mode: 0o600 });
}

export async function notedOutputs(root: string): Promise<Output[]> {
  const lines = (await readIfPresent(fileOf(root))).toString().split('\n');
  return lines.flatMap((line) => output.safeParse(parseJson(line)).data ?? []);
}
