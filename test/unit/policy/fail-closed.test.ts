import { describe, expect, test } from 'vitest';
import { modelProfile } from '../../../src/models/profile';
import { policyReport } from '../../../src/policy/explain/report';
import { keepProtections, protectionsIn } from '../../../src/policy/lost-protections';
import { resolvePolicy } from '../../../src/policy/policy';
import { protects, settingNames } from '../../../src/policy/settings/descriptors';
import { meantSetting } from '../../../src/policy/settings/near-miss';
import { ownSettings, settingsIn, settingsProblem } from '../../../src/policy/settings/settings-file';
import { panelSettings } from '../../../src/chat/view/panel-settings';
import { text } from '../../fake-api';
import { startChat } from '../chat/harness';
import { noticesOf, policyOf } from './scopes';

const zdr = { zeroDataRetention: true };
const done = { content: [text('Done.')] };
const reportOf = (policy) => policyReport(policy, modelProfile(policy.model), []);
const user = (rest) => ({ kind: 'user' as const, label: 'User', values: {}, ...rest });

describe('a settings file', () => {
  test.each([
    ['{"a": 1 "outrider.zeroDataRetention": true}', 'comma expected on line 1'],
    ['{"outrider": {"zeroDataRetention": true}', 'close brace expected'],
    ['{\n“outrider.zeroDataRetention”: true}', 'line 2'],
    ['[{"outrider.zeroDataRetention": true}]', 'JSON object'],
    [Buffer.from('{"outrider.zeroDataRetention": true}', 'utf16le').toString(), 'UTF-8'],
  ])('%j is broken', (content, cause) => expect(settingsProblem(content)).toContain(cause));

  test.each(['// "outrider.model": "x"', '{\u00a0"outrider.model": "x",}'])(
    '%j is sound, as for the editor',
    (content) => expect(settingsProblem(content)).toBeUndefined(),
  );

  test.each(['', '{"a": 1, "outr'])('%j is no proof that a setting was removed', (cut) =>
    expect(settingsIn(cut)).toBeUndefined(),
  );

  test('has keys of ours, keys that were meant to be, and those of others', () => {
    const strays = ['outrider.web.allowDomains', 'Outrider.model', 'outridr.web.fetch', 'zeroDataRetention'];
    const others = ['outline.icons', 'web.browser', 'editor.fontSize'];
    const all = {
      ...Object.fromEntries([...strays, ...others].map((key) => [key, 1])),
      outrider: { headers: { a: 'b' } },
    };
    expect(ownSettings(settingsIn(JSON.stringify({ settings: all }), true))).toEqual({
      values: { headers: { a: 'b' } },
      strayKeys: strays,
    });
  });
});

test.each([
  [{ zeroDataRetention: null }, 'It has no value'],
  [{ 'permissions.mode': '' }, 'It has no value'],
  [{ 'permissions.denyPaths': ['my\u00a0notes'] }, 'a no-break space'],
])('%j does not protect what it seems to, and says so', (values, cause) => {
  expect(noticesOf(policyOf({ user: values }))).toContain(cause);
});

test('a misspelt setting that holds an object is one stray key', () => {
  expect(ownSettings({ outrider: { header: { a: '1', b: '2' } } }).strayKeys).toEqual(['outrider.header']);
});

