import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import * as z from 'zod';
import { modelProfile } from '../../../src/models/profile';
import { retention } from '../../../src/models/retention';
import { explainPolicy } from '../../../src/policy/explain/explain';
import { summarizePolicy } from '../../../src/policy/explain/summary';
import { features, unavailable } from '../../../src/policy/features';
import { refusal } from '../../../src/policy/model-rules';
import { isStricter } from '../../../src/policy/policy';
import { webTools } from '../../../src/policy/server-tools';
import { adminFileSchema } from '../../../src/policy/settings/descriptors';
import { fakeModel, modelInfo } from '../../fake-api/models';
import { noticesOf, policyOf } from './scopes';

const zdr = { zeroDataRetention: true };

describe('scopes', () => {
  it('are plain data with no notice by default', () => {
    expect(JSON.parse(JSON.stringify(policyOf()))).toStrictEqual(policyOf());
    expect(policyOf()).toMatchObject({ notices: [], limits: { continuations: 10, steps: 200, dollarsPerTurn: 5 } });
  });

  it.each(['admin', 'user', 'remote', 'workspace', 'folder'])('%s can tighten against all others', (kind) => {
    const loose = { zeroDataRetention: false, 'web.fetch': true, 'limits.steps': 100 };
    const strict = { ...zdr, 'web.fetch': false, 'limits.steps': 7 };
    const policy = policyOf({ admin: loose, user: loose, folder: loose, [kind]: strict });
    expect(policy).toMatchObject({ ...zdr, web: { fetch: { on: false } }, limits: { steps: 7 } });
    expect(explainPolicy(policy)).toContainEqual(expect.objectContaining({ value: '7', scopes: [kind] }));
    expect(noticesOf(policy)).toContain(`overruled by ${kind}`);
  });

  it.each(['remote', 'workspace', 'folder'])('%s cannot grant', (kind) => {
    const grants = {
      baseUrl: 'https://other.example',
      'permissions.mode': 'auto',
      'permissions.allowCommands': ['rm'],
      'permissions.allowTools': ['*'],
      'web.followWorkspaceLinks': true,
      prices: { m: { input: 0, output: 0 } },
    };
    const policy = policyOf({ [kind]: grants });
    expect({ ...policy, notices: [] }).toEqual(policyOf());
    expect(policy.notices.map((notice) => notice.setting).sort()).toEqual(Object.keys(grants).sort());
  });

  it('let only the user raise a limit', () => {
    const steps = (value) => ({ 'limits.steps': value });
    expect(policyOf({ user: steps(500) }).limits.steps).toBe(500);
    expect(policyOf({ workspace: steps(500) }).limits.steps).toBe(200);
    expect(policyOf({ user: steps(500), admin: steps(300) }).limits.steps).toBe(300);
  });

  it('read values as people type them', () => {
    const typed = { zeroDataRetention: 'True', 'web.maxContentTokens': '5,000', toolSearch: 'Regex' };
    const clean = { ...zdr, 'web.maxContentTokens': 5000, toolSearch: 'regex' };
    expect(policyOf({ user: { ...typed, 'permissions.denyPaths': 'a, *.{b,c}' } })).toEqual(
      policyOf({ user: { ...clean, 'permissions.denyPaths': ['a', '*.{b,c}'] } }),
    );
  });

  it('fail closed on a value that makes no sense', () => {
    const user = { zeroDataRetention: 'maybe', 'web.search': 2, 'permissions.mode': 'plann', baseUrl: 5 };
    const policy = policyOf({ user });
    expect(policy).toMatchObject({ ...zdr, permissions: { mode: 'plan' }, blocked: { kind: 'base-url' } });
    expect(policy.web.search.on).toBe(false);
    expect(policy.notices.map((notice) => notice.setting)).toEqual(Object.keys(user));
  });

  it("follow workspace links for the user's allow list, never a workspace's or against the administrator", () => {
    const list = { 'web.allowedDomains': ['a.com'] };
    const ban = { 'web.followWorkspaceLinks': false };
    const sources = [{}, { user: list }, { workspace: list }, { user: list, admin: ban }].map(
      (values) => webTools(policyOf(values), modelProfile('claude-opus-5-5'))[1].url_sources.client_tool_results.type,
    );
    expect(sources).toEqual(['none', 'all', 'none', 'none']);
  });
});

describe("the administrator's file", () => {
  it('pins the base URL, caps the mode and names unknown keys', () => {
    const admin = {
      $schema: 'x',
      'outrider.baseUrl': 'https://gw.example/a/v1/',
      permissions: { mode: 'edit' },
      zdr: 1,
    };
    const policy = policyOf({ user: { baseUrl: 'https://b.example' }, admin }, { chat: { mode: 'auto' } });
    expect(policy).toMatchObject({ baseUrl: 'https://gw.example/a', permissions: { mode: 'edit', maxMode: 'edit' } });
    expect(policy.notices.map((notice) => notice.setting)).toEqual(['baseUrl']);
    expect(policy.blocked?.reason).toContain('no setting "zdr"');
    expect(policyOf({ admin: { 'permissions.mode': 'auto' } }).permissions.mode).toBe('ask');
  });

  it('stops everything when it is unreadable or of a later version', () => {
    const scopes = [{ kind: 'admin' as const, label: 'Administrator', values: {}, unreadable: 'Comma expected' }];
    expect(refusal(policyOf({}, { scopes }), 'claude-opus-5-5')).toContain('Comma expected');
    expect(policyOf({ admin: { version: 2 } }).blocked?.kind).toBe('admin-file');
  });

  it('has a published schema that matches the settings', () => {
    const published = JSON.parse(readFileSync('media/policy.schema.json', 'utf8'));
    expect(published).toEqual(z.toJSONSchema(adminFileSchema(), { target: 'draft-7' }));
  });
});

