import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import * as fake from '../../fake-api';
import { withoutUrls } from '../../../src/log/redact';
import { resolvePolicy } from '../../../src/policy/policy';
import { adminScope, locateNotice, settingsProblem } from '../../../src/policy/settings/settings-file';
import { builtInTools } from '../../../src/tools';
import { dataSentBy } from './data-sent';
import { blocksOf, outline, startChat } from './harness';

const { codeResult, searchResult, serverCall, text, thinking, toolUse } = fake;
const done = { content: [text('Done.')] };
const hit = { url: 'https://a.com/x', title: 'X' };
const tool = (body, name: string) => body.tools.find((declared) => declared.name === name);

async function records(rig) {
  const all = [];
  for await (const record of rig.ledger.read('0000', '9999')) all.push(record);
  return all;
}

describe('a change of policy', () => {
  test('that tightens stops the turn; the pending call never runs, and thinking and scripts leave the history', async () => {
    const rig = await startChat();
    const script = serverCall('code_execution', { code: 'sift()' });
    const nested = serverCall('web_search', { query: 'q' }, { script });
    const cited = text('Found.', [fake.searchCitation({ ...hit, cited_text: 'x' })]);
    const [fetch, act] = [serverCall('web_fetch', hit), toolUse('act', { name: 'a' })];
    rig.api.play({
      content: [
        thinking('Hm.'),
        script,
        nested,
        searchResult(nested, [hit]),
        codeResult(script, { stdout: '42' }),
        cited,
        fetch,
        act,
      ],
    });
    const turn = rig.say('Go');
    await rig.asked(act);
    rig.configure({ zeroDataRetention: true });
    await turn;
    expect([rig.api.messages.length, rig.ran]).toEqual([1, []]);
    expect(rig.notices()).toContain('stricter');

    rig.api.play(done);
    await rig.say('Next');
    expect(outline(rig.last)).toEqual(['user: text text', 'assistant: text text', 'user: text', 'user: text text']);
    expect(blocksOf(rig.last)[2].text).toMatch(/sift\(\)[^]*42/);
    expect(blocksOf(rig.last)[3]).toEqual(text('Found.'));
    expect([rig.last.container, tool(rig.last, 'web_fetch').allowed_callers]).toEqual([undefined, ['direct']]);
  });

  test('while a turn is paused keeps Continue from running the pending call', async () => {
    const rig = await startChat({ settings: { 'limits.continuations': 0 } });
    rig.api.play({ content: [text('So.'), serverCall('web_fetch', hit)], stop_reason: 'pause_turn' }, done);
    await rig.say('Go');
    rig.configure({ 'web.blockedDomains': ['a.com'] });
    await rig.resume();
    expect(outline(rig.last)).toEqual(['user: text text', 'assistant: text', 'user: text']);
  });

  test('that loosens lets the turn go on with the tools it began with', async () => {
    const rig = await startChat({ settings: { 'web.allowedDomains': ['a.com'] } });
    const act = toolUse('act', { name: 'a' });
    rig.api.play({ content: [act] }, done);
    const turn = rig.say('Go');
    await rig.asked(act);
    rig.configure({ 'web.allowedDomains': ['a.com', 'b.com'] });
    await rig.allow(act);
    await turn;
    expect(tool(rig.last, 'web_search').allowed_domains).toEqual(['a.com']);
  });
});

describe('Zero Data Retention', () => {
  test('a chat that has run under it stays under it, also after a reload', async () => {
    const rig = await startChat({ settings: { zeroDataRetention: true } });
    rig.api.respondWith(() => done);
    await rig.say('One');
    rig.configure({ zeroDataRetention: false });
    await rig.crash();
    await rig.say('Two');
    expect(rig.last.tools).toEqual(rig.api.messages[0].tools);
  });

  test('a model that requires retention is refused before any request, and the refusal is recorded', async () => {
    const rig = await startChat({ settings: { zeroDataRetention: true, model: 'claude-fable-5-2' } });
    await rig.say('Hi');
    expect(rig.api.requests).toEqual([]);
    expect(await records(rig)).toMatchObject([
      { refusal: expect.stringContaining('retain data'), policy: { zeroDataRetention: true } },
    ]);
  });

  test('a model of unknown status is marked once', async () => {
    const rig = await startChat({
      settings: { zeroDataRetention: true, model: 'claude-opus-6' },
      api: { models: [fake.fakeModel('claude-opus-6')] },
    });
    rig.api.respondWith(() => done);
    await rig.say('One');
    await rig.say('Two');
    expect(rig.items('notice').filter(({ level }) => level === 'warning')).toMatchObject([
      { text: expect.stringContaining('does not know whether claude-opus-6') },
    ]);
  });
});

describe('domains that the API rejects', () => {
  test.each([
    [['a.com', 'reddit.com'], ['a.com']],
    [['reddit.com'], undefined],
  ])('a site that bars the crawler is dropped from search: %j', async (allowed, left) => {
    const rig = await startChat({
      settings: { 'web.allowedDomains': allowed },
      api: { barredDomains: ['reddit.com'] },
    });
    rig.api.play(done);
    await rig.say('Go');
    expect(rig.api.rejections.splice(0)).toHaveLength(1);
    expect(rig.last.tools.filter(({ name }) => name === 'web_search').map((search) => search.allowed_domains)).toEqual(
      left ? [left] : [],
    );
    expect(rig.notices()).toContain('reddit.com');
    expect(rig.items('text')).toHaveLength(1);
  });

  test("a conflict with the organization's lists names the entry", async () => {
    const rig = await startChat({
      settings: { 'web.allowedDomains': ['a.com', 'B.com'] },
      api: { organization: { blocked: ['b.com'] } },
    });
    await rig.say('Go');
    expect(rig.api.rejections.splice(0)).toHaveLength(1);
    expect(rig.notices()).toContain('does not permit "B.com" (User settings)');
  });
});

