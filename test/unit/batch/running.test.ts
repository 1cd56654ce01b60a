import fs from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { adoptPolicy, resubmitLost } from '../../../src/batch/job/decisions';
import { pollDelay } from '../../../src/batch/job/runner';
import { BatchFolder } from '../../../src/store/batch-folder';
import { codeResult, searchResult, serverCall, text, thinking } from '../../fake-api';
import { DUMMY_KEY } from '../../rig/api-environment';
import { batchWindow, echo, libs, promptIn } from './harness';

const statuses = (window) => window.results().map(({ status }) => status);
const overloaded = { status: 529, error: { type: 'overloaded_error', message: 'Overloaded' } };
const page = { url: 'https://example.com/a', title: 'A' };
/** Pauses on a search, and answers when it is resumed. */
const pausesOnce = (body) =>
  body.messages.length === 1
    ? { content: [thinking('Hm.'), serverCall('web_search', { query: 'a' })], stop_reason: 'pause_turn' }
    : { content: [searchResult(body.messages.at(-1).content.at(-1), [page]), text('Found.')] };

test('a paused row goes on with its content, tools and container, up to the limit', async () => {
  const window = await batchWindow({ 'libs.csv': libs(2) });
  window.set({ 'limits.continuations': 2 });
  window.api.respondWith((body) => {
    const open = body.messages.length > 1 ? [codeResult(body.messages.at(-1).content.at(-1))] : [];
    if (promptIn(body) === 'lib0' && open.length > 0) return { content: [...open, text('Done.')] };
    return { content: [...open, text(''), serverCall('code_execution', { code: '1' })], stop_reason: 'pause_turn' };
  });
  await window.run(await window.start({ tools: ['sandbox'] }));
  expect(window.sizes()).toEqual([2, 2, 1]);
  const [first, , last] = window.api.batches.all.map(({ requests }) => requests.at(-1).params);
  expect(last).toMatchObject({ tools: first.tools, container: expect.stringMatching(/^container_/) });
  expect(last.messages.map(({ role }) => role)).toEqual(['user', 'assistant', 'assistant']);
  expect(window.results()).toMatchObject([
    { status: 'done', answer: 'Done.' },
    { status: 'cut off', error: expect.stringContaining('2 continuations') },
  ]);
});

test('every row says how it ended, and a retry sends only the errored and expired', async () => {
  const window = await batchWindow({ 'libs.csv': libs(6) });
  const replies = {
    lib1: overloaded,
    lib2: 'expired',
    lib3: { content: [text('Half')], stop_reason: 'refusal' },
    lib4: { content: [text('Half')], stop_reason: 'model_context_window_exceeded' },
  };
  window.api.batches.responder = (body) =>
    promptIn(body) === 'lib5' && body.messages.length === 1
      ? { content: [text('Long. ')], stop_reason: 'max_tokens' }
      : replies[promptIn(body)];
  const job = await window.start();
  await window.run(job);
  expect(statuses(window)).toEqual(['done', 'errored', 'expired', 'refused', 'cut off', 'done']);
  expect(window.results().map(({ answer }) => answer)).toEqual(['About lib0', '', '', '', 'Half', 'Long. About lib5']);
  window.api.batches.responder = undefined;
  job.record({ type: 'retry' });
  await window.run(job);
  expect(window.api.batches.all.at(-1).requests.map(({ params }) => promptIn(params))).toEqual(['lib1', 'lib2']);
  expect(statuses(window)).toEqual(['done', 'done', 'done', 'refused', 'cut off', 'done']);
});

test('work is split by count and by size', async () => {
  const window = await batchWindow({
    'libs.csv': `${libs(7)}${`${'é'.repeat(6000)}\n`.repeat(2)}${'x'.repeat(30_000)}\n`,
  });
  const size = { requests: 3, bytes: 20_000 };
  window.api.batches.limits = size;
  await window.run(await window.start(), { size });
  expect(window.sizes()).toEqual([3, 3, 2, 1]);
  expect(statuses(window)).toEqual([...Array(9).fill('done'), 'cut off']);
});

