import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { PROJECT } from '../../rig/project';
import { onLinux, startConfined } from './rig';

const bin = (name: string) => path.join(PROJECT, 'node_modules/.bin', name);

describe.runIf(onLinux)('a confined command runs, without asking', () => {
  test.each([
    ['a test runner', { 'a.test.js': "require('node:test')('adds', () => {});" }, 'node --test', /pass 1/],
    [
      'tsc',
      { 'a.ts': 'const a: number = 1;', 'tsconfig.json': '{"compilerOptions":{"lib":["es5"],"types":[]}}' },
      `${bin('tsc')} --noCheck && cat a.js`,
      /a = 1;/,
    ],
    ['tsx, which needs a socket file', { 'a.ts': 'console.log(6 * 7 as number);' }, `${bin('tsx')} a.ts`, /^42/],
    [
      'a Python script',
      { 'a.py': 'import tempfile\nwith tempfile.TemporaryFile() as f: print(f.write(b"abc"))' },
      'python3 a.py',
      /^3/,
    ],
    ['quotes and variables as typed', {}, `X='a "b" $c!'; echo "$X" > /dev/stderr; echo "$TERM"`, /^a "b" \$c!\ndumb/],
  ])('%s', async (_, files, command, output) => {
    const rig = await startConfined(files);
    const result = await rig.run(command);
    expect(result).toMatch(output);
    expect(result).toMatch(/\[Exit code 0\]$/);
    expect(rig.items('call')).toMatchObject([{ meta: 'confined · exit 0', detail: { confined: true } }]);
  });

  test('git add and commit, beside secrets that are tracked and that are not', async () => {
    const files = { 'a.txt': 'a', 'keys/test key.pem': 'SECRET 1', 'private/b.txt': 'SECRET 2' };
    const rig = await startConfined(files, { 'permissions.denyPaths': ['private'] }, { '.config/git/ignore': '*.log' });
    rig.git('init');
    rig.git('add', '-A');
    rig.git('commit', '-m', 'First');
    for (const name of ['.env', 'sub/[a]/.env.local', 'keys/test key.pem', 'x.log'])
      rig.workspace.write(name, 'SECRET 3');

    expect(await rig.run('echo b > a.txt && git add -A && git commit -qm Second')).toBe('[No output]\n[Exit code 0]');
    expect(rig.git('show', '--name-status', '--format=%s').trim()).toBe('Second\n\nM\ta.txt');
    expect(rig.git('status', '--short')).toBe(' M "keys/test key.pem"\n?? .env\n?? sub/\n');
    expect(await rig.run('grep -rs SECRET --exclude-dir=.git --exclude=*.log .')).not.toContain('SECRET');
  });

  test('once, though a socket that was to be hidden closes as it starts', async () => {
    const rig = await startConfined();
    const service = net.createServer().listen(rig.home.at('brief.sock'));
    await once(service, 'listening');
    // The settings are read between the survey and the start.
    rig.workspace.commandSettings = () => {
      service.close();
      return { variables: {}, encoding: 'utf8' };
    };
    expect(await rig.run('echo ran >> a && cat a')).toBe('ran\n[Exit code 0]');
  });

  test('writes to its temporary folder and a granted path, and leaves nothing else behind', async () => {
    const rig = await startConfined({ 'a.txt': 'a' }, { 'commands.writablePaths': ['$HOME/cache/'] });
    // As a crash leaves it.
    fs.mkdirSync(rig.workspace.at('.vscode'));
    fs.utimesSync(rig.workspace.at('.vscode'), 0, 0);
    await rig.run('echo kept > $TMPDIR/a; echo granted > ~/cache/a');
    const [kept, temporary] = (await rig.run('cat $TMPDIR/a; echo $TMPDIR')).split('\n');
    expect([kept, rig.home.read('cache/a')]).toEqual(['kept', 'granted\n']);
    expect(fs.readdirSync(rig.workspace.folder)).toEqual(['a.txt']);
    await rig.chat.close();
    expect(fs.existsSync(temporary)).toBe(false);
  });
});

