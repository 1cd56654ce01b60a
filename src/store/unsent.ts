import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { parseJson, readIfPresent, writeJsonFile } from '../base/json-file';
import { CHAT_FORMAT, checkFormat } from './log-format';

/** Attachments that wait in the composer. They stand apart from `meta.json`, which is written as the user types. */
export const UNSENT_FILE = 'unsent.json';

const unsentSchema = z.object({
  attachments: z.array(z.looseObject({ label: z.string(), blocks: z.array(z.looseObject({ type: z.string() })) })),
});

export async function readUnsent(folder: string): Promise<object[]> {
  const stored = parseJson((await readIfPresent(path.join(folder, UNSENT_FILE))).toString());
  return (checkFormat(stored) && unsentSchema.safeParse(stored).data?.attachments) || [];
}

export function writeUnsent(folder: string, attachments: readonly object[]): void {
  const file = path.join(folder, UNSENT_FILE);
  if (attachments.length > 0) writeJsonFile(file, { format: CHAT_FORMAT, attachments });
  else fs.rmSync(file, { force: true });
}
