import fs from 'node:fs';
import { expect, test } from 'vitest';
import { confinementOf, decideHost } from '../../../src/policy/commands/confinement';
import { parseAddress } from '../../../src/policy/commands/hosts';
import { explainPolicy } from '../../../src/policy/explain/explain';
import { decide, offersConfinement } from '../../../src/policy/permissions/decide';
import { isStricter } from '../../../src/policy/policy';
import { launchWith, macWords } from '../../../src/shell/confine/profile';
import { checkSupport } from '../../../src/shell/confine/programs';
import { noticesOf, policyOf } from '../policy/scopes';
import { diskWorkspace } from '../workspace/disk-workspace';

const cwd = { shown: '.', named: '/w', real: '/w', inside: true };
const command = (more = {}) => ({ kind: 'command', command: 'make', parsed: { commands: [['make']] }, cwd, ...more });

/** The verdict, with how the command then runs. */
function outcome(effect, policy) {
  const { verdict } = decide(effect, policy);
  return verdict === 'deny' ? verdict : `${verdict}:${confinementOf(effect, policy)}`;
}

const always = { workspace: { 'commands.alwaysConfine': true } };
const cannot = { cannotConfine: 'No bubblewrap.' };

test.each([
  [{}, {}, 'deny ask:none ask:none allow:confined allow:none'],
  [{ unconfined: true }, {}, 'deny ask:none ask:none ask:none allow:none'],
  [cannot, {}, 'deny ask:none ask:none ask:none allow:none'],
  [{}, always, 'deny ask:confined ask:confined allow:confined allow:confined'],
  [{ unconfined: true }, always, 'deny deny deny deny deny'],
  [cannot, always, 'deny deny deny deny deny'],
])('a command with %j under %j, by mode', (more, scopes, expected) => {
  const outcomes = ['plan', 'ask', 'edit', 'confined', 'auto'].map((mode) =>
    outcome(command(more), policyOf({ ...scopes, user: { 'permissions.mode': mode } })),
  );
  expect(outcomes.join(' ')).toBe(expected);
});

test('in the mode confined, a deny rule holds and an allow rule lets nothing out', () => {
  const under = (permissions) => policyOf({ user: { permissions: { mode: 'confined', ...permissions } } });
  expect(outcome(command(), under({ denyCommands: ['make'] }))).toBe('deny');
  expect(outcome(command(), under({ allowCommands: ['make'] }))).toBe('allow:confined');
  expect(outcome(command({ unconfined: true }), under({ allowCommands: ['make'] }))).toBe('ask:none');
});

test.each([
  ['confined', 'auto', {}, 'allow:read-only'],
  ['auto', 'confined', {}, 'allow:read-only'],
  ['auto', 'edit', {}, 'deny'],
  ['edit', 'auto', {}, 'deny'],
  ['auto', 'auto', cannot, 'deny'],
])('Plan mode, for a user in %s capped at %s, with %j', (own, cap, more, expected) => {
  const scopes = { user: { 'permissions.mode': own }, admin: { 'permissions.mode': cap } };
  expect(outcome(command(more), policyOf(scopes, { chat: { mode: 'plan' } }))).toBe(expected);
});

test.each([
  [{}, {}, true],
  [{}, { user: { 'permissions.mode': 'edit' }, admin: { 'permissions.mode': 'confined' } }, true],
  [{}, { admin: { 'permissions.mode': 'edit' } }, false],
  [{ unconfined: true }, {}, false],
  [cannot, {}, false],
  [{ cwd: { ...cwd, inside: false } }, {}, false],
  [{ parsed: { commands: [], opaque: 'a variable' } }, { user: { 'permissions.denyCommands': ['rm'] } }, false],
])('Work confined is offered only where it spares the question: %j under %j', (more, scopes, expected) => {
  expect(offersConfinement(command(more), policyOf(scopes))).toBe(expected);
});

const hosts = (list) => ({ 'commands.allowedHosts': list });
const verdict = (target, policy) => decideHost(parseAddress(target), policy).verdict;

