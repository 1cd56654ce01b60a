import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createApi } from '../../../src/api';
import { checkConnection } from '../../../src/api/check';
import { classifyRejection } from '../../../src/api/faults/rejection';
import { firstTools } from '../../../src/chat/turn';
import { retention } from '../../../src/models/retention';
import { resolvePolicy } from '../../../src/policy/policy';
import * as fake from '../../fake-api';
import { blocksOf, connectWith, startChat } from './harness';

const { text, thinking, toolUse } = fake;
const done = { content: [text('Done.')] };
const { signal } = new AbortController();
const serverTypes = (body) => body.tools.flatMap(({ type }) => type ?? []);
const answers = (rig) => rig.items('text').map((item) => item.text);
/** Takes the rejections that a test has brought about, so that the harness does not count them. */
const rejections = (rig) => rig.api.rejections.splice(0);

describe('a key that is not scoped to a workspace', () => {
  test('is asked for one, and the first message goes through', async () => {
    const rig = await startChat();
    rig.api.conditions.workspace = 'wrkspc_01Team';
    const askWorkspace = vi.fn(async () => {
      rig.configure({ workspaceId: ' wrkspc_01Team ' });
      return true;
    });
    connectWith(rig, { askWorkspace });
    rig.api.play(done);
    await rig.say('Hi');
    expect([answers(rig), rig.notices(), askWorkspace.mock.calls.length]).toEqual([['Done.'], '', 1]);
    expect(rejections(rig)).toHaveLength(1);
  });

  test.each([
    [undefined, /needs a workspace ID/],
    ['wrkspc_other', /cannot use that workspace.*wrkspc_other/],
  ])('with the ID %s asks once, and then offers the button', async (workspaceId, words) => {
    const rig = await startChat({ settings: { workspaceId } });
    rig.api.conditions.workspace = 'wrkspc_01Team';
    const askWorkspace = vi.fn(async () => false);
    connectWith(rig, { askWorkspace });
    await rig.say('Hi');
    expect(rig.items('notice')).toMatchObject([{ text: expect.stringMatching(words), remedy: 'setWorkspaceId' }]);
    expect([askWorkspace.mock.calls.length, rejections(rig).length, rig.chat.status.resume]).toEqual([1, 2, 'retry']);
  });
});