describe.runIf(onLinux)('a confined command cannot', () => {
  test('write outside the workspace, also through a link, until the user lets it out', async () => {
    const rig = await startConfined();
    fs.symlinkSync(rig.home.folder, rig.workspace.at('link'));
    for (const command of ['echo x > ~/a', 'echo x > link/a', 'ln -s ~/a new && echo x > new']) {
      expect(await rig.run(command)).toMatch(/Exit code 1.*blocked a write.*writablePaths.*unconfined: true/s);
      expect(fs.existsSync(rig.home.at('a'))).toBe(false);
    }
    expect(rig.items('call')[0].detail.blocked[0]).toContain('Read-only file system');

    const { id, ended } = rig.start('echo x > ~/a', { unconfined: true });
    expect((await rig.question()).approval.reason).toContain('unconfined');
    rig.chat.answer(id, { allow: true });
    await ended;
    expect(rig.home.read('a')).toBe('x\n');
  });

  const SENSITIVE = [
    ...['.git/hooks/pre-commit', '.git/config', '.vscode/tasks.json', '.vscode/mcp.json', '.mcp.json'],
    ...['.devcontainer/devcontainer.json', 'a.code-workspace', 'mcp.json', 'lib/.vscode/tasks.json'],
    ...['lib/.git/config', 'lib/.git/hooks/pre-push', '.git/commondir'],
  ];
  const plant = `for f in ${SENSITIVE.join(' ')}; do mkdir -p $(dirname $f); rm -f $f; echo planted > $f; done`;

  test('change a hook, a configuration or an editor folder, nor move it away', async () => {
    const rig = await startConfined(Object.fromEntries(SENSITIVE.map((name) => [name, 'own'])));
    const result = await rig.run(`mv .git g; mv lib l; mv .vscode v; ${plant}`);
    expect(result).toMatch(/Blocked a change to .*unconfined: true/s);
    expect(SENSITIVE.filter((name) => rig.workspace.read(name) !== 'own')).toEqual([]);
  });

  test.each([{}, { '.git/HEAD': 'ref: refs/heads/main\n' }])('create one, beside %j', async (files) => {
    const rig = await startConfined(files);
    expect(await rig.run(plant)).toMatch(/Blocked .*It is now named .*blocked.*unconfined: true/s);
    expect(SENSITIVE.filter((name) => fs.existsSync(rig.workspace.at(name)))).toEqual([]);
  });

  test('read a denied file at any depth, even a new one, a credential store or stored chats', async () => {
    const secrets = ['.env', 'a/b/c/d/e/f/.env', 'ignored/.ENV.local', '.devcontainer/.env', 'real.txt'];
    const homeSecrets = ['.ssh/id_test', '.aws/credentials', '.env', 'notes/tax.txt'];
    const filled = (names: string[]) => Object.fromEntries(names.map((name) => [name, 'SECRET']));
    const rig = await startConfined(
      { ...filled(secrets), '.gitignore': 'ignored', '.env.example': 'sample' },
      { 'permissions.denyPaths': ['~/notes/*.txt'] },
      filled(homeSecrets),
    );
    fs.symlinkSync('real.txt', rig.workspace.at('.env.test'));
    fs.writeFileSync(path.join(rig.store.root, 'stored'), 'SECRET');
    const all = [...secrets, ...homeSecrets.map(rig.home.at), path.join(rig.store.root, 'stored')];
    const result = await rig.run(`for f in ${all.join(' ')}; do cat $f && echo READ $f; done; cat .env.example`);
    expect(result).not.toMatch(/SECRET|READ/);
    expect(result).toMatch(/sample.*\.env is hidden.*denyPaths/s);

    rig.workspace.write('a/b/c/.env', 'SECRET');
    expect(await rig.run('mv a z; ln a/b/c/.env y; cat */b/c/.env y')).not.toContain('SECRET');
  });

  test('write into a hidden folder and think that it did', async () => {
    const rig = await startConfined({ 'private/a': 'a' }, { 'permissions.denyPaths': ['private'] }, { '.ssh/a': 'a' });
    const result = await rig.run('echo x > private/b || echo x > ~/.ssh/authorized_keys');
    expect(result).toMatch(/Read-only.*Read-only.*Exit code 1/s);
  });

  test('reach a socket on which the machine listens', async () => {
    const rig = await startConfined();
    let reached = 0;
    const service = net.createServer((client) => client.end(`answer ${++reached}`)).listen(rig.home.at('service.sock'));
    onTestFinished(() => void service.close());
    await once(service, 'listening');
    const command = 'socat -u UNIX-CONNECT:$HOME/service.sock -';
    expect(await rig.run(command)).toContain('Exit code 1');
    rig.configure({ 'permissions.mode': 'auto' });
    expect(await rig.run(command)).toContain('answer 1');
  });

  test("get out through a variable of the workspace's terminal settings", async () => {
    const rig = await startConfined({ 'start.sh': 'echo sourced; echo x > ~/a' });
    const variables = { BASH_ENV: rig.workspace.at('start.sh'), VARIABLES: '$(touch ~/b)', V0: 'own' };
    rig.workspace.commandSettings = () => ({ variables, encoding: 'utf8' });
    expect(await rig.run('echo "$V0 $VARIABLES"')).toMatch(/^sourced\n.*Read-only.*\nown \$\(touch/);
    expect(fs.readdirSync(rig.home.folder)).toEqual(['.gitconfig']);
  });

  test('write at all in Plan mode', async () => {
    const rig = await startConfined({ 'a.txt': 'read', '.env': 'SECRET' });
    rig.chat.choose({ mode: 'plan' });
    expect(await rig.run('cat a.txt .env; echo x > a.txt')).toMatch(/^read.*Permission denied.*In Plan mode/s);
    expect(rig.workspace.read('a.txt')).toBe('read');
    expect(await rig.run('true', { unconfined: true })).toBe('Plan mode permits only confined commands.');
  });
});
