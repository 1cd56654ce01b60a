import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { renameWhenFreeSync } from './rename';

/** A reader sees the old file or the new one, never half of either. */
export function writeWhole(file: string, data: string | Uint8Array, { flush = false } = {}): void {
  fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  const temporary = `${file}.${randomUUID()}.tmp`;
  try {
    fs.writeFileSync(temporary, data, { mode: 0o600, flush });
    renameWhenFreeSync(temporary, file);
  } finally {
    fs.rmSync(temporary, { force: true });
  }
}
