import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { execaNode } from 'execa';
import { LIMITS } from '../../src/batch/limits';
import { startFakeApi, text } from '../fake-api';
import { remove, temporaryFolder } from '../rig/profile';
import { ratio } from './measure';

export default async function () {
  const api = await startFakeApi({ keepRequests: false, validate: false });
  const folder = temporaryFolder();
  async function job(rows: number, answerChars = 100, fileBytes?: number) {
    api.reset();
    const reply = { content: [text('word '.repeat(answerChars / 5))] };
    api.respondWith(() => reply);
    const file = path.join(folder, `${rows}-${answerChars}.csv`);
    fs.writeFileSync(
      file,
      `name,owner,note\n${Array.from({ length: rows }, (_, i) => `lib${i},Zoë,"a note, with a comma"\n`).join('')}`,
    );
    if (fileBytes) fs.truncateSync(file, fileBytes);
    const clean = { nodeOptions: ['--import', 'tsx'], extendEnv: false, env: {} };
    return JSON.parse((await execaNode(path.join(import.meta.dirname, 'batch-job.ts'), [api.url, file], clean)).stdout);
  }
  try {
    const [small, large, long] = [await job(10_000), await job(100_000), await job(10_000, 30_000)];
    assert.deepEqual([small.done, large.done, long.done], [10_000, 100_000, 10_000]);
    const [manyRows, manyBytes] = [await job(4 * LIMITS.rows), await job(1, 100, LIMITS.tableBytes + 1)];
    for (const { refusal } of [manyRows, manyBytes]) assert.match(refusal, /the limit/);
    const megabytes = (a: number, b: number) => `(${a.toFixed(0)} / ${b.toFixed(0)} MB)`;
    return [
      ratio('Batch: time for 100,000 rows / 10,000', large.ms, small.ms, 12),
      {
        measure: `Batch: memory for 100,000 rows / 10,000 ${megabytes(large.megabytes, small.megabytes)}`,
        value: large.megabytes / small.megabytes,
        target: 10,
      },
      {
        measure: `Batch: memory / size of long results ${megabytes(long.megabytes, long.bytes / 1e6)}`,
        value: long.megabytes / (long.bytes / 1e6),
        target: 0.75,
      },
      { measure: 'Batch: longest pause of the host at 100,000 rows, ms', value: large.stall, target: 500 },
      ratio('Batch: refusing 1,000,000 rows / running 100,000', manyRows.ms, large.ms, 0.2),
      ratio('Batch: refusing over 100 MB / running 10,000 rows', manyBytes.ms, small.ms, 0.05),
    ];
  } finally {
    await api.close();
    remove(folder);
  }
}
