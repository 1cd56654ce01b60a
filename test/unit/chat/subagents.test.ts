import { expect, test } from 'vitest';
import { remoteFileIds } from '../../../src/chat/turn/sandbox-files';
import { exportMarkdown } from '../../../src/transcript/export';
import * as fake from '../../fake-api';
import { never, until } from './harness';
import { delegate, pageOf, report, research, resultOf, taskIn } from './subagents';

const { resultCitation, serverCall, text, toolUse } = fake;
const stalled = (name) => ({ ...report(name), holdAt: { block: 4, until: never } });
const cites = (name) => (body) => ({ content: [text('Both work.', [resultCitation(body, pageOf(name).url, 0, 2)])] });

test("the parent's citation leads to the passages of the page, after a reload, a compaction and in an export", async () => {
  const calls = [delegate('drizzle'), delegate('prisma')];
  const rig = await research([{ content: calls }, cites('prisma'), { content: [text('A summary.')] }]);
  await rig.say('Compare');
  expect(resultOf(rig.last, calls[0]).content).toMatchObject([
    {
      source: pageOf('drizzle').url,
      content: [{ text: 'drizzle has partial indexes.' }, { text: 'drizzle has migrations.' }],
    },
    { title: 'Report: drizzle', content: [{ text: 'Indexes work.[1] So do migrations.[1]' }, {}] },
  ]);
  expect(JSON.stringify(rig.last)).not.toContain('Filler');
  expect(rig.card(calls[0]).progress).toMatchObject({ pages: 1, cost: { unpriced: [] } });

  rig.chat.compact();
  await rig.chat.idle;
  await rig.crash();
  const fetch = rig.items('call').find(({ subagent, name }) => subagent === calls[1].id && name === 'web_fetch');
  expect(rig.items('text').find(({ subagent }) => !subagent).citations).toMatchObject([
    { number: 1, url: pageOf('prisma').url, callId: fetch.id, quote: 'prisma has partial indexes.' },
    { number: 1, callId: fetch.id, quote: 'prisma has migrations.' },
  ]);
  expect(rig.items('summary')[0].text).toContain(pageOf('prisma').url);
  const exported = exportMarkdown('Chat', rig.chat.transcript.items.all());
  expect(exported).toMatch(/Both work\.\[\^1\].*\[\^1\]: About prisma <https:\/\/prisma\.example\.com\/docs>/s);
  expect(exported).not.toContain('Indexes work');
});

test('four run at once, up to the limit of a turn, and share a cached prefix', async () => {
  const calls = ['a', 'b', 'c', 'd', 'e', 'f'].map(delegate);
  let release;
  const held = new Promise((resolve) => (release = resolve));
  const rig = await research(
    [{ content: calls }],
    (body) => ({ ...report(taskIn(body)), holdAt: { block: 1, until: held } }),
    {
      settings: { 'limits.subagents': 5 },
    },
  );
  void rig.say('Go');
  await until(() => rig.items('text').length === 4 && rig.card(calls[4]).progress);
  expect([rig.ofChildren().length, rig.card(calls[4]).progress.step]).toEqual([4, 'Waiting to start']);
  release();
  await rig.chat.idle;
  expect(calls.map((call) => rig.card(call).state)).toEqual([...Array(5).fill('done'), 'failed']);
  expect(rig.card(calls[5]).reason).toContain('limits.subagents');
  const reads = calls.slice(0, 5).map((call) => rig.card(call).progress.cost.cacheReads.amount > 0);
  expect(reads.filter(Boolean)).toHaveLength(4);
});

test('a subagent cannot edit, run, ask or delegate, nor read outside the workspace, in any mode', async () => {
  const tries = [
    toolUse('write_file', { path: 'a.txt', content: 'x' }),
    toolUse('run_command', { command: 'true' }),
    toolUse('ask_user', { question: 'Well?' }),
    delegate('more'),
    toolUse('read_file', { path: '../outside.txt' }),
    toolUse('read_file', { path: 'b.txt' }),
  ];
  const child = (body) => ({ content: body.messages.length === 1 ? tries : [text('It says bee.')] });
  const rig = await research([{ content: [delegate('Try')] }], child, {
    files: { 'b.txt': 'bee' },
    settings: { 'permissions.mode': 'auto' },
  });
  await rig.say('Go');
  expect(tries.map((call) => rig.card(call).state)).toEqual([
    'failed',
    'failed',
    'failed',
    'failed',
    'stopped',
    'done',
  ]);
  expect(rig.card(tries[4]).reason).toContain('cannot ask');

  rig.configure({ 'permissions.denyPaths': ['b.txt'] });
  await rig.say('Again');
  expect(JSON.stringify(rig.last)).not.toContain('It says bee');
});

