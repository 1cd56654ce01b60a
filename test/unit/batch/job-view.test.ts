import fs from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { clearRemoteFiles } from '../../../src/batch/job/decisions';
import { Job } from '../../../src/batch/job/job';
import { progressOf } from '../../../src/batch/job/progress';
import { saveResultsAs } from '../../../src/batch/results/results-file';
import { jobView } from '../../../src/batch/view/job-view';
import { ResultGrid } from '../../../src/batch/view/result-grid';
import { rowDetail, tableOf } from '../../../src/batch/view/row-detail';
import { BatchFolder } from '../../../src/store/batch-folder';
import { codeResult, searchResult, serverCall, text } from '../../fake-api';
import { PROJECT } from '../../rig/project';
import { diskWorkspace } from '../workspace/disk-workspace';
import { batchWindow, libs, promptIn } from './harness';

const gridOf = async (job: Job) => new ResultGrid(job, await tableOf(job));
const overloaded = { status: 529, error: { type: 'overloaded_error', message: 'Overloaded' } };

/** Has the sandbox write a file that holds the prompt. */
function plotting({ api }, more = {}) {
  api.respondWith((body) => {
    const id = `file_${api.requests.length}`;
    api.files.set(id, { name: 'plot.txt', type: 'text/plain', content: Buffer.from(promptIn(body)), generated: true });
    const call = serverCall('bash_code_execution', { command: 'plot' });
    return { content: [call, codeResult(call, { files: [id] }), text('Plotted.')], ...more };
  });
}

test('the grid sorts and filters, a row opens to its searches, and one row can be tried again', async () => {
  const window = await batchWindow({ 'libs.csv': 'name,price\nlib10,-5\nlib9,"1,200"\nother,3.5\nlast,\n' });
  const search = serverCall('web_search', { query: 'lib9 licence' });
  window.api.batches.responder = (body) =>
    ({
      lib9: { content: [search, searchResult(search, [{ url: 'https://example.com/9', title: 'Nine' }]), text('MIT')] },
      other: overloaded,
      last: overloaded,
    })[promptIn(body)];
  const job = await window.start();
  await window.run(job);
  const grid = await gridOf(job);
  const names = async (query) => (await grid.page({ text: '', ...query }, 0, 9)).rows.map(({ cells }) => cells[0]);
  expect(grid.columns().map(({ name }) => name)).toEqual(['name', 'answer', 'Status', 'price']);
  expect(await names({ sort: { column: 0 } })).toEqual(['last', 'lib9', 'lib10', 'other']);
  expect(await names({ sort: { column: 3, descending: true } })).toEqual(['lib9', 'other', 'lib10', 'last']);
  expect([await names({ text: 'mit LIB' }), await names({ status: 'errored' })]).toEqual([['lib9'], ['other', 'last']]);
  expect([1, 2].map((row) => rowDetail(job, grid.table, row))).toMatchObject([
    { title: 'Row 3', searches: ['lib9 licence'], sources: [{ title: 'Nine' }], canRetry: false },
    { error: 'Overloaded', canRetry: true },
  ]);
  window.api.batches.responder = undefined;
  job.record({ type: 'retry', rows: [0, 2] });
  await window.run(job);
  expect([window.sizes(), await names({ status: 'errored' })]).toEqual([[4, 1], ['last']]);
});

test('a job of format 1 opens in the view, without its lock', async () => {
  const { folder } = diskWorkspace();
  fs.cpSync(path.join(PROJECT, 'test/stored/1/batches/sample'), folder, { recursive: true });
  const grid = await gridOf(await Job.load(new BatchFolder(folder)));
  expect(jobView(grid, 'none')).toMatchObject({ state: 'results', decisions: expect.arrayContaining(['retryFailed']) });
  expect((await grid.page({ text: 'found' }, 0, 9)).rows).toMatchObject([
    { number: 4, cells: ['lib2', 'Found.', 'done'] },
  ]);
});

test.each([
  [overloaded, '30 not submitted yet', /^Not submitted yet\. The API is overloaded/],
  [{ status: 502, error: { type: 'api_error', message: 'Bad gateway' } }, '30 unconfirmed', /not known.*Bad gateway/],
])('a submission that meets %j is not called running', async (fault, counted, reason) => {
  const window = await batchWindow({ 'libs.csv': libs(30) });
  window.api.batches.createFaults.push(fault);
  const job = await window.start();
  const grid = await gridOf(job);
  const seen: [string, string | undefined][] = [];
  await window.run(job, { onProgress: () => seen.push([progressOf(job), jobView(grid, 'here').notice?.text]) });
  expect(seen[0]).toEqual([expect.stringContaining(counted), expect.stringMatching(reason)]);
  expect(window.sizes()).toEqual(fault === overloaded ? [30] : []);
});

test("when the input's folder is renamed, the results and the sandbox's files wait for a place", async () => {
  const window = await batchWindow({ 'in/libs.csv': libs(1) });
  const at = (name: string) => path.join(window.workspace.folder, name);
  plotting(window);
  window.api.batches.holds = () => true;
  const job = await window.start({ tools: 'sandbox' });
  const running = window.run(job);
  await vi.waitFor(() => expect(job.batchIds.size).toBe(1));
  fs.renameSync(at('in'), at('moved'));
  window.api.batches.holds = undefined;
  await running;
  expect(jobView(await gridOf(job), 'none').notice).toMatchObject({
    text: expect.stringContaining('The results are kept'),
    decisions: [{ decision: 'saveAs' }, {}],
  });
  await saveResultsAs(job, at('moved/out.csv'));
  await window.run(await window.reopen(job));
  expect(window.results('moved/out.csv')).toMatchObject([{ answer: 'Plotted.', files: 'out.files/1/plot.txt' }]);
  expect([window.workspace.read('moved/out.files/1/plot.txt'), fs.existsSync(at('in'))]).toEqual(['lib0', false]);
});

test("a second job's sandbox files, those of its trial too, get a folder of their own", async () => {
  const window = await batchWindow({ 'libs.csv': libs(1) });
  plotting(window);
  for (const prompt of ['One {{name}}', 'Two {{name}}']) {
    const draft = await window.draft({ prompt, tools: 'sandbox' });
    await draft.tryRows();
    await window.run(await draft.submit());
  }
  const plots = ['libs.results.files', 'libs.results-2.files'].map((name) =>
    window.workspace.read(`${name}/1/plot.txt`),
  );
  expect(plots).toEqual(['One lib0', 'Two lib0']);
});

test("a job's files at Anthropic are deleted, a paused row's too, or else named", async () => {
  const window = await batchWindow({ 'a.dat': '1' });
  plotting(window, { stop_reason: 'pause_turn' });
  const job = await window.start({ prompt: 'Plot', tools: 'sandbox' });
  const closing = new AbortController();
  await window.run(job, { onProgress: () => job.row(0).pauses && closing.abort() }, closing.signal);
  const ids = [...window.api.files.keys()];
  expect(ids).toHaveLength(2);
  const elsewhere = async () => ({ ...window.services(), baseUrl: 'http://127.0.0.1:1' });
  for (const connect of [elsewhere, () => Promise.reject(new Error('No key.'))])
    expect(await clearRemoteFiles(job, connect)).toContain(
      `2 files could not be deleted at Anthropic (${ids.join(', ')})`,
    );
  expect([await clearRemoteFiles(job, async () => window.services()), window.api.files.size]).toEqual([undefined, 0]);
});
