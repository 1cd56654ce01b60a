import fs from 'node:fs';
import { expect, test } from 'vitest';
import { tour } from '../../../scripts/tour';
import { batchWindow } from './harness';

test("the tour's batch leaves out the units, and has one row to retry", async () => {
  const window = await batchWindow({ 'huts.csv': fs.readFileSync('sample/huts.csv') });
  window.api.respondWith(tour());
  const draft = await window.draft({ prompt: 'When is {{Hut}} open?', columns: 'season' });
  expect((await window.view(draft)).oddRows).toMatchObject([{ text: expect.stringMatching(/^Row 2: /) }]);
  await draft.tryRows();
  const job = await draft.submit();
  await window.run(job);
  expect([job.count('done'), job.count('errored')]).toEqual([5, 1]);
  job.record({ type: 'retry' });
  await window.run(job);
  expect(window.results('huts.results.csv')[5]).toMatchObject({
    season: 'All year, unstaffed (scripted)',
    sources: expect.stringContaining('huts.example.com'),
  });
});
