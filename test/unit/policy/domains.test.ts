import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { checkParams } from '../../../src/api/gate/gate';
import { classifyRejection } from '../../../src/api/faults/rejection';
import { modelProfile } from '../../../src/models/profile';
import { explainConflict } from '../../../src/policy/domains/conflicts';
import { domainLabel } from '../../../src/policy/explain/explain';
import { webTools } from '../../../src/policy/server-tools';
import { startFakeApi, text } from '../../fake-api';
import { noticesOf, policyOf } from './scopes';

const lists = (allowed, blocked?) => ({ 'web.allowedDomains': allowed, 'web.blockedDomains': blocked });
const toolsOf = (policy) => webTools(policy, modelProfile(policy.model));
const requestOf = (policy) => ({
  model: policy.model,
  max_tokens: 100,
  tools: toolsOf(policy),
  messages: [{ role: 'user' as const, content: 'Hello' }],
});

/** What each tool is declared with: `+` for an allow list, `-` for a block list. */
function sent(policy) {
  return ['web_search', 'web_fetch'].map((name) => {
    const tool = toolsOf(policy).find((candidate) => candidate.name === name);
    if (!tool) return 'off';
    return (
      (tool.allowed_domains ? `+${tool.allowed_domains}` : '') +
      (tool.blocked_domains ? `-${tool.blocked_domains}` : '')
    );
  });
}

async function fakeApi(options = {}) {
  const api = await startFakeApi(options);
  onTestFinished(() => api.close());
  api.respondWith(() => ({ content: [text('Hi')] }));
  return async (policy) => {
    const response = await fetch(`${api.url}/v1/messages`, {
      method: 'POST',
      headers: { authorization: 'Bearer dummy', 'anthropic-version': '2026-10-21', 'content-type': 'application/json' },
      body: JSON.stringify(requestOf(policy)),
    });
    return (await response.json()).error?.message;
  };
}

const many = (count) => Array.from({ length: count }, (_, index) => `site${index}.com`);

describe('domain lists as people type them', () => {
  it.each([
    [[], [], '', '', /^$/],
    [
      ['https://Docs.Python.org/?q=1', ' example.com ', 'example.com', ''],
      [],
      '+docs.python.org,example.com',
      '=',
      /^$/,
    ],
    [['*.example.com'], [], '+example.com', '=', /includes the bare domain/],
    [[], ['*.example.com'], '-example.com', '=', /includes the bare domain/],
    ['a.com, b.com', [], '+a.com,b.com', '=', /^$/],
    [['a.com;b.com c.com.'], [], '+a.com,b.com,c.com', '=', /^$/],
    [['bücher.de'], [], '+xn--bcher-kva.de', '=', /^$/],
    [['\u0430mazon.com'], [], '+xn--mazon-3ve.com', '=', /lookalike/],
    [['example.com/blog'], [], '+example.com/blog', 'off', /searched but not fetched/],
    [[], ['example.com/private'], '-example.com/private', '-example.com', /all of example.com/],
    [['a.com', 'b.com'], ['b.com'], '+a.com', '=', /"b.com" is left out/],
    [['a.com', 'b.com'], ['ads.b.com'], '+a.com', '=', /"ads.b.com".*blocking a part/],
    [['a.com', 'b.com'], ['b.com/ads'], '+a.com', '=', /"b.com\/ads".*blocking a part/],
    [['b.com/blog'], ['b.com/ads'], '+b.com/blog', 'off', /not fetched/],
    [['localhost', '8.8.8.8', 'co.uk', 'a.com:8080', 'exa mple.com', 'a.com@b.com'], [], 'off', '=', /no valid entry/],
    [[''], [], 'off', '=', /no valid entry/],
    [{ 'a.com': true }, [], 'off', '=', /must be a list/],
    [[], [5], 'off', '=', /must be a list/],
    [[], ['ex*.com'], 'off', '=', /"ex\*.com" cannot be blocked/],
    [[], ['localhost', 'a.com:8080'], '-a.com', '=', /binds only confined.*private addresses[^]*every port/],
    [[], 'a.com/?q=1,b.com', '-a.com', '=', /space after the comma/],
    [['notexample.com'], ['example.com'], '+notexample.com', '=', /^$/],
    [['example.com/*'], [], '+example.com', '=', /^$/],
    [['example.com/*/articles'], [], '+example.com/*/articles', 'off', /not fetched/],
    [many(65), [], `+${many(64)}`, '=', /"site64.com"/],
    [[], many(65), 'off', '=', /takes 64/],
  ])('case %#', (allowed, blocked, search, fetch, notice) => {
    const policy = policyOf({ user: lists(allowed, blocked) });
    expect(sent(policy)).toEqual([search, fetch === '=' ? search : fetch]);
    expect(noticesOf(policy)).toMatch(notice);
  });

  it('intersects allow lists and points at the entry that is lost', () => {
    const policy = policyOf({ user: lists(['example.com']), workspace: lists(['docs.example.com', 'Other.com']) });
    expect(sent(policy)).toEqual(['+docs.example.com', '+docs.example.com']);
    expect(domainLabel(policy).label).toBe('1 domain');
    expect(policy.notices).toContainEqual(
      expect.objectContaining({ entry: 'Other.com', scope: expect.objectContaining({ file: '/workspace.json' }) }),
    );
  });

  it('turns the web off when allow lists share nothing', () => {
    const policy = policyOf({ user: lists(['example.com']), folder: lists(['notexample.com']) });
    expect(sent(policy)).toEqual(['off', 'off']);
    expect(domainLabel(policy)).toMatchObject({
      label: 'Web off',
      tooltip: expect.stringContaining('nothing in common'),
    });
  });

  it('drops a site that bars the crawler from search alone', async () => {
    const send = await fakeApi({ barredDomains: ['reddit.com'] });
    const user = lists(['reddit.com', 'a.com']);
    const chat = { barredDomains: classifyRejection(400, await send(policyOf({ user }))).domains };
    const policy = policyOf({ user }, { chat });
    expect(sent(policy)).toEqual(['+a.com', '+reddit.com,a.com']);
    expect(noticesOf(policy)).toMatch(/"reddit.com".*crawler/);
    expect(await send(policy)).toBeUndefined();
    expect(sent(policyOf({ user: lists(['reddit.com']) }, { chat }))).toEqual(['off', '+reddit.com']);
  });

  it('traces a conflict with the organization to its entry and scope', async () => {
    const send = await fakeApi({ organization: { blocked: ['b.com'] } });
    const policy = policyOf({ workspace: lists(['a.com', 'https://B.com/']) });
    const message = await send(policy);
    const rejection = classifyRejection(400, message);
    expect(explainConflict(rejection.domains, policy)).toContain('permit "https://B.com/" (workspace) in');
    expect(rejection.type).toBe('organization-domains');
    expect(classifyRejection(400, 'Overloaded')).toBeUndefined();
  });
});