describe('stepping down', () => {
  const NEWER = ['web_search_20260318', 'web_fetch_20260318', 'code_execution_20260521'];
  const [SEARCH, FETCH, SANDBOX] = NEWER;
  const FIND = 'tool_search_tool_bm25_20251119';

  test.each([
    [{ disabledTools: ['web_search'] }, {}, [FETCH, SANDBOX, FIND], /without web search\./],
    [{ disabledTools: ['web_search', 'web_fetch'] }, {}, [SANDBOX, FIND], /without web search and without web fetch/],
    [
      { unknown: [...NEWER, FIND, 'allowed_callers', 'eager_input_streaming'] },
      {},
      ['web_search_20250305', 'web_fetch_20250910', 'code_execution_20250825'],
      /without tool search, with the basic web tools, without scripts/,
    ],
    [{ unknown: [SANDBOX, 'code_execution_20250825'] }, {}, [SEARCH, FETCH, FIND], /without the sandbox/],
    [{ unknown: ['url_sources'] }, {}, [SEARCH, SANDBOX, FIND], /without web fetch \(the policy's limits/],
    [{ unknown: ['url_sources'] }, { 'web.followWorkspaceLinks': true }, [...NEWER, FIND], /plainer/],
    [{ unknown: ['allowed_domains'] }, { 'web.allowedDomains': ['a.com'] }, [SANDBOX, FIND], /search \(.*fetch \(/],
    [{ unknown: ['blocked_domains'] }, { 'web.blockedDomains': ['a.com'] }, [SANDBOX, FIND], /search \(.*fetch \(/],
    [{ unknown: ['max_uses'] }, {}, [SANDBOX, FIND], /search \(.*fetch \(/],
    [
      { unknown: ['allowed_callers'] },
      { zeroDataRetention: true },
      ['web_search_20250305', 'web_fetch_20250910', FIND],
      /basic web tools/,
    ],
  ])('%j under %j', async (conditions, settings, types, words) => {
    const rig = await startChat({ settings });
    Object.assign(rig.api.conditions, conditions);
    rig.api.play({ content: [thinking('Hm.'), text('Done.')] }, done);
    await rig.say('One');
    expect(rejections(rig)).not.toEqual([]);
    await rig.crash();
    await rig.say('Two');
    expect([serverTypes(rig.last), answers(rig)]).toEqual([types, ['Done.', 'Done.']]);
    expect(rig.items('notice').filter(({ level }) => level !== 'info')).toMatchObject([
      { text: expect.stringMatching(words) },
    ]);
  });

  test('a field that was given up takes its tool along once the policy needs it', async () => {
    const rig = await startChat({ settings: { 'web.followWorkspaceLinks': true } });
    rig.api.conditions.unknown = ['url_sources'];
    rig.api.play(done, done);
    await rig.say('One');
    rejections(rig);
    rig.configure({ 'web.followWorkspaceLinks': false });
    await rig.say('Two');
    expect([serverTypes(rig.last), answers(rig).length]).toEqual([[SEARCH, SANDBOX, FIND], 2]);
  });

  test('a refusal that names nothing is met step by step, and one that never ends is reported', async () => {
    const rig = await startChat();
    const refusal = { status: 400, error: { type: 'invalid_request_error', message: 'Unknown tool type' } };
    rig.api.respondWith((body) => (serverTypes(body).includes(SEARCH) ? refusal : done));
    await rig.say('One');
    expect([serverTypes(rig.last).length, answers(rig)]).toEqual([4, ['Done.']]);
    rig.api.respondWith(() => refusal);
    await rig.say('Two');
    expect([serverTypes(rig.last), rig.chat.status.resume]).toEqual([[], 'retry']);
  });

  test.each([
    ["tool type 'web_search_20260318' is not supported for this model", { tool: 'web_search_20260318' }],
    [
      "'m' does not support tool types: code_execution_20260521. Did you mean one of web_search_20250305?",
      { tool: SANDBOX },
    ],
    ['Policy violated: attempting to use a disallowed feature web_search', { tool: 'web_search' }],
    ['Web fetch has been disabled by your administrator', { tool: 'web_fetch' }],
    ["tools.4.type: Input should be 'custom'", { index: 4 }],
    ['cache_control.ephemeral.ttl: Extra inputs are not permitted', { field: 'ttl' }],
  ])('"%s" is understood', (said, named) => {
    expect(classifyRejection(400, said)).toMatchObject({ type: 'unsupported', ...named });
  });

  test.each([
    'messages.1: `web_fetch` tool use with id `x` was found without a corresponding `web_fetch_tool_result` block',
    'tools.3.web_search_20260318.allowed_domains: Invalid domain',
    '"thinking.type.adaptive" is not supported for this model.',
  ])('"%s" costs no tool', (said) => {
    expect(classifyRejection(400, said)?.type).not.toBe('unsupported');
  });

  test('Check Connection tries the tools of a chat together', async () => {
    const rig = await startChat();
    rig.api.conditions.unknown = ['eager_input_streaming'];
    rig.api.respondWith(() => done);
    const findings = await checkConnection(connectWith(rig, {}), signal, (model) =>
      firstTools(rig.tools, rig.chat.policy, model),
    );
    expect(findings.filter(({ state }) => state !== 'works')).toMatchObject([
      { name: 'All tools together', detail: expect.stringMatching(/eager_input_streaming.*goes on without/) },
    ]);
    const checked = rig.last.tools;
    rejections(rig);
    rig.api.conditions.unknown = [];
    await rig.say('Hi');
    expect(rig.last.tools).toEqual(checked);
  });
});

describe('Zero Data Retention', () => {
  const scope = (kind, zeroDataRetentionModels) => ({ kind, label: kind, values: { zeroDataRetentionModels } });

  test('Opus 5.6 is refused until the agreement is said to cover it', async () => {
    const rig = await startChat({ settings: { zeroDataRetention: true, model: 'claude-opus-5-6' } });
    await rig.say('Hi');
    expect([rig.api.requests, rig.notices()]).toEqual([[], expect.stringContaining('zeroDataRetentionModels')]);
    rig.configure({ zeroDataRetentionModels: 'Claude-Opus-5-6, claude-fable-5-2' });
    rig.api.play(done);
    await rig.resume();
    expect(answers(rig)).toEqual(['Done.']);
  });

  test.each([
    [[], 'global.anthropic.claude-opus-5-6', 'required'],
    [[], 'claude-sonnet-5-6', 'eligible'],
    [[scope('user', ['claude-opus-5-6'])], 'claude-opus-5-6-20261201', 'eligible'],
    [[scope('user', ['claude-fable-5-2'])], 'claude-fable-5-1', 'required'],
    [[scope('workspace', ['claude-opus-5-6'])], 'claude-opus-5-6', 'required'],
    [[scope('admin', ['claude-opus-5-6'])], 'claude-opus-5-6', 'eligible'],
    [[scope('admin', []), scope('user', ['claude-opus-5-6'])], 'claude-opus-5-6', 'required'],
  ])('under %j, %s is %s', (scopes, model, status) => {
    expect(retention(model, resolvePolicy({ scopes, trusted: true }))).toBe(status);
  });
});

describe('models', () => {
  test.each([
    ['claude-opus-5-5', 'high', 32_000, 'code_execution_20260521'],
    ['claude-opus-5-5', 'xhigh', 64_000, 'code_execution_20260521'],
    ['claude-sonnet-5', 'max', 64_000, 'code_execution_20260521'],
    ['claude-haiku-4-5', 'max', 32_000, 'code_execution_20250825'],
  ])('%s at effort %s starts with %i tokens, %s and tool search', async (model, effort, tokens, sandbox) => {
    const rig = await startChat({ settings: { model, effort } });
    rig.api.play(done);
    await rig.say('Hi');
    expect([rig.last.max_tokens, ...serverTypes(rig.last).slice(2)]).toEqual([
      tokens,
      sandbox,
      'tool_search_tool_bm25_20251119',
    ]);
  });

  test('an overloaded Models API leaves the built-in table, or what was last known', async () => {
    const models = [fake.fakeModel('next', { maxInputTokens: 700_000 })];
    const rig = await startChat({ api: { models } });
    const stored = new Map();
    const connection = connectWith(rig, {
      modelStore: { get: (key) => stored.get(key), update: (...pair) => stored.set(...pair) },
    });
    await createApi(connection).model('next');
    rig.api.conditions.modelsDown = true;
    vi.resetModules();
    const { describeModel } = await import('../../../src/api/models');
    expect((await describeModel(connection, 'next')).contextWindow).toBe(700_000);
    expect(rig.api.requests.at(-1).status).toBe(529);
    for (const id of ['claude-sonnet-5-6', 'claude-opus-4-8', 'claude-opus-6'])
      expect((await describeModel(connection, id)).contextWindow).toBe(1_000_000);
  });

  test('a response from a model without a price still trips the spending limit', async () => {
    const rig = await startChat({ settings: { model: 'next' }, api: { models: [fake.fakeModel('next')] } });
    rig.api.respondWith(() => ({ content: [toolUse('look', { name: 'a' })], usage: { output_tokens: 60_000 } }));
    await rig.say('Go');
    expect([rig.api.messages.length, rig.chat.status.resume]).toEqual([2, 'continue']);
    expect(rig.notices()).toMatch(/modelAliases[^]*cost is unknown[^]*Paused after spending an unknown amount/);
  });
});

test('text of whitespace alone is never sent, and thinking stays valid', async () => {
  const blank = (name, content) => ({
    ...rig.tools[0],
    name,
    prepare: async () => ({ effect: { kind: 'read', paths: [] }, summary: name, run: async () => ({ content }) }),
  });
  const rig = await startChat();
  rig.tools.push(blank('one', ' \n'), blank('two', [text('\t'), text('kept')]));
  const calls = ['one', 'two'].map((name) => toolUse(name, { name }));
  rig.api.play({ content: [text('A'), text('\n\n'), thinking('Hm.'), ...calls] }, { content: [text(' ')] }, done);
  await rig.say('One');
  await rig.say('Two');
  const results = blocksOf(rig.last).filter(({ type }) => type === 'tool_result');
  expect(results.map(({ content }) => content)).toEqual(['(Nothing but whitespace.)', [text('kept')]]);
  expect([rig.notices(), answers(rig).at(-1)]).toEqual(['', 'Done.']);
});

test('too much text in documents is met by compaction', async () => {
  const rig = await startChat();
  const call = fake.serverCall('web_fetch', { url: 'https://a.com' });
  rig.api.play({
    content: [call, fake.fetchResult(call, { url: 'https://a.com', text: 'A. '.repeat(900) }), text('Read.')],
  });
  await rig.say('One');
  rig.api.conditions.documentText = 1000;
  rig.api.play({ content: [text('Summary.')] }, done);
  await rig.say('Two');
  expect([rig.items('summary').length, answers(rig).at(-1), rejections(rig).length]).toEqual([1, 'Done.', 2]);
});

test.each([
  [1, 1],
  [3, 0],
])('an upload that is reset %i times leaves %i copies, and a namesake alone', async (lostUploadAnswers, copies) => {
  const rig = await startChat();
  const file = { name: 'a.csv', path: path.join(rig.store.root, '..', 'a.csv') };
  fs.writeFileSync(file.path, 'a,b\n');
  onTestFinished(() => fs.rmSync(file.path, { force: true }));
  const { files } = await rig.services.connect(rig.chat);
  const namesake = await files.upload(file, signal);
  rig.api.conditions.lostUploadAnswers = lostUploadAnswers;
  const { value } = await files.upload(file, signal);
  expect([...rig.api.files.keys()]).toEqual([namesake.value, ...Array(copies).fill(value)]);
});
