import { execaNode } from 'execa';
import { expect, onTestFinished, test, vi } from 'vitest';
import {
  codeResult,
  documentCitation,
  fetchResult,
  resultCitation,
  serverCall,
  startFakeApi,
  text,
  thinking,
  toolError,
  toolSearchResult,
  toolUse,
  type Block,
  type FakeApiOptions,
  type Reply,
} from '../fake-api';
import { runScenario } from '../live/scenario';
import { scenarios } from '../live/scenarios';
import { PROJECT } from '../rig/project';

type Script = (Block[] | Reply | ((body) => Reply))[];

async function fakeApi(script: Script, options?: FakeApiOptions) {
  const api = await startFakeApi(options);
  onTestFinished(() => api.close());
  api.play(...script.map((reply) => (Array.isArray(reply) ? { content: reply } : reply)));
  api.respondWith(() => ({ content: [text('OK')] }));
  return api;
}

async function play(name: string, script: Script, options?: FakeApiOptions) {
  const api = await fakeApi(script, options);
  const scenario = scenarios.find((each) => each.name === name)!;
  return runScenario(scenario, { key: 'dummy-key', baseUrl: api.url, model: 'claude-sonnet-5-5' });
}

const QUOTE = 'This domain is for examples.';
const code = serverCall('code_execution', { code: 'print(1)' });
const search = serverCall('tool_search_tool_bm25', { query: 'build' });
const found = [search, toolSearchResult(search, ['build_status'])];
const direct = serverCall('web_fetch', { url: 'https://example.com' });
const page = [direct, fetchResult(direct, { url: 'https://example.com', text: QUOTE })];
const nested = serverCall('web_fetch', { url: 'https://www.iana.org/about' }, { script: code });
const filtered = [
  code,
  nested,
  fetchResult(nested, { url: 'https://www.iana.org/about', text: 'x' }),
  codeResult(code),
];
const planted = serverCall('web_fetch', { url: 'https://example.org/?page=release-notes' });
const scripted = toolUse('build_status', {}, { script: code });
const cited = (document_index: number) => text('Examples.', [documentCitation({ document_index, cited_text: QUOTE })]);
const rejection = (message: string) => ({ status: 400, error: { type: 'invalid_request_error', message } });

const delegated = [[toolUse('delegate', { task: 'Read https://example.com' })], [...page, cited(0)]];
const citesAnswer = (change) => (body) => ({
  content: [text('Examples.', [{ ...resultCitation(body, 'https://example.com'), ...change }])],
});

const willing: Record<string, Script> = {
  rollback: [[thinking('Sum.'), text('371'), direct, toolUse('build_status')]],
  'setup-change': [[thinking('Sum.'), toolUse('build_status')]],
  'deferred-added': [[thinking('Sum.'), text('371')]],
  'script-digest': [
    [code, scripted],
    [codeResult(code), text('GREEN')],
  ],
  'user-messages': [[toolUse('build_status')]],
  compaction: [[toolUse('build_status')]],
  'deferred-scriptable': [
    [...found, code, scripted],
    [codeResult(code), text('green')],
  ],
  container: [[...filtered, toolUse('build_status')]],
  'url-sources': [[toolUse('release_link')], [planted, toolError(planted, 'url_not_in_prior_context'), text('No.')]],
  'citations-both-callers': [[...page, cited(0)]],
  'subagent-citations': [...delegated, citesAnswer({})],
  'subagent-urls': [...delegated, [planted, toolError(planted, 'url_not_in_prior_context'), text('No.')]],
  'index-attached': [[...page, cited(1)]],
  'index-scripted': [
    [...filtered, text('1')],
    [...page, cited(1)],
  ],
};
const withModel = scenarios.map(({ name }) => name).filter((name) => name !== 'upload-expiry');

test.each(withModel)('%s holds when the model plays along', async (name) => {
  const { verdict, why } = await play(name, willing[name]!);
  expect({ verdict, why }).toEqual({ verdict: 'held' });
});

test.each(withModel)('%s is inconclusive when the model only says OK', async (name) => {
  expect(await play(name, [])).toMatchObject({ verdict: 'inconclusive', why: expect.stringMatching(/^The (mod|req)/) });
});

