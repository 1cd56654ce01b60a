import fs from 'node:fs';
import path from 'node:path';
import { sha256 } from '../base/hash';
import { writeWhole } from '../base/write-whole';

const blobFile = (folder: string, hash: string) => path.join(folder, 'blobs', path.basename(hash));

/** Synced, and renamed into place, because the file that it copies is about to be overwritten. */
export function writeBlob(folder: string, hash: string, bytes: Uint8Array): void {
  const file = blobFile(folder, hash);
  if (!fs.existsSync(file)) writeWhole(file, bytes, { flush: true });
}

export async function readBlob(folder: string, hash: string): Promise<Uint8Array> {
  const bytes = await fs.promises.readFile(blobFile(folder, hash));
  if (sha256(bytes) !== hash) throw new Error('The saved copy is damaged.');
  return bytes;
}

export function copyBlobs(from: string, to: string): void {
  const source = path.join(from, 'blobs');
  if (fs.existsSync(source)) fs.cpSync(source, path.join(to, 'blobs'), { recursive: true });
}
