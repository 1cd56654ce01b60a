import fs from 'node:fs';
import path from 'node:path';
import { parseJson, writeJsonFile } from '../base/json-file';
import { storedDraft, type StoredDraft } from './batch-format';

const folderOf = (root: string) => path.join(root, 'drafts');
const fileOf = (root: string, id: string) => path.join(folderOf(root), `${path.basename(id)}.json`);

export function draftIds(root: string): string[] {
  const names = fs.existsSync(folderOf(root)) ? fs.readdirSync(folderOf(root)) : [];
  return names.filter((name) => name.endsWith('.json')).map((name) => path.basename(name, '.json'));
}

export function readDraft(root: string, id: string): StoredDraft | undefined {
  const file = fileOf(root, id);
  if (!fs.existsSync(file)) return undefined;
  const draft = storedDraft.safeParse(parseJson(fs.readFileSync(file, 'utf8')));
  if (!draft.success) throw new Error(`The batch draft in ${file} is damaged, or from a newer version of Outrider.`);
  return draft.data;
}

export function writeDraft(root: string, draft: StoredDraft): void {
  writeJsonFile(fileOf(root, draft.id), draft);
}

export function removeDraft(root: string, id: string): void {
  fs.rmSync(fileOf(root, id), { force: true });
}