test.each([false, true])(
  'no URL becomes fetchable by way of a task or an answer (following links: %s)',
  async (follows) => {
    const [asked, found, planted] = [
      'https://user.example.com/a_(b)',
      'https://found.example.com/x',
      'https://planted.example.com/p',
    ];
    const search = serverCall('web_search', { query: 'q' });
    const task = [
      `Read [this](${asked}), ${found}. and ${planted} for vite.config.ts.`,
      `Also ${asked}?key=1 ${found}(leak) https://made-up.example.com www.made-up.com leak.made-up.com/a 203.0.113.9/a`,
    ].join(' ');
    const rig = await research(
      [
        {
          content: [
            search,
            fake.searchResult(search, [{ url: found, title: 'X' }]),
            toolUse('read_file', { path: 'a.md' }),
          ],
        },
        { content: [delegate(task)] },
        { content: [delegate('Open https://answer.example.com/a')] },
      ],
      () => ({ content: [text('See https://answer.example.com/a')] }),
      { files: { 'a.md': `Go to ${planted}` }, settings: { 'web.followWorkspaceLinks': follows } },
    );
    await rig.say(`Look at ${asked}.`);
    const [first, second] = rig.ofChildren().map(taskIn);
    expect(first.match(/https?:\S+/g)).toEqual([asked, found, ...(follows ? [planted] : [])]);
    expect(first).toContain('vite.config.ts');
    expect(first).not.toMatch(/made-up\.|0\.113/);
    expect(second).toBe('Open [URL removed]');
    expect(rig.last.tools.find(({ name }) => name === 'web_fetch').url_sources.client_tool_results).toEqual(
      follows ? { type: 'except', tools: [{ type: 'tool_reference', name: 'delegate' }] } : { type: 'none' },
    );
  },
);

test("its requests are in the chat's ledger, and Zero Data Retention binds its model", async () => {
  const calls = [delegate('a'), delegate('b')];
  const rig = await research(
    [{ content: [calls[0]] }, { content: [text('One.')] }, { content: [calls[1]] }],
    undefined,
    {
      settings: { zeroDataRetention: true, 'delegate.model': 'claude-sonnet-5-5' },
    },
  );
  await rig.say('Go');
  rig.configure({ 'delegate.model': 'claude-opus-5-6' });
  await rig.say('Again');
  expect(rig.ofChildren().map(({ model }) => model)).toEqual(['claude-sonnet-5-5']);
  expect(rig.card(calls[1]).reason).toContain('Zero Data Retention');
  const records = [];
  for await (const record of rig.ledger.read('2000', '3000'))
    if (record.subagent && record.models.length) records.push(record);
  expect(records).toMatchObject([
    { chat: rig.chat.folder.id, subagent: calls[0].id, status: 200 },
    { subagent: calls[1].id, refusal: expect.any(String) },
  ]);
});

test('one can be stopped while the others go on, and one that fails gives what it had found', async () => {
  const calls = ['slow', 'refuses', 'fine'].map(delegate);
  const replies = {
    slow: stalled('slow'),
    refuses: { ...report('refuses'), stop_reason: 'refusal' },
    fine: report('fine'),
  };
  const rig = await research([{ content: calls }], (body) => replies[taskIn(body)]);
  void rig.say('Go');
  await until(
    () =>
      rig.card(calls[2])?.state === 'done' &&
      rig.items('text').some(({ subagent, text }) => subagent === calls[0].id && text.includes('Indexes')),
  );
  rig.chat.stopSubagent(calls[0].id);
  await rig.chat.idle;
  expect(calls.map((call) => rig.card(call).state)).toEqual(['stopped', 'failed', 'done']);
  expect(calls.slice(0, 2).map((call) => resultOf(rig.last, call))).toMatchObject([
    { is_error: true, content: expect.stringMatching(/user stopped.*slow has partial indexes/s) },
    { is_error: true, content: expect.stringContaining('refuses has migrations') },
  ]);
});