describe('proof of what was sent', () => {
  test('the ledger has no content and no key, is kept with saving off, and explains the chat', async () => {
    const rig = await startChat({ settings: { 'history.save': false, 'web.blockedDomains': ['b.com'] } });
    const search = serverCall('web_search', { query: 'private query' });
    rig.api.play({ content: [search, searchResult(search, [hit]), toolUse('look', { name: 'plan.txt' })] }, done);
    await rig.say('private question');
    const all = await records(rig);
    expect(JSON.stringify(all)).not.toMatch(/private|plan\.txt|dummy-key/);
    expect(all.map(({ endpoint, status }) => `${status} ${endpoint}`)).toEqual([
      '200 /v1/models/claude-opus-5-5',
      '200 /v1/messages',
      '200 /v1/messages',
    ]);
    expect(all[1].bytes).toBe(Number(rig.api.requests[1].headers['content-length']));
    const { messages, parts } = await dataSentBy(rig);
    expect(messages[0].requestId).toMatch(/^req_/);
    expect(messages[0].serverTools.join()).toContain('"blocked_domains":["b.com"]');
    expect(messages[0].serverCalls).toEqual(['web_search private query']);
    expect(parts).toEqual([['Your message|private question'], ['Result|look plan.txt']]);
  });

  test('a key that turns up in a message or a result reaches neither the disk nor the API', async () => {
    const rig = await startChat({ files: { 'notes.txt': 'KEY=dummy-key' }, tools: builtInTools });
    rig.api.play({ content: [toolUse('read_file', { path: 'notes.txt' })] }, done);
    await rig.say('My key is dummy-key');
    rig.chat.setDraft('dummy-key');
    const stored = ['log.jsonl', 'meta.json'].map((name) =>
      fs.readFileSync(path.join(rig.chat.folder.path, name), 'utf8'),
    );
    expect(stored[0]).toContain('KEY=[secret]');
    expect(JSON.stringify(rig.last)).toMatch(/My key is \[secret\].*KEY=\[secret\]/);
    expect(JSON.stringify([stored, rig.last])).not.toContain('dummy-key');
  });

  test('headers from the environment are not sent', async () => {
    vi.stubEnv('ANTHROPIC_CUSTOM_HEADERS', 'Authorization: Bearer other\nX-Extra: 1');
    const rig = await startChat();
    rig.api.play(done);
    await rig.say('Hi');
    vi.unstubAllEnvs();
    expect(rig.api.requests.at(-1).headers.authorization).toBe('Bearer dummy-key');
    expect(rig.api.requests.at(-1).headers).not.toHaveProperty('x-extra');
  });
});

describe('settings files', () => {
  test("the administrator's file may have comments and trailing commas", () => {
    expect({ ...adminScope('f', '// ours\r\n{"zeroDataRetention": true,}').values }).toEqual({
      zeroDataRetention: true,
    });
  });

  test.each([
    ['{\n"a": true "b": 1}', 'comma expected on line 2'],
    ['', 'value expected'],
    ['[]', 'JSON object'],
    ['{"zeroDataRetention": true, "zeroDataRetention": false}', 'twice'],
  ])('%j is unreadable, with the cause', (content, cause) => {
    expect(adminScope('f', content).unreadable).toContain(cause);
  });

  test('a broken workspace file matters only if it has settings of ours', () => {
    expect([settingsProblem('{"a": '), settingsProblem('{"outrider.zeroDataRetention": tru}')]).toEqual([
      undefined,
      'invalid symbol on line 1.',
    ]);
  });

  test('a notice points at its entry, also in a workspace file', () => {
    const content = '{"settings": {"outrider.web.blockedDomains": ["xa.com", "a.com"]}}';
    expect(locateNotice(content, { setting: 'web.blockedDomains', entry: 'a.com' })).toMatchObject({
      offset: content.indexOf('"a.com"'),
      length: 7,
    });
  });
});

describe('settings that would otherwise fail open', () => {
  const policyOf = (admin, user = {}) =>
    resolvePolicy({
      scopes: [
        { kind: 'admin', label: 'Admin', values: admin },
        { kind: 'user', label: 'User', values: user },
      ],
      trusted: true,
    });

  test.each([{ zeroDataRetension: true }, { 'web.maxUses': -1 }])(
    "%j in the administrator's file blocks sending",
    (admin) => {
      expect(policyOf(admin).blocked.reason).toContain(Object.keys(admin)[0]);
    },
  );

  test("an allow list does not overrule the user's no to workspace links", () => {
    expect(
      policyOf({ 'web.allowedDomains': ['a.com'] }, { 'web.followWorkspaceLinks': false }).web.followWorkspaceLinks,
    ).toBe(false);
  });

  test('a denied pipeline denies its first command, with a notice', () => {
    const { permissions, notices } = policyOf({}, { 'permissions.denyCommands': ['curl | sh'] });
    expect([permissions.denyCommands, notices.length]).toEqual([['curl'], 1]);
  });

  test('a URL is removed whatever stands before it', () => {
    expect(withoutUrls('_https://e.org/a_ %20http://e.org 1https://e.org _www.e.org')).not.toContain('e.org');
  });
});