test('submitting stops at the budget, with tokens at half price, and goes on when it is raised', async () => {
  const window = await batchWindow({ 'libs.csv': libs(30) });
  window.api.respondWith((body) => ({ ...echo(body), usage: { input_tokens: 25_000, output_tokens: 1000 } }));
  const job = await window.start({ budget: 1 });
  await window.run(job);
  expect(job.dollars).toBeCloseTo(16 * 0.06);
  expect(job.stop?.cause).toBe('budget');
  expect(window.results()[16]).toMatchObject({
    status: 'unfinished',
    error: expect.stringContaining('budget of $1.00'),
  });
  job.record({ type: 'budget', dollars: 2 });
  await window.run(job);
  expect([job.count('done'), job.stop]).toEqual([30, undefined]);
});

test('a trial refines the estimate, and its rows are not paid for again', async () => {
  const window = await batchWindow({ 'libs.csv': libs(10) });
  window.api.respondWith((body) => ({ ...echo(body), usage: { input_tokens: 250_000, output_tokens: 0 } }));
  const draft = await window.draft();
  await draft.tryRows();
  expect(draft.estimate(draft.plan()).dollars).toBeCloseTo(3 * 1 + 7 * 0.5);
  const job = await draft.submit();
  await window.run(job);
  expect([window.sizes(), job.count('done')]).toEqual([[7], 10]);
});

test('cancelling reaches the API and marks the rows', async () => {
  const window = await batchWindow({ 'libs.csv': libs(2) });
  window.api.batches.holds = () => true;
  const job = await window.start();
  const running = window.run(job);
  await vi.waitFor(() => expect(job.batchIds.size).toBe(1));
  expect(statuses(window)).toEqual(['unfinished', 'unfinished']);
  job.record({ type: 'cancel' });
  await running;
  expect(statuses(window)).toEqual(['cancelled', 'cancelled']);
});

test('polling slows from a second to a minute', () => {
  expect([0, 60_000, 3600_000].map((elapsed) => pollDelay(elapsed))).toEqual([1000, 12_000, 60_000]);
});

describe('nothing is paid for twice', () => {
  test('after a crash at any line of the journal', async () => {
    const window = await batchWindow({ 'libs.csv': libs(3) });
    const job = await window.start();
    await window.run(job);
    const journal = `${job.folder.folder}/journal.jsonl`;
    const lines = fs.readFileSync(journal, 'utf8').split(/(?<=\n)/);
    job.folder.close();
    for (let kept = lines.findIndex((line) => line.includes('"intent"')) + 1; kept < lines.length; kept++) {
      fs.writeFileSync(journal, lines.slice(0, kept).join('') + lines[kept].slice(0, 9));
      const again = await window.reopen(job);
      await window.run(again);
      const replayed = await window.reopen(again);
      expect([replayed.count('done'), replayed.dollars, window.creations()]).toEqual([3, job.dollars, 1]);
      replayed.folder.close();
    }
  });

  test('by a second window', async () => {
    const window = await batchWindow({ 'libs.csv': libs(1) });
    const job = await window.start();
    const second = new BatchFolder(job.folder.folder);
    expect(second.lock()).toBe(false);
    expect(() => second.append({ type: 'retry' })).toThrow('does not hold');
    job.folder.close();
    expect(second.lock()).toBe(true);
  });

  test("when the answer to a creation is lost, among other jobs' batches of the same size", async () => {
    const window = await batchWindow({ 'libs.csv': libs(2) });
    let looks = 0;
    window.api.batches.createFaults.push('drop-after');
    window.api.batches.holds = (_, index) => index === 0 && (++looks < 10 || window.api.batches.all.length < 2);
    const job = await window.start();
    const running = window.run(job);
    await vi.waitFor(() => expect(window.creations()).toBe(1));
    await window.run(await window.start({ prompt: 'other {{name}}' }));
    await running;
    expect(window.creations()).toBe(2);
    expect(window.results().map(({ answer }) => answer)).toEqual(['About lib0', 'About lib1']);
  });

  test.each(['drop-before', { status: 500, error: { type: 'api_error', message: 'Internal' } }] as const)(
    'when a creation ends in %j: it is sent again only on request',
    async (fault) => {
      const window = await batchWindow({ 'libs.csv': libs(2) });
      window.api.batches.createFaults.push(fault);
      const first = await window.start();
      await window.run(first);
      const job = await window.reopen(first);
      await window.run(job);
      expect([job.stop?.cause, window.creations()]).toEqual(['unknown', 1]);
      await resubmitLost(job, window.services());
      await window.run(job);
      expect([job.count('done'), window.sizes()]).toEqual([2, [2]]);
    },
  );

  test('when a rate limit turns a creation away, or the results break off', async () => {
    const window = await batchWindow({ 'libs.csv': libs(4) });
    window.api.respondWith((body) => ({ ...echo(body), usage: { input_tokens: 50_000, output_tokens: 0 } }));
    window.api.batches.createFaults.push({ status: 429, error: { type: 'rate_limit_error', message: 'Slow down' } });
    window.api.batches.dropResultsAfter = 2;
    const job = await window.start();
    await window.run(job);
    expect([job.count('done'), window.sizes(), job.stop]).toEqual([4, [4], undefined]);
    expect(job.dollars).toBeCloseTo(0.4);
  });
});

