import { describe, expect, it } from 'vitest';
import { checkParams, checkWire } from '../../src/api/gate/gate';
import { policyOf } from './policy/scopes';

const zdr = { zeroDataRetention: true };
const noSandbox = { 'sandbox.enabled': false };
const allow = { 'web.allowedDomains': ['a.com'] };
const block = { 'web.blockedDomains': ['a.com/x'] };

const direct = { allowed_callers: ['direct'], max_uses: 10 };
const search = (fields = {}) => ({
  tools: [{ type: 'web_search_20260318', name: 'web_search', ...direct, ...fields }],
});
const fetching = (fields = {}) =>
  search({
    type: 'web_fetch_20260318',
    name: 'web_fetch',
    max_content_tokens: 50_000,
    url_sources: { client_tool_results: { type: 'none' } },
    ...fields,
  });
const custom = (fields = {}) => ({ tools: [{ name: 'read_file', input_schema: { type: 'object' }, ...fields }] });
const said = (role, ...content) => ({ messages: [{ role, content }] });
const check = (user, fields) =>
  checkParams({ model: 'claude-opus-5-5', max_tokens: 9, messages: [], ...fields }, policyOf({ user }));

describe('params', () => {
  const script = { type: 'code_execution_20260120', tool_id: 's' };
  const fileImage = { type: 'image', source: { type: 'file', file_id: 'f' } };

  it.each([
    [allow, search(), /lacks the list/],
    [allow, search({ allowed_domains: [] }), /lacks the list/],
    [allow, search({ allowed_domains: ['a.com', 'nota.com'] }), /"nota.com"/],
    [{ 'web.allowedDomains': ['a.com/x'] }, search({ allowed_domains: ['a.com'] }), /"a.com"/],
    [block, search({ blocked_domains: ['w.a.com'] }), /does not block/],
    [block, fetching({ blocked_domains: ['a.com/x'] }), /does not block "a.com"/],
    [{ 'web.search': false }, search(), /is off/],
    [{ 'web.fetch': false }, fetching(), /is off/],
    [{ 'web.maxUses': 2 }, search(), /2 uses/],
    [{ 'web.maxContentTokens': 5 }, fetching(), /5 tokens/],
    [{ 'web.toolVersion': 'basic' }, search(), /basic/],
    [{ 'web.dynamicFiltering': false }, search({ allowed_callers: ['direct', script.type] }), /only direct/],
    [{ toolSearch: 'off' }, custom({ type: 'tool_search_tool_bm25_20251119' }), /tool search is off/],
    [{ 'sandbox.callTools': false }, custom({ allowed_callers: [script.type] }), /scripts/],
    [noSandbox, custom({ type: 'code_execution_20260521' }), /sandbox is off/],
    [noSandbox, { container: 'c' }, /container/],
    [noSandbox, said('assistant', { type: 'bash_code_execution_tool_result' }), /sandbox/],
    [{ baseUrl: 'http://gw.example' }, {}, /not encrypted/],
    [zdr, { model: 'claude-fable-5-2' }, /retain/],
    [zdr, search({ allowed_callers: undefined }), /only direct/],
    [zdr, custom({ type: 'code_execution_20260521' }), /Retention/],
    [zdr, custom({ type: 'novel_20270101' }), /Retention/],
    [zdr, custom({ strict: true }), /strict/],
    [zdr, { container: 'c' }, /"container"/],
    [zdr, { thread: { type: 'create' } }, /"thread"/],
    [zdr, { output_config: { format: {} } }, /output_config.format/],
    [zdr, { betas: ['message-threads-2026-08-12'] }, /message-threads/],
    [zdr, said('user', { type: 'container_upload', file_id: 'f' }), /container_upload/],
    [zdr, said('user', { type: 'tool_result', content: [fileImage] }), /file reference/],
    [zdr, said('user', { type: 'document', source: { type: 'content', content: [fileImage] } }), /file reference/],
    [zdr, said('user', { type: 'novel' }), /novel/],
    [zdr, said('assistant', { type: 'server_tool_use', name: 'code_execution' }), /sandbox/],
    [zdr, said('assistant', { type: 'tool_use', name: 'read_file', caller: script }), /sandbox/],
    [zdr, said('assistant', { type: 'mcp_tool_use' }), /mcp_tool_use/],
  ])('%j refuses what the default policy passes: %#', (user, fields, violation) => {
    // Passing first also shows that a message's cached pass does not carry over to a stricter policy.
    expect(check({}, fields)).toBeUndefined();
    expect(check(user, fields)).toMatch(violation);
  });

  it.each([
    [search({ max_uses: undefined }), /10 uses/],
    [search({ allowed_domains: ['a.com'], blocked_domains: ['b.com'] }), /both/],
    [search({ response_inclusion: 'excluded' }), /hide/],
    [fetching({ url_sources: undefined }), /command output/],
    [{ mcp_servers: [{ type: 'url' }] }, /MCP connector/],
    [{ tools: [{ type: 'mcp_toolset' }] }, /MCP connector/],
    [said('user', { type: 'image', source: { type: 'url', url: 'https://a.com' } }), /past the domain filter/],
    [said('system', { type: 'tool_addition' }), /added past/],
  ])('the default policy refuses %j', (fields, violation) => expect(check({}, fields)).toMatch(violation));

  it('passes an ordinary request without retention, echoes of unknown blocks included', () => {
    const page = { type: 'web_fetch_result', content: { type: 'document', source: { type: 'text', data: 'x' } } };
    const fields = {
      ...fetching({ allowed_domains: ['docs.a.com'] }),
      ...said(
        'assistant',
        { type: 'novel' },
        { type: 'web_fetch_tool_result', content: page, caller: { type: 'direct' } },
      ),
      ...{ system: 's', thinking: { type: 'adaptive' }, output_config: { effort: 'low' }, container: undefined },
    };
    expect(check({ ...zdr, ...allow }, fields)).toBeUndefined();
  });
});

