import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { startFakeApi } from '../fake-api';
import { Schedule } from './schedule';

export interface Tally {
  schedules: number;
  requests: number;
  extensions: number;
  mishaps: number;
  confinedCommands: number;
  subagents: number;
  /** How often the user was told of a message that is too large, a silence, and a chat that is not saved. */
  refusals: number;
  silences: number;
  unsaved: number;
  failures: { seed: number; mishaps: string[]; message: string }[];
}

/** Runs the seeds from `first` on, and stops early after `mostFailures`. */
export async function runSchedules(
  first: number,
  count: number,
  mostFailures = 5,
  onProgress?: (tally: Tally) => void,
): Promise<Tally> {
  const api = await startFakeApi({ keepRequests: false });
  const root = fs.mkdtempSync(path.join(os.tmpdir(), 'outrider-'));
  const tally: Tally = {
    schedules: 0,
    requests: 0,
    extensions: 0,
    mishaps: 0,
    confinedCommands: 0,
    subagents: 0,
    refusals: 0,
    silences: 0,
    unsaved: 0,
    failures: [],
  };
  for (let seed = first; seed < first + count && tally.failures.length < mostFailures; seed++) {
    const schedule = new Schedule(seed, api, root);
    await schedule.run().catch((error) =>
      tally.failures.push({
        seed,
        mishaps: schedule.chats.flatMap(({ mishaps }) => mishaps),
        message: error.message,
      }),
    );
    tally.schedules++;
    tally.confinedCommands += schedule.confinedCommands;
    for (const [what, times] of Object.entries(schedule.heavy?.seen ?? {})) tally[what] += times;
    for (const { witness, children, mishaps } of schedule.chats) {
      tally.subagents += children.count;
      tally.requests += witness.requests;
      tally.extensions += witness.extensions;
      tally.mishaps += mishaps.length;
    }
    onProgress?.(tally);
  }
  await api.close();
  fs.rmSync(root, { recursive: true, force: true });
  return tally;
}