describe('for any settings', () => {
  const hosts = ['a.com', 'x.a.com', 'y.x.a.com', 'z.a.com', 'nota.com', 'b.org'];
  const paths = ['', '', '', '/p', '/pq', '/p/q', '/*/q', '/r'];
  const urls = hosts.flatMap((host) => ['/', '/p', '/pq', '/p/q', '/r/q', '/s'].map((path) => [host, path]));
  const spellings = [(s) => s, (s) => `https://${s}/?q=1`, (s) => ` *.${s} `, (s) => `${s}/*`];
  const entry = fc
    .tuple(fc.constantFrom(...hosts), fc.constantFrom(...paths), fc.constantFrom(...spellings))
    .map(([host, path, spell]) => ({ meant: host + path, typed: spell(host + path) }));
  const scope = fc.record({ allowed: fc.array(entry, { maxLength: 4 }), blocked: fc.array(entry, { maxLength: 1 }) });

  /** `ending` is what may follow a path prefix; the API does not document it, so both readings must hold. */
  function matches(listed, [host, path], ending) {
    const pattern = listed.replaceAll('.', '\\.').replaceAll('*', '.*');
    return new RegExp(`^([^/]+\\.)?${pattern}${listed.includes('/') ? ending : '/'}`).test(host + path);
  }
  function permits(tool, url, ending) {
    const hit = (listed) => !(tool.name === 'web_fetch' && listed.includes('/')) && matches(listed, url, ending);
    return (tool.allowed_domains?.some(hit) ?? true) && !tool.blocked_domains?.some(hit);
  }

  it('the request permits only what every scope does, and the gate and the API accept it', async () => {
    const send = await fakeApi();
    let permitted = 0;
    const property = fc.asyncProperty(
      fc.array(scope, { minLength: 1, maxLength: 3 }),
      fc.boolean(),
      async (all, zdr) => {
        const typed = (entries) => entries.map((each) => each.typed);
        const scopes = all.map(({ allowed, blocked }, index) => ({
          kind: (['admin', 'user', 'folder'] as const)[index],
          label: `scope ${index}`,
          values: { ...lists(typed(allowed), typed(blocked)), zeroDataRetention: zdr },
        }));
        const policy = policyOf({}, { scopes });
        for (const tool of toolsOf(policy)) {
          for (const ending of ['', '(/|$)']) {
            for (const url of urls.filter((each) => permits(tool, each, ending))) {
              const hit = ({ meant }) => matches(meant, url, ending);
              const objects = ({ allowed, blocked }) => (allowed.length > 0 && !allowed.some(hit)) || blocked.some(hit);
              expect(all.filter(objects), `${tool.name} ${url}`).toEqual([]);
              permitted++;
            }
          }
        }
        expect(checkParams(requestOf(policy), policy)).toBeUndefined();
        expect(await send(policy)).toBeUndefined();
      },
    );
    await fc.assert(property, { seed: 20, numRuns: 400 });
    expect(permitted).toBeGreaterThan(2000);
  });
});
