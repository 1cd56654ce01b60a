import { afterAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import {
  codeResult,
  searchCitation,
  searchResult,
  serverCall,
  startFakeApi,
  text,
  toolSearchResult,
  toolUse,
} from '../fake-api';
import { answer, assistant, customTool, post, question, user } from './fake-api-probe';

const api = await startFakeApi({ barredDomains: ['reddit.com'], organization: { zdr: true, blocked: ['evil.com'] } });
afterAll(() => api.close());
beforeEach(() => {
  api.reset();
  api.respondWith(() => ({ content: [text('ok')] }));
});

const search = { type: 'web_search_20260318', name: 'web_search' };
const direct = { ...search, allowed_callers: ['direct'] };
const webFetch = { type: 'web_fetch_20260318', name: 'web_fetch', allowed_callers: ['direct'] };
const code = { type: 'code_execution_20260521', name: 'code_execution' };
const finder = { type: 'tool_search_tool_bm25_20251119', name: 'tool_search_tool_bm25' };
const read = customTool('read');
const scriptable = customTool('read', { allowed_callers: ['direct', 'code_execution_20260120'] });
const deferred = customTool('read', { defer_loading: true });
const cached = (ttl = '5m') => ({ cache_control: { type: 'ephemeral', ttl } });
const marked = (count: number) => Array.from({ length: count }, () => ({ ...text('a'), ...cached() }));

const call = toolUse('read', {}, { id: 'toolu_1' });
const searching = serverCall('web_search', { query: 'q' }, { id: 'srvtoolu_1' });
const page = { url: 'https://example.com', title: 'Example' };
const found = searchResult(searching, [page]);
const script = serverCall('code_execution', { code: 'read()' }, { id: 'srvtoolu_2' });
const scriptCall = toolUse('read', {}, { id: 'toolu_2', script });
const nested = serverCall('web_search', { query: 'q' }, { script });
const finding = serverCall('tool_search_tool_bm25', { query: 'read' });
const citation = searchCitation({ ...page, cited_text: 'a' });
const image = { type: 'image', source: { type: 'base64', media_type: 'image/png', data: 'AA==' } };
const system = { role: 'system', content: 'Be brief.' };
const summary = { type: 'compaction', content: 'So far', signature: 'signed' };

const mixed = { tools: [direct, read], messages: [question, assistant(searching, call), user(answer(call))] };
const scripted = {
  tools: [code, scriptable],
  container: 'c',
  messages: [question, assistant(script, scriptCall), user(answer(scriptCall))],
};
const filtered = {
  tools: [search, read],
  container: 'c',
  messages: [
    question,
    assistant(script, nested, searchResult(nested, []), codeResult(script), call),
    user(answer(call)),
  ],
};
const after = (...blocks: Parameters<typeof assistant>) => ({ messages: [question, assistant(...blocks), question] });
const answered = (...blocks: Parameters<typeof user>) => ({ messages: [question, assistant(call), user(...blocks)] });
const allow = (...allowed_domains: string[]) => ({ tools: [{ ...direct, allowed_domains }] });
const sources = (name: string) => ({
  url_sources: { client_tool_results: { type: 'only', tools: [{ type: 'tool_reference', name }] } },
});
const haiku = { model: 'claude-haiku-4-5' };
const budget = (budget_tokens: number) => ({ thinking: { type: 'enabled', budget_tokens } });

/** Each row: the rule, an accepted request, the change that breaks it, and the message. */
const rules: [string, object, object, string][] = [
  [
    'a missing result',
    answered(answer(call)),
    answered(text('hm')),
    'messages.1: `tool_use` ids were found without `tool_result` blocks immediately after: toolu_1.',
  ],
  [
    'a result after text',
    answered(answer(call), text('hm')),
    answered(text('hm'), answer(call)),
    'immediately after: toolu_1.',
  ],
  [
    'a final client call',
    answered(answer(call)),
    { messages: [question, assistant(call)] },
    'immediately after: toolu_1.',
  ],
  ['a repeated result', answered(answer(call)), answered(answer(call), answer(call)), 'must have a single result'],
  [
    'a repeated call',
    answered(answer(call)),
    { messages: [question, assistant(call, call), user(answer(call))] },
    'ids must be unique',
  ],
  [
    'a result without its call',
    answered(answer(call)),
    { messages: [user(answer(call))] },
    'unexpected `tool_use_id` found in `tool_result` blocks: toolu_1.',
  ],
  [
    'a turn closed over a pending call',
    after(searching, found),
    after(searching),
    '`web_search` tool use with id `srvtoolu_1` was found without a corresponding `web_search_tool_result` block',
  ],
  [
    'text in a mixed turn',
    mixed,
    { messages: [question, assistant(searching, call), user(answer(call)), question] },
    'without a corresponding `web_search_tool_result` block',
  ],
  ['an undeclared pending tool', mixed, { tools: [read] }, 'but no `web_search` tool was provided'],
  [
    'a server result without its call',
    after(searching, found),
    after(found),
    'unexpected `tool_use_id` found in `web_search_tool_result` blocks: srvtoolu_1.',
  ],
  [
    'text while a script waits',
    scripted,
    { messages: [question, assistant(script, scriptCall), user(answer(scriptCall), text('hm'))] },
    'When responding to programmatic tool calling, only tool_result blocks are allowed.',
  ],
  [
    'an image for a script',
    scripted,
    { messages: [question, assistant(script, scriptCall), user(answer(scriptCall, [image]))] },
    'can only hold text',
  ],
  [
    'a call whose script is missing',
    scripted,
    { messages: [question, assistant(scriptCall), user(answer(scriptCall))] },
    'source tool `srvtoolu_2` not found for tool use block `toolu_2`',
  ],
  ['a script without its container', scripted, { container: undefined }, 'container_id is required'],
  [
    'dynamic filtering and a client call without the container',
    filtered,
    { container: undefined },
    'container_id is required',
  ],
  [
    'a container without a tool that uses one',
    { container: 'c', tools: [search] },
    { tools: [direct] },
    'Container identifier can only be provided',
  ],
  ['a container object', scripted, { container: { id: 'c' } }, 'container: Input should be a valid string'],
  ['empty text', after(text('a')), after(text('')), 'text content blocks must be non-empty'],
  ['text of whitespace', after(text(' a')), after(text(' \n')), 'must contain non-whitespace text'],
  [
    'empty text in a result',
    answered(answer(call, '')),
    answered(answer(call, [text('')])),
    'text content blocks must be non-empty',
  ],
  [
    'an empty message',
    { ...haiku, messages: [question, assistant()] },
    after(),
    'all messages must have non-empty content',
  ],
  [
    'prefill',
    { ...haiku, messages: [question, assistant(text('So'))] },
    { model: 'claude-opus-5-5' },
    'does not support assistant message prefill',
  ],
  [
    'prefill after finished research',
    { tools: [direct], messages: [question, assistant(searching)] },
    { messages: [question, assistant(searching, found, text('So'))] },
    'prefill',
  ],
  [
    'old code execution beside dynamic filtering',
    { tools: [search, code] },
    { tools: [search, { ...code, type: 'code_execution_20250825' }] },
    'Auto-injecting tools would conflict',
  ],
  ['deferring everything', { tools: [finder, deferred] }, { tools: [deferred] }, 'All tools cannot be deferred.'],
  [
    'a dangling reference',
    { tools: [finder, deferred], ...after(finding, toolSearchResult(finding, ['read'])) },
    { tools: [finder] },
    "Tool reference 'read' not found in available tools",
  ],
  ['an empty domain list', allow('example.com'), allow(), 'allowed_domains: Empty list of domains is ambiguous.'],
  [
    'a site that bars the crawler',
    { tools: [{ ...webFetch, allowed_domains: ['reddit.com'] }] },
    allow('reddit.com'),
    "not accessible to our user agent: ['reddit.com']",
  ],
  ['a domain that the organization blocks', allow('notevil.com'), allow('docs.evil.com'), "['docs.evil.com']"],
  [
    'both lists on a tool',
    allow('a.com'),
    { tools: [{ ...direct, allowed_domains: ['a.com'], blocked_domains: ['b.com'] }] },
    'Cannot use both',
  ],
  ['a repeated domain', allow('a.com', 'b.com'), allow('a.com', 'A.com'), 'unique'],
  [
    '65 domains',
    allow(...Array.from({ length: 64 }, (_, n) => `a${n}.com`)),
    allow(...Array.from({ length: 65 }, (_, n) => `a${n}.com`)),
    'at most 64',
  ],
  ['a model that needs retention', {}, { model: 'claude-fable-5-2' }, 'must have data retention enabled'],
  ['temperature', {}, { temperature: 1 }, 'temperature'],
  ['top_p', {}, { top_p: 1 }, 'top_p'],
  ['top_k', {}, { top_k: 1 }, 'top_k'],
  [
    'a document from the assistant',
    { messages: [user({ type: 'document' })] },
    after({ type: 'document' }),
    '`document` blocks',
  ],
  [
    'citations on user text',
    { messages: [user(text('a', []))] },
    { messages: [user(text('a', [citation]))] },
    'Citations',
  ],
  ['a tool name with a dot', { tools: [customTool('a-b_1')] }, { tools: [customTool('a.b')] }, 'should match pattern'],
  ['a tool declared twice', { tools: [read] }, { tools: [read, read] }, 'Tool names must be unique'],
  [
    'an unknown tool version',
    { tools: [search] },
    { tools: [{ ...search, type: 'web_search_20260101' }] },
    'expected tags',
  ],
  ['a lone surrogate', { system: '😀 \\ud83d' }, { system: '😀'.slice(0, 1) }, 'surrogate'],
  ['five breakpoints', { system: marked(3), ...cached() }, { system: marked(4) }, 'Found 5'],
  ['a long breakpoint after a short one', { system: marked(1), ...cached() }, cached('1h'), "ttl='1h'"],
  ['two lifetimes on the last block', { messages: [user(...marked(4))], ...cached() }, cached('1h'), 'conflicts'],
  [
    'a cached deferred tool',
    { tools: [finder, deferred] },
    { tools: [finder, { ...deferred, ...cached() }] },
    'defer_loading=true and cache_control',
  ],
  [
    'an undeclared URL source',
    { tools: [read, { ...webFetch, ...sources('read') }] },
    { tools: [{ ...webFetch, ...sources('read') }] },
    "not declared: ['read']",
  ],
  ['a script caller without code execution', { tools: [code, scriptable] }, { tools: [scriptable] }, 'no such tool'],
  [
    'a strict tool for scripts',
    { tools: [code, scriptable] },
    { tools: [code, { ...scriptable, strict: true }] },
    'strict',
  ],
  [
    'an edited encrypted index',
    after(text('a', [citation])),
    after(text('a', [{ ...citation, encrypted_index: `${String(citation.encrypted_index)}x` }])),
    'Invalid `encrypted_index`',
  ],
  [
    'dropped encrypted content',
    after(searching, found),
    after(searching, { ...found, content: [{ type: 'web_search_result', ...page }] }),
    'encrypted_content: Field required',
  ],
  ['a thinking type that the model lacks', { thinking: { type: 'adaptive' } }, haiku, 'thinking.type.adaptive'],
  ['a thinking budget of max_tokens', { ...haiku, ...budget(4095) }, budget(4096), 'budget_tokens'],
  ['effort on a model without it', { output_config: { effort: 'high' } }, haiku, 'effort'],
  ['too many output tokens', { max_tokens: 128_000 }, haiku, '128000 > 64000'],
  [
    'dynamic filtering on a model without scripts',
    { ...haiku, tools: [direct] },
    { tools: [search] },
    'programmatic tool calling',
  ],
  ['script callers on a model without scripts', { tools: [code, scriptable] }, haiku, 'programmatic tool calling'],
  [
    'a forced tool',
    { model: 'claude-opus-5', tools: [read], tool_choice: { type: 'any' } },
    { model: 'claude-opus-5-5' },
    'tool_choice',
  ],
  [
    'a system message on a model without them',
    { messages: [question, system] },
    { model: 'claude-sonnet-5' },
    "role 'system'",
  ],
  [
    'a system message before a user message',
    { messages: [question, system] },
    { messages: [question, system, question] },
    "role 'system'",
  ],
  [
    'a beta field without its header',
    { compaction: { type: 'summarize' } },
    { thinking: { type: 'adaptive', display: 'updates' } },
    'anthropic-beta',
  ],
  ['compaction with a call open', mixed, { compaction: { type: 'summarize' } }, 'open tool calls'],
  ['a summary that is not first', { messages: [assistant(summary), question] }, after(summary), 'must come first'],
];

test.each(rules)('rejects %s', async (_rule, valid, change, message) => {
  const headers = { 'anthropic-beta': 'compact-2026-09-04' };
  expect((await post(api, valid, headers)).error).toBeUndefined();
  const { status, error } = await post(api, { ...valid, ...change }, headers);
  expect({ status, ...error }).toMatchObject({
    status: 400,
    type: 'invalid_request_error',
    message: expect.stringContaining(message),
  });
  expect(api.rejections).toEqual([error?.message]);
});

describe('domain grammar', () => {
  test.each([
    'example.com',
    'Docs.Example.co.uk',
    'example.com/*/articles',
    'xn--bcher-kva.de',
    'a_b.io/x',
    '1password.com',
  ])('accepts %s', async (entry) => {
    expect((await post(api, allow(entry))).status).toBe(200);
  });

  test.each([
    'https://example.com',
    '*.example.com',
    'ex*.com',
    '',
    'example.com:8080',
    'me@example.com',
    'exa mple.com',
    '192.0.2.1',
    'intranet',
    'co.uk',
    'a.localhost',
    'a.internal',
    '-a.com',
    'a-.com',
    'a..com',
    'bücher.de',
    'a.com/x?y',
    `a.com/${'x'.repeat(250)}`,
  ])('rejects %j', async (entry) => {
    expect((await post(api, allow(entry))).error?.message).toContain(`Invalid domain '${entry}'`);
  });

  test("keeps an allow list inside the organization's", async () => {
    const narrow = await startFakeApi({ organization: { allowed: ['example.com'] } });
    onTestFinished(() => narrow.close());
    narrow.play({ content: [] });
    expect((await post(narrow, allow('docs.example.com'))).status).toBe(200);
    expect((await post(narrow, allow('example.com', 'example.org'))).error?.message).toContain("['example.org']");
  });
});

test.each([
  ['domainGrammar', allow('example.com:8080')],
  [
    'oneKindOfDomainList',
    {
      tools: [
        { ...direct, allowed_domains: ['a.com'] },
        { ...webFetch, blocked_domains: ['b.com'] },
      ],
    },
  ],
  ['noSystemMessageWhilePending', { ...mixed, messages: [...mixed.messages, system] }],
])('enforces %s unless it is switched off', async (name, request) => {
  const lenient = await startFakeApi({ unverified: { [name]: false } });
  onTestFinished(() => lenient.close());
  lenient.play({ content: [] });
  expect((await post(api, request)).status).toBe(400);
  expect((await post(lenient, request)).status).toBe(200);
});

test('rejects a replacement for encrypted data that it served', async () => {
  const replaced = after(searching, {
    ...found,
    content: [{ type: 'web_search_result', ...page, encrypted_content: 'other' }],
  });
  api.play({ content: [searching, found] });
  expect((await post(api, replaced)).status).toBe(200);
  expect((await post(api, replaced)).error?.message).toContain('Invalid `encrypted_content`');
});

test('resumes a turn that it paused on text', async () => {
  api.play({ content: [text('Looking')], stop_reason: 'pause_turn' });
  const { content } = await post(api);
  expect((await post(api, { messages: [question, assistant(...content)] })).status).toBe(200);
});

test('answers an unknown model with 404', async () => {
  expect(await post(api, { model: 'claude-nope' })).toMatchObject({
    status: 404,
    error: { message: 'model: claude-nope' },
  });
});

test('answers a request over 32 MB with 413', async () => {
  expect((await post(api, { system: 'x'.repeat(31_900_000) })).status).toBe(200);
  expect(await post(api, { system: 'x'.repeat(32_000_000) })).toMatchObject({
    status: 413,
    error: { type: 'request_too_large' },
  });
});

test('answers an expired container with a bare 500', async () => {
  expect((await post(api, scripted)).status).toBe(200);
  api.expireContainer('c');
  expect(await post(api, scripted)).toMatchObject({ status: 500, error: { type: 'api_error' } });
});