describe('a protection that vanishes', () => {
  const after = (before, now, files = [undefined, undefined], rest = {}) => {
    const { protections } = keepProtections(user({ values: before }), files[0], {});
    const { scope } = keepProtections(user({ values: now, ...rest }), files[1], protections);
    return resolvePolicy({ scopes: [scope], trusted: true });
  };

  test.each([
    [zdr, {}],
    [{ baseUrl: 'https://gateway.example' }, {}],
    [{ 'permissions.mode': 'plan' }, {}],
    [{ 'web.allowedDomains': ['a.com'] }, { 'web.allowedDomains': [] }],
    [{ 'web.blockedDomains': ['a.com', 'b.com'] }, { 'web.blockedDomains': ['a.com'] }],
  ])('%j holds requests where the file cannot be read', (before, now) => {
    expect(after(before, now).blocked?.unseen).toEqual([expect.stringContaining(Object.keys(before)[0])]);
  });

  test.each([
    [zdr, { zeroDataRetention: false }],
    [{ 'permissions.mode': 'auto', model: 'm' }, {}],
    [{ 'web.allowedDomains': ['a.com'] }, { 'web.allowedDomains': ['a.com', 'b.com'] }],
  ])('is not %j becoming %j', (before, now) => expect(after(before, now).blocked).toBeUndefined());

  test('goes quietly only if the file shows that it was removed', () => {
    expect(after(zdr, {}, [zdr, {}])).toMatchObject({ zeroDataRetention: false, notices: [] });
    // The file is deleted, is another profile's, or is not yet loaded by the editor.
    for (const files of [
      [zdr, undefined],
      [{}, {}],
      [zdr, zdr],
    ])
      expect(after(zdr, {}, files).blocked?.unseen).toHaveLength(1);
  });

  test('is also one that a mended file states and the editor has not loaded', () => {
    const { scope } = keepProtections(user({}), zdr, protectionsIn(zdr));
    expect(scope).toMatchObject({ values: zdr, doubts: [{ problem: expect.stringContaining('Reload the window') }] });
    expect(keepProtections(user({ values: zdr }), zdr, protectionsIn(zdr)).scope.doubts).toEqual([]);
  });

  test('stays in force while the file is broken, with one message', () => {
    const policy = after({ 'history.save': false }, {}, [{ 'history.save': false }, undefined], {
      unreadable: 'comma',
    });
    expect(policy).toMatchObject({
      history: { save: false },
      notices: [],
      blocked: { reason: expect.stringContaining('comma') },
    });
  });
});

describe('a misspelt name', () => {
  test.each([
    ['zeroDataRetension', 'zeroDataRetention'],
    ['zero_data_retention', 'zeroDataRetention'],
    ['ZDR', 'zeroDataRetention'],
    ['privacy.zeroDataRetention', 'zeroDataRetention'],
    ['allowedDomains', 'web.allowedDomains'],
    ['web.deniedDomains', 'web.blockedDomains'],
    ['permission.denyPath', 'permissions.denyPaths'],
    ['mode', 'permissions.mode'],
    ['modell', 'model'],
    ['sandbox', 'sandbox.enabled'],
    ['favouriteColour', undefined],
  ])('%s means %s', (typed, meant) => expect(meantSetting(typed)).toBe(meant));

  test('holds requests only if it is near a protective one', () => {
    const policyWith = (key) => resolvePolicy({ scopes: [user({ strayKeys: [key] })], trusted: true });
    for (const key of ['outridr.zeroDataRetention', 'outriderzeroDataRetention', 'zeroDataRetention'])
      expect(policyWith(key).blocked?.reason).toContain(
        `${key} (User): There is no such setting, so it is ignored. Did you mean outrider.zeroDataRetention?`,
      );
    expect(policyWith('outrider.efort').blocked).toBeUndefined();
    expect(noticesOf(policyWith('outrider.efort'))).toContain('Did you mean outrider.effort?');
  });

  test('is shown once in a chat, and then the user can send', async () => {
    const rig = await startChat();
    let seen = [];
    const values = { baseUrl: rig.api.url, zeroDataRetension: true };
    rig.services.policy = (chat) => resolvePolicy({ scopes: [user({ values })], trusted: true, seen, chat });
    rig.services.sendAnyway = () => {
      seen = rig.chat.policy.blocked.unseen;
      rig.chat.refreshPolicy();
    };
    rig.chat.refreshPolicy();
    await rig.say('Hi');
    expect(rig.api.requests).toEqual([]);
    rig.api.play(done);
    await rig.resume();
    expect(rig.api.messages).toHaveLength(1);
    expect(rig.notices().match(/Did you mean outrider.zeroDataRetention/g)).toHaveLength(1);
  });
});