describe('the policy', () => {
  async function tightenedMidway(settings) {
    const window = await batchWindow({ 'libs.csv': libs(1) });
    window.api.respondWith((body) => {
      window.set(settings);
      return pausesOnce(body);
    });
    const job = await window.start();
    await window.run(job);
    return { window, job };
  }

  test('shapes the tools, keeps the key out of prompts, and refuses under ZDR', async () => {
    const window = await batchWindow({ 'libs.csv': `name\n${DUMMY_KEY}\n` });
    window.set({ 'web.allowedDomains': ['example.com'] });
    await window.run(await window.start());
    const { params } = window.api.batches.all[0].requests[0];
    expect(params.tools).toMatchObject([
      { name: 'web_search', max_uses: 3, allowed_domains: ['example.com'] },
      { allowed_domains: ['example.com'] },
    ]);
    expect(promptIn(params)).toBe('[secret]');
    window.set({ zeroDataRetention: true });
    await expect(window.start()).rejects.toThrow('Batches are off under Zero Data Retention');
  });

  test('stops follow-ups once it has tightened, until they are sent under the new one', async () => {
    const { window, job } = await tightenedMidway({ 'web.allowedDomains': ['example.com'] });
    expect([job.stop?.cause, window.sizes(), statuses(window)]).toEqual(['policy', [1], ['unfinished']]);
    await adoptPolicy(job, window.services());
    await window.run(job);
    expect(window.api.batches.all[1].requests[0].params.tools[0].allowed_domains).toEqual(['example.com']);
    expect(window.results()).toMatchObject([{ answer: 'Found.', sources: page.url }]);
  });

  test('says that rows have left if ZDR keeps their answers from being collected, and collects them once it is off', async () => {
    const window = await batchWindow({ 'libs.csv': libs(2) });
    const job = await window.start();
    await window.run(job, { onProgress: () => window.set({ zeroDataRetention: true }) });
    expect(window.results()[0].error).toMatch(/^The unfinished rows were already sent.*Zero Data Retention/);
    window.set({});
    await window.run(job);
    expect([statuses(window), window.creations()]).toEqual([['done', 'done'], 1]);
  });

  test.each([
    [{ zeroDataRetention: true }, 'Zero Data Retention'],
    [{ 'permissions.denyPaths': ['libs.csv'] }, 'denyPaths'],
  ])('stops a job under %j', async (settings, reason) => {
    const { window, job } = await tightenedMidway(settings);
    expect([job.stop?.text, window.creations()]).toEqual([expect.stringContaining(reason), 1]);
  });
});