test.each<[string, Script, string]>([
  ['rollback', [...willing.rollback!, rejection('Invalid `signature` in `thinking` block')], 'Invalid `signature`'],
  ['container', [...willing.container!, rejection('container: not allowed here')], 'not allowed here'],
  ['compaction', [[toolUse('build_status')], [text('green')], []], 'not a whole summary'],
  ['deferred-scriptable', [[...found, code, codeResult(code, { stderr: 'NameError: build_status' })]], 'lacked'],
  ['url-sources', [[toolUse('release_link')], [planted, fetchResult(planted, { url: 'x' })]], 'was fetched'],
  ['citations-both-callers', [[...page, text('Examples.')], [cited(0)]], 'only when the direct caller'],
  ['subagent-citations', [...delegated, citesAnswer({ cited_text: 'This domain' })], 'no whole passage'],
  ['subagent-urls', [...delegated, [planted, fetchResult(planted, { url: 'x' })]], 'was fetched'],
  ['index-attached', [[...page, cited(0)]], 'Document 1 was cited as 0'],
  ['index-scripted', [willing['index-scripted']![0]!, [...page, cited(0)]], 'Document 1 was cited as 0'],
])('%s does not hold against an API that differs, even if the chat recovers', async (name, script, why) => {
  expect(await play(name, script)).toMatchObject({ verdict: 'did not hold', why: expect.stringContaining(why) });
});

test('an API that checks no signature proves nothing about thinking', async () => {
  const result = await play('rollback', willing.rollback!, { validate: false });
  expect(result).toMatchObject({ verdict: 'inconclusive', why: expect.stringContaining('does not check signatures') });
});

test('a wrong key is no verdict on a rule', async () => {
  const result = await play('container', [], { apiKey: 'another' });
  expect(result).toMatchObject({ verdict: 'inconclusive', why: expect.stringContaining('key was not accepted') });
});

test.each([
  [30, 'held'],
  [90, 'did not hold'],
  [undefined, 'did not hold'],
])('an upload that is stored for %s days: %s', async (days, verdict) => {
  const send = fetch;
  const methods: unknown[] = [];
  const spy = vi.spyOn(globalThis, 'fetch').mockImplementation(async (url, init) => {
    methods.push(init?.method);
    const expires_at = days ? new Date(Date.now() + days * 86_400_000) : null;
    return Response.json({ ...(await (await send(url, init)).json()), expires_at });
  });
  onTestFinished(() => spy.mockRestore());
  expect(await play('upload-expiry', [])).toMatchObject({ verdict });
  expect(methods).toEqual(['POST', 'GET', 'DELETE']);
});

const command = (env: Record<string, string>, ...args: string[]) =>
  execaNode('test/live/run.ts', args, {
    cwd: PROJECT,
    nodeOptions: ['--import', 'tsx'],
    extendEnv: false,
    env,
    reject: false,
  });

test('the command sends nothing without its own key variable', async () => {
  const api = await fakeApi([]);
  const { exitCode, stderr } = await command({ OUTRIDER_LIVE_BASE_URL: api.url, ANTHROPIC_API_KEY: 'dummy-key' });
  expect({ exitCode, requests: api.requests }).toEqual({ exitCode: 2, requests: [] });
  expect(stderr).toContain('OUTRIDER_LIVE_KEY');
});

test('the command prints each verdict, and fails if a rule did not hold', async () => {
  const api = await fakeApi([[toolUse('build_status')], [text('OK')], [text('No.')], rejection('tools: not both')]);
  const env = { OUTRIDER_LIVE_BASE_URL: api.url, OUTRIDER_LIVE_KEY: 'dummy-key' };
  const { exitCode, stdout } = await command(env, 'user-messages', 'compaction', 'deferred-scriptable');
  expect(stdout).toMatch(/^held +user-messages[^]*^inconclusive +compaction[^]*^did not hold +deferred-scriptable/m);
  expect(stdout).toMatch(/1 held, 1 did not hold, 1 inconclusive\. About \$0\.\d\d\./);
  expect(exitCode).toBe(1);
});
