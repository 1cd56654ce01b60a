import { describe, expect, it } from 'vitest';
import { decide, isDeniedPath } from '../../../src/policy/permissions/decide';
import { policyOf } from './scopes';

const root = '/private/app';
const file = (shown, named = shown) => ({ shown, named: `${root}/${named}`, real: `${root}/${shown}`, inside: true });
const outside = (real) => ({ shown: real, named: `${root}/link`, real, inside: false });
const cwd = { shown: '.', named: root, real: root, inside: true };
const wordsOf = (line) => line.match(/'[^']*'|\S+/g).map((word) => word.replaceAll("'", ''));
const command = (line, opaque?) => ({
  kind: 'command' as const,
  command: line,
  parsed: { commands: line.split(' && ').map(wordsOf), opaque },
  cwd,
});
const permissions = (own, rest?) => policyOf({ user: { permissions: own } }, rest);
const byMode = (effect, own = {}, rest?) =>
  ['plan', 'ask', 'edit', 'auto'].map((mode) => decide(effect, permissions({ ...own, mode }, rest)).verdict).join(' ');

it.each([
  ['read', file('a.ts'), 'allow allow allow allow'],
  ['read', outside('/etc/hosts'), 'ask ask ask ask'],
  ['read', file('.env'), 'deny deny deny deny'],
  ['edit', file('a.ts'), 'deny ask allow allow'],
  ['edit', file('.github/a.yml'), 'deny ask allow allow'],
  ['edit', file('.env'), 'deny deny deny deny'],
  ['edit', outside('/etc/hosts'), 'deny ask ask ask'],
  ...['.VSCode/tasks.json', 'lib/.git/config', 'a.code-workspace', '.mcp.json'].map((name) => [
    'edit',
    file(name, 'innocent'),
    'deny ask ask ask',
  ]),
])('%s of %j by mode is %s', (kind, path, verdicts) => {
  expect(byMode({ kind, paths: [file('b.ts'), path] })).toBe(verdicts);
});

it('Restricted Mode only reads', () => {
  const effects = [{ kind: 'read', paths: [file('a')] }, { kind: 'edit', paths: [file('a')] }, command('ls')];
  const policy = permissions({ mode: 'auto' }, { trusted: false });
  expect(effects.map((effect) => decide(effect, policy).verdict)).toEqual(['allow', 'deny', 'deny']);
});

describe('denied paths', () => {
  const policy = permissions({ denyPaths: ['private/', './config/*.json', 'app/(admin)', 'keys\\prod', '/etc/ssl'] });

  it.each([
    ...['.env', 'a/.ENV.local', 'a\nb/.env', 'certs/a.pem', 'id_rsa', 'private', 'x/Private/.a/b'].map((name) =>
      file(name),
    ),
    ...['config/db.json', 'app/(admin)/page.tsx', 'keys/prod/a'].map((name) => file(name)),
    ...[file('.env', 'notes.txt'), file('notes.txt', '.env'), file('.env', '.env.example')],
    ...[outside('/home/me/.ssh/config'), outside('/etc/ssl/a')],
    { shown: '.env', named: 'C:\\app\\.env', real: 'C:\\app\\.env', inside: true },
  ])('include $shown named $named', (path) => expect(isDeniedPath(path, policy)).toBe(true));

  it.each([
    ...['.env.example', 'a/.env.sample', 'src/env.ts', 'id_rsa.pub', 'privateer/a'].map((name) => file(name)),
    ...[file('a.ts', 'link.ts'), cwd, { ...file('src/a.ts'), shown: 'Front end/src/a.ts' }],
  ])('leave out $shown', (path) => expect(isDeniedPath(path, policy)).toBe(false));

  it('are lifted by the user alone, and only the built-in ones', () => {
    const denied = (values) => isDeniedPath(file('.env'), policyOf(values));
    const lift = { 'permissions.denyPaths': ['!.env'] };
    expect(denied({ user: lift })).toBe(false);
    expect(denied({ workspace: lift })).toBe(true);
    expect(denied({ user: lift, admin: { 'permissions.denyPaths': ['.env'] } })).toBe(true);
  });
});

describe('commands', () => {
  it.each([
    [command('git show HEAD && ls'), 'deny allow allow allow'],
    [command('git show', 'a redirect to a file'), 'deny ask ask allow'],
    [command('git show && rm x'), 'deny ask ask allow'],
    [command('git showx'), 'deny ask ask allow'],
    [command('./git show'), 'deny ask ask allow'],
    [{ ...command('ls'), cwd: outside('/tmp') }, 'deny ask ask ask'],
  ])('allow rules match whole words: %#', (effect, verdicts) => {
    expect(byMode(effect, { allowCommands: ['git show', 'ls *', '*'] })).toBe(verdicts);
  });

  const rules = { denyCommands: ['rm -rf', 'git push', 'curl'], allowCommands: ['git', 'env'] };

  it.each([
    ...['ls && /bin/rm -f -r x', 'git -C app push', 'env A=1 git push', 'sudo -u me xargs -n1 curl', 'CURL.exe a'],
    ...["sh -c 'ls;git push'", 'find . -exec rm -rf {} +'],
  ])('deny rules stop %s in every mode', (line) => expect(byMode(command(line), rules)).toBe('deny deny deny deny'));

  it.each(['git commit -m push', 'echo curl', 'rm x'])('deny rules leave %s alone', (line) => {
    expect(byMode(command(line), rules)).toMatch(/allow$/);
  });

  it('ask in auto mode when deny rules cannot see what runs', () => {
    expect(byMode(command('ls', 'a substitution'), rules)).toBe('deny ask ask ask');
    expect(byMode(command('cat a && bash'), rules)).toBe('deny ask ask ask');
  });

  it('are all denied while the deny list cannot be understood', () => {
    expect(byMode(command('ls'), { denyCommands: { rm: true } })).toBe('deny deny deny deny');
  });
});