describe('a set of files', () => {
  test('goes into the prompts, and one that cannot be read says so', async () => {
    const window = await batchWindow({ 'docs/a.md': 'Alpha', 'docs/b.bin': new Uint8Array(9), 'docs/.env': 'A=1' });
    window.api.respondWith(() => ({ content: [text('```\n![x](https://example.com/x) <img src=x>')] }));
    await window.run(await window.start({ input: 'docs', prompt: 'Check {{ File }}' }));
    expect(window.api.batches.all[0].requests.map(({ params }) => params.messages[0].content)).toMatchObject([
      [{ text: expect.stringContaining('Alpha') }, { text: 'Check docs/a.md' }],
    ]);
    const report = window.workspace.read('docs.results.md');
    expect(report).toMatch(
      /## docs\/a\.md\n\n> ```\n[^]*## docs\/b\.bin\n\n\*\*Status: errored\.\*\* docs\/b\.bin is not text/,
    );
    expect(report).not.toMatch(/!\[|<img|\.env/);
  });

  test('goes to the sandbox, whose files are saved beside the report and deleted at Anthropic', async () => {
    const window = await batchWindow({ 'a.dat': '1', 'b.dat': '2' });
    window.api.respondWith((body) => {
      const id = `file_${promptIn(body)[0]}`;
      const { content } = window.api.files.get(body.messages[0].content[0].file_id);
      window.api.files.set(id, { name: '../../plot.txt', type: 'text/plain', content, generated: true });
      const call = serverCall('bash_code_execution', { command: 'plot' });
      return { content: [call, codeResult(call, { files: [id] }), text('Plotted.')] };
    });
    await window.run(await window.start({ prompt: '{{file}}', tools: 'sandbox' }));
    expect([1, 2].map((row) => window.workspace.read(`files.results.files/${row}/plot.txt`))).toEqual(['1', '2']);
    expect(window.workspace.read('files.results.md')).toContain('[plot.txt](<files.results.files/2/plot.txt>)');
    expect(window.api.files.size).toBe(0);
  });
});

test.each([
  [{}, '[URL removed]'],
  [{ 'web.followWorkspaceLinks': true }, 'https://planted.org/x'],
])('with %j, a URL in a file goes out as %s, and an image as an image', async (settings, sent) => {
  const window = await batchWindow({ 'a.md': 'See https://planted.org/x', 'b.png': fs.readFileSync('media/icon.png') });
  window.set(settings);
  await window.run(await window.start({ prompt: 'Check {{file}}' }));
  const [first, second] = window.api.batches.all[0].requests.map(({ params }) => params.messages[0].content[0]);
  expect([first.text, second.type]).toEqual([expect.stringContaining(`See ${sent}`), 'image']);
});

test('where a poor guess could break the budget, one batch shows the real cost first', async () => {
  const window = await batchWindow({ 'libs.csv': libs(20) });
  window.api.respondWith((body) => ({ ...echo(body), usage: { input_tokens: 400_000, output_tokens: 0 } }));
  const job = await window.start({ budget: 3 });
  await window.run(job, { size: { requests: 2, bytes: 1e6 } });
  expect([window.sizes(), job.stop?.cause]).toEqual([[2, 1], 'budget']);
});

test('a lock under another host name holds only while it is kept fresh', async () => {
  const window = await batchWindow({ 'libs.csv': libs(1) });
  const { folder } = await window.start();
  folder.close();
  fs.writeFileSync(`${folder.folder}/lock`, '1 elsewhere');
  expect(folder.lock()).toBe(false);
  fs.utimesSync(`${folder.folder}/lock`, 0, 0);
  expect(folder.lock()).toBe(true);
  folder.close();
});
