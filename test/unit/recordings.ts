import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe } from 'vitest';
import type { MessagesBody, StreamEvent } from '../fake-api';

export interface RecordedExchange {
  /** Null where only the response was recorded. */
  request: MessagesBody | null;
  status: number;
  events?: StreamEvent[];
  body?: Record<string, unknown>;
  /** Given for endpoints other than Messages. */
  path?: string;
  method?: string;
}

export interface Recording {
  name: string;
  features: string[];
  exchanges: RecordedExchange[];
}

const folder = process.env.OUTRIDER_RECORDINGS;

/** Recorded traffic of the real API; empty unless OUTRIDER_RECORDINGS names its folder. */
export const recordings: Recording[] = folder
  ? readdirSync(folder)
      .filter((file) => file.endsWith('.json'))
      .sort()
      .map((file) => ({
        ...(JSON.parse(readFileSync(join(folder, file), 'utf8')) as Omit<Recording, 'name'>),
        name: basename(file, '.json'),
      }))
  : [];

if (folder && recordings.length === 0)
  throw new Error(`OUTRIDER_RECORDINGS names a folder without recordings: ${folder}`);

/** Every exchange with the Messages endpoint, named `recording #position`. */
export const messageExchanges: (RecordedExchange & { name: string })[] = recordings.flatMap(({ name, exchanges }) =>
  exchanges.map((exchange, index) => ({ ...exchange, name: `${name} #${index}` })).filter(({ path }) => !path),
);

export function recording(name: string): Recording {
  const found = recordings.find((candidate) => candidate.name === name);
  if (!found) throw new Error(`No recording is named ${name}`);
  return found;
}

/** A suite that is reported as skipped when there are no recordings. */
export function describeRecordings(title: string, suite: () => void): void {
  if (folder) describe(title, suite);
  else describe(title, (test) => test.skip('needs OUTRIDER_RECORDINGS to name the recordings folder', suite));
}