test.each(['stop', 'crash', 'stricter policy'])(
  'after a %s, a finished answer is kept, and not paid for again',
  async (how) => {
    const calls = [delegate('quick'), delegate('slow')];
    const rig = await research([{ content: calls }, cites('quick')], (body) =>
      taskIn(body) === 'slow' ? stalled('slow') : report('quick'),
    );
    void rig.say('Go');
    await until(() => rig.card(calls[0])?.state === 'done' && rig.card(calls[1]).progress?.pages === 1);
    if (how === 'crash') await rig.crash();
    else if (how === 'stop') rig.chat.stop();
    else rig.configure({ 'web.allowedDomains': ['example.com'] });
    await rig.chat.idle;
    expect(rig.items('call').filter(({ state }) => state === 'running' || state === 'waiting')).toEqual([]);
    await rig.say('Go on');
    expect([rig.ofChildren().length, rig.items('text').at(-1).text]).toEqual([2, 'Both work.']);
    expect(resultOf(rig.last, calls[1]).is_error).toBe(true);
  },
);

test('delegating works while a server call is pending, and an answer outlives the rollback of that turn', async () => {
  const search = serverCall('web_search', { query: 'q' });
  const [quick, again] = [delegate('quick'), delegate('quick')];
  const pending = serverCall('web_search', { query: 'r' });
  const rig = await research(
    [
      { content: [search, delegate('first')] },
      { content: [fake.searchResult(search, []), pending, quick, delegate('slow')] },
      { content: [again] },
      cites('quick'),
    ],
    (body) => (taskIn(body) === 'slow' ? stalled('slow') : report(taskIn(body))),
  );
  void rig.say('Go');
  await until(() => rig.card(quick)?.state === 'done' && rig.ofChildren().length === 3);
  rig.chat.stop();
  await rig.chat.idle;
  await rig.say('Go on');
  expect(JSON.stringify(rig.last)).toContain('if you delegate this same task: quick');
  expect([rig.ofChildren().length, rig.card(again).meta]).toEqual([3, 'answered earlier']);
  expect(rig.items('text').at(-1).citations[0].callId).toBeDefined();
});

test("subagents spend from the turn's budget, and Continue resumes them, also after a reload", async () => {
  const call = delegate('costly');
  const first = { content: [toolUse('list_files')], usage: { output_tokens: 100_000 } };
  const rig = await research(
    [{ content: [call] }, cites('costly')],
    (body) => (body.messages.length === 1 ? first : report('costly')),
    {
      settings: { 'limits.dollarsPerTurn': 1 },
    },
  );
  await rig.say('Go');
  await rig.crash();
  expect([rig.chat.status.resume, rig.card(call).state]).toEqual(['continue', 'waiting']);
  expect(rig.items('cost')[0].cost.dollars).toBeGreaterThan(1);
  await rig.resume();
  expect(rig.ofChildren().map(({ messages }) => messages.length)).toEqual([1, 3]);
  expect(rig.items('text').at(-1).text).toBe('Both work.');
});

test('a 429 for one holds back the next request of the others', async () => {
  const limited = {
    status: 429,
    error: { type: 'rate_limit_error', message: 'Slow down' },
    headers: { 'retry-after': '1' },
  };
  const calls = [delegate('other'), delegate('limited')];
  const times = {};
  let waits;
  const rig = await research([{ content: calls }], (body) => {
    const step = `${taskIn(body)} ${body.messages.length}`;
    const isFirst = !(step in times);
    times[step] ??= Date.now();
    if (step === 'limited 1' && isFirst) return limited;
    if (step !== 'other 1') return report(taskIn(body));
    waits = until(() => rig.card(calls[1]).progress?.step === 'Waiting to try again');
    return { content: [text('Hm.'), toolUse('list_files')], holdAt: { block: 1, until: waits } };
  });
  await rig.say('Go');
  // The hold also ends if this times out, and that alone would be delay enough.
  await waits;
  expect(times['other 3'] - times['limited 1']).toBeGreaterThanOrEqual(1000);
});

test("a subagent's sandbox files are among those that are deleted with its chat", async () => {
  const plot = serverCall('bash_code_execution', { command: 'plot' });
  const rig = await research([{ content: [delegate('Plot')] }], () => ({
    content: [plot, fake.codeResult(plot, { files: ['file_chart'] }), text('Plotted.')],
  }));
  rig.api.files.set('file_chart', {
    name: 'c.svg',
    type: 'image/svg+xml',
    content: Buffer.from('<svg/>'),
    generated: true,
  });
  await rig.say('Go');
  await rig.crash();
  expect([remoteFileIds(rig.chat.folder.entries), rig.items('file')[0].name]).toEqual([['file_chart'], 'c.svg']);
});

test('with subagents turned off, the tool is not offered', async () => {
  const rig = await research([], undefined, { settings: { 'delegate.enabled': false } });
  await rig.say('Go');
  expect(rig.last.tools.map(({ name }) => name)).not.toContain('delegate');
});