describe('the wire', () => {
  const baseUrl = 'https://gw.example/claude';
  const send = (user, line, headers = {}) => {
    const [method, path] = line.split(' ');
    const url = path.startsWith('/') ? baseUrl + path : path;
    return checkWire({ method, url, headers }, policyOf({ user: { baseUrl, ...user } }));
  };

  it.each([
    ...['POST /v1/messages?beta=true', 'GET /v1/models/claude-opus-5-5'],
    ...['DELETE /v1/files/f_1', 'POST /v1/messages/batches/b_1/cancel'],
  ])('%s passes without retention', (line) => expect(send(zdr, line)).toBeUndefined());

  it.each([
    'POST /v1/files',
    'GET /v1/files/f/content',
    'POST /v1/messages/batches',
    'GET /v1/messages/batches/b/results',
  ])('%s needs retention', (line) => {
    expect(send({}, line)).toBeUndefined();
    expect(send(zdr, line)).toMatch(/Retention/);
  });

  it.each([
    [{}, 'POST https://other.example/claude/v1/messages', {}, /outside/],
    [{}, 'POST http://gw.example/claude/v1/messages', {}, /outside/],
    [{}, 'POST https://gw.example/claudex/v1/messages', {}, /outside/],
    [{}, 'POST /../v1/messages', {}, /outside/],
    [{}, 'POST /v1/skills', {}, /not an endpoint/],
    [{}, 'POST /v1/messages', { TraceParent: '00' }, /trace/],
    [zdr, 'POST /v1/messages', new Headers({ 'anthropic-beta': 'compact-2026-01-12, novel' }), /"novel"/],
    [noSandbox, 'POST /v1/files', {}, /sandbox/],
    [{ baseUrl: 'nonsense' }, 'GET https://api.anthropic.com/v1/models', {}, /Nothing is sent/],
  ])('%j refuses %s', (user, line, headers, violation) => expect(send(user, line, headers)).toMatch(violation));
});