describe("the administrator's file", () => {
  test.each([null, '', ' ', ['']])('sends nothing if any protection is %j', (empty) => {
    for (const name of settingNames.filter(protects))
      expect(policyOf({ admin: { [name]: empty } }).blocked?.reason).toContain(`"${name}" has no value`);
  });

  test('sends nothing if a group is empty, and goes on if a preference or a comment is', () => {
    expect(policyOf({ admin: { web: null } }).blocked?.reason).toContain('"web"');
    expect(
      policyOf({ admin: { model: '', effort: null, _comment: '', 'web.allowedDomains': [] } }).blocked,
    ).toBeUndefined();
  });

  test.each([
    [{ zeroDataRetension: true }, 'Did you mean "zeroDataRetention"?'],
    [{ zeroDataRetension: null }, 'Did you mean "zeroDataRetention"?'],
    [{ 'web.maxUses': 'many' }, 'web.maxUses must be'],
  ])('%j gets one message', (admin, message) => {
    const policy = policyOf({ admin });
    expect(policy.notices).toEqual([]);
    expect(reportOf(policy).split(message)).toHaveLength(2);
  });
});

test('an allow list that turns on workspace links says so, in the panel, the chat and Show Policy', async () => {
  const list = { 'web.allowedDomains': ['a.com'] };
  const rig = await startChat({ settings: list });
  rig.api.play(done);
  await rig.say('Hi');
  const why = 'outrider.web.allowedDomains (User settings) turns on outrider.web.followWorkspaceLinks';
  for (const shown of [rig.notices(), reportOf(rig.chat.policy), panelSettings(rig.chat.policy, true).linksReason])
    expect(shown).toContain(why);
  for (const own of [true, false])
    expect(policyOf({ user: { ...list, 'web.followWorkspaceLinks': own } }).web.linksReason).toBeUndefined();
});

describe("a repository's mode", () => {
  const mode = (value) => ({ 'permissions.mode': value });

  test.each(['remote', 'workspace', 'folder'])(
    'in %s settings counts if it is stricter, until the user chooses',
    (kind) => {
      const scopes = { user: mode('auto'), [kind]: mode('plan') };
      expect(policyOf(scopes).permissions).toMatchObject({ mode: 'plan', askedBy: kind });
      expect(policyOf(scopes, { chat: { mode: 'edit' } }).permissions.mode).toBe('edit');
      const looser = policyOf({ [kind]: mode('auto') }, { chat: { mode: 'plan' } });
      expect(looser.commands.inPlanMode).toBe(false);
      expect(noticesOf(looser)).toContain('only ask for a stricter mode');
    },
  );
});

describe('remote settings that raise a limit', () => {
  const dollars = (value) => ({ 'limits.dollarsPerTurn': value });

  test('count, with a notice unless the user has set one too', () => {
    expect(policyOf({ remote: dollars(500) }).limits.dollarsPerTurn).toBe(500);
    expect(noticesOf(policyOf({ remote: dollars(500) }))).toContain('raises the limit from 5 to 500');
    for (const scopes of [{ remote: dollars(2) }, { remote: dollars(9), user: dollars(9) }])
      expect(policyOf(scopes).notices).toEqual([]);
  });

  test('are told before the request, however many other notices there are', async () => {
    const rig = await startChat();
    const noise = user({ values: { baseUrl: rig.api.url, q: 1, qq: 1, qqq: 1, qqqq: 1, qqqqq: 1 } });
    const remote = { kind: 'remote' as const, label: 'Remote', values: dollars(500) };
    rig.services.policy = (chat) => resolvePolicy({ scopes: [noise, remote], trusted: true, chat });
    rig.chat.refreshPolicy();
    let told = '';
    rig.api.respondWith(() => {
      told = rig.notices();
      return done;
    });
    await rig.say('Hi');
    expect(told).toContain('from 5 to 500');
  });
});