test.each([
  ...['a.test', ' A.Test. ', 'https://a.test/path?q', '*.a.test', '.a.test'].map((typed) => [typed, 'a.test']),
  ['https://a.test:443/', 'a.test:443'],
  ['bücher.test', 'xn--bcher-kva.test'],
  ['::1', '[::1]'],
  ['[::1]:80', '[::1]:80'],
  ['0x7f.1:5432', '127.0.0.1:5432'],
])('the allowed host %j is read as %s', (typed, clean) => {
  expect(policyOf({ user: hosts([typed]) }).commands.allowedHosts).toEqual([clean]);
});

test.each([
  ...['*', 'a b.test', 'me@a.test', 'a.test:99999', 'a.test:x', 'a*.test'].map((typed) => ['allowedHosts', typed]),
  ...['cache', '~/a/*/b', '$OTHER/a'].map((typed) => ['writablePaths', typed]),
])('%s leaves out %j, and says so', (name, typed) => {
  const policy = policyOf({ user: { [`commands.${name}`]: [typed] } });
  expect(policy.commands[name]).toEqual([]);
  expect(noticesOf(policy)).toContain(`"${typed}" is left out`);
});

test.each([
  ['x.a.test:443', 'allow'],
  ['xa.test:443', 'ask'],
  ['b.test:8443', 'allow'],
  ['b.test:443', 'ask'],
  ['x.nexus:443', 'ask'],
  ['kept.test:443', 'allow'],
  ['folder.test:443', 'ask'],
  ['x.no.a.test:443', 'deny'],
  ['part.a.test:443', 'deny'],
  ['127.0.0.1:80', 'deny'],
])('a connection to %s: %s', (target, expected) => {
  const workspace = { ...hosts(['folder.test']), 'web.blockedDomains': ['no.a.test', 'part.a.test/x', 'localhost'] };
  const user = hosts('a.test, b.test:8443, nexus');
  expect(verdict(target, policyOf({ user, workspace }, { chat: { allowedHosts: ['kept.test'] } }))).toBe(expected);
});

test("an administrator's list replaces the user's, and ends the asking", () => {
  const [user, chat] = [hosts(['own.test']), { allowedHosts: ['kept.test'] }];
  const policy = policyOf({ user, admin: hosts(['firm.test']) }, { chat });
  expect(['firm', 'own', 'kept'].map((name) => verdict(`${name}.test:443`, policy))).toEqual(['allow', 'deny', 'deny']);
  expect(verdict('own.test:443', policyOf({ user, admin: hosts([]) }))).toBe('deny');
  expect(isStricter(policy, policyOf({ user }))).toBe(true);
  expect(explainPolicy(policy)).toContainEqual({
    title: 'Hosts that confined commands may reach',
    value: 'firm.test. Any other is refused',
    scopes: ['admin'],
  });
});

test.skipIf(process.platform === 'win32')(
  'each reason why a machine cannot confine comes with its remedy',
  async () => {
    const { folder, at } = diskWorkspace();
    const install = (name: string, script = '') => fs.writeFileSync(at(name), `#!/bin/sh\n${script}`, { mode: 0o755 });
    const problem = async (platform) => (await checkSupport(platform, folder)).problem;
    expect(await problem('win32')).toContain('wsl --install');
    expect(await problem('darwin')).toBeUndefined();
    for (const name of ['dnf', 'nsenter']) install(name);
    expect(await problem('linux')).toContain('"sudo dnf install bubblewrap socat"');
    install('socat');
    install('bwrap', 'echo "bwrap: setting up uid map: Permission denied" >&2; exit 1');
    expect(await problem('linux')).toMatch(/user namespaces \(setting up uid map: Permission denied\).*sudo sysctl/);
  },
);

test.skipIf(process.platform === 'win32')("macOS's profile holds the same rules", () => {
  const profile = { writable: ['/w'], readOnly: [], hidden: ['/w/.env'], visible: [], standIns: [], online: true };
  const { args } = launchWith(macWords(profile, ['/w'], '/t', 4567), { program: 'zsh', args: ['-c', 'ls'], env: {} });
  expect(args.slice(-3)).toEqual(['zsh', '-c', 'ls']);
  expect(args[1]).toMatch(/sandbox-exec.*localhost:4567.*deny file-read\*[^)]*\/w\/\.env.*\^\/w\/.*code-workspace/s);
});
