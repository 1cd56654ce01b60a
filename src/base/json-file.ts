import fs from 'node:fs';
import { errorCode } from './errors';
import { writeWhole } from './write-whole';

export function writeJsonFile(file: string, value: unknown): void {
  writeWhole(file, JSON.stringify(value));
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export async function readIfPresent(file: string): Promise<Buffer> {
  try {
    return await fs.promises.readFile(file);
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return Buffer.alloc(0);
    throw error;
  }
}