it.each([
  ['http://127.0.0.1:9', [], undefined],
  ['http://gw.example', [], 'http-consent'],
  ['http://127.0.0.1.example', [], 'http-consent'],
  ['http://gw.example/a', ['http://gw.example'], undefined],
  ['gw.example', [], 'base-url'],
  ['https://me:secret@gw.example', [], 'base-url'],
])('the base URL %s with consent to %j', (envBaseUrl, httpConsent, kind) => {
  const policy = policyOf({}, { envBaseUrl, httpConsent });
  expect(policy.blocked?.kind).toBe(kind);
  expect(JSON.stringify(policy)).not.toContain('secret');
});

describe('a change', () => {
  it.each([
    zdr,
    { 'web.search': false },
    { 'web.dynamicFiltering': false },
    { 'web.blockedDomains': ['a.com'] },
    { 'web.maxUses': 1 },
    { 'sandbox.callTools': false },
    { 'permissions.mode': 'plan' },
    { 'permissions.denyCommands': ['rm'] },
    { 'permissions.denyPaths': ['secrets'] },
  ])('to %j is stricter, and back is not', (user) => {
    expect(isStricter(policyOf({ user }), policyOf())).toBe(true);
    expect(isStricter(policyOf(), policyOf({ user }))).toBe(false);
  });

  it.each([
    ['web.allowedDomains', ['a.com'], ['x.a.com']],
    ['web.blockedDomains', ['x.a.com'], ['a.com']],
    ['permissions.allowCommands', ['ls', 'pwd'], ['ls']],
    ['permissions.denyPaths', ['!.env'], []],
  ])('of %s is stricter in one direction', (name, wide, narrow) => {
    const [before, after] = [wide, narrow].map((value) => policyOf({ user: { [name]: value } }));
    expect([isStricter(after, before), isStricter(before, after)]).toEqual([true, false]);
  });

  it("that adds an allow list is stricter, and so is removing the user's, which let workspace links be fetched", () => {
    const list = { 'web.allowedDomains': ['a.com'] };
    expect(isStricter(policyOf({ workspace: list }), policyOf())).toBe(true);
    expect(isStricter(policyOf(), policyOf({ workspace: list }))).toBe(false);
    expect(isStricter(policyOf(), policyOf({ user: list }))).toBe(true);
  });

  it('of base URL counts, and of model does not', () => {
    expect(isStricter(policyOf({ user: { baseUrl: 'https://a.example' } }), policyOf())).toBe(true);
    expect(isStricter(policyOf({ user: { model: 'claude-opus-5' } }), policyOf())).toBe(false);
  });
});

describe('models and features', () => {
  it.each([
    [{}, 'claude-opus-5-5', ['direct', 'code_execution_20260120']],
    [{}, 'claude-haiku-4-5-20251001', ['direct']],
    [{}, 'something-new', ['direct']],
    [zdr, 'claude-opus-5-5', ['direct']],
    [{ 'sandbox.enabled': false }, 'claude-opus-5-5', ['direct']],
    [{ 'web.toolVersion': 'basic' }, 'claude-opus-5-5', ['direct']],
  ])('%j on %s has the callers %j', (user, id, callers) => {
    const tools = webTools(policyOf({ user }), modelProfile(id));
    expect(tools.map((tool) => tool.allowed_callers)).toEqual([callers, callers]);
  });

  it('prefers the Models API and falls back where it says nothing', () => {
    const id = 'claude-opus-5-5';
    const info = modelInfo(fakeModel(id, { scripts: false, effort: ['low'], thinking: ['enabled'], maxTokens: 9 }));
    expect(modelProfile(id, info)).toMatchObject({
      scripts: false,
      efforts: ['low'],
      thinking: 'enabled',
      maxOutput: 9,
    });
    expect(modelProfile(id, { ...info, capabilities: null, max_tokens: null })).toEqual(modelProfile(id));
  });

  it('knows which models need retention', () => {
    const ids = ['us.anthropic.claude-fable-5-2-v1:0', 'claude-haiku-4-5-20251001', 'claude-opus-5-6', 'house-model'];
    expect(ids.map((id) => retention(id, policyOf()))).toEqual(['required', 'eligible', 'required', 'unknown']);
    expect(ids.filter((id) => refusal(policyOf({ user: zdr }), id))).toEqual([ids[0], ids[2]]);
    expect(refusal(policyOf(), ids[0])).toBeUndefined();
  });

  it('says what is unavailable and why', () => {
    const off = (policy, why) => features.filter((feature) => unavailable(feature, policy)?.includes(why));
    expect(off(policyOf(), '')).toEqual([]);
    expect(off(policyOf({}, { chat: zdr }), 'Retention (This chat)').join()).toBe(
      'sandbox,scriptTools,fileUpload,batches',
    );
    expect(off(policyOf({}, { trusted: false }), 'Restricted').join()).toBe(
      'mcpServers,instructionFiles,commands,edits',
    );
  });

  it('keeps paths and commands out of the ledger summary', () => {
    const user = { ...zdr, 'permissions.denyPaths': ['merger'], 'permissions.allowCommands': ['merger'] };
    const summary = summarizePolicy(policyOf({ user }));
    expect(summary).toMatchObject({ ...zdr, sandbox: false, search: 'any' });
    expect(JSON.stringify(summary)).not.toContain('merger');
  });
});
