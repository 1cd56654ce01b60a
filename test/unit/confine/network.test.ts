import fs from 'node:fs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Chat } from '../../../src/chat/chat';
import { dataSentBy } from '../chat/data-sent';
import { ChatFolder } from '../../../src/store/chat-folder';
import { toolUse } from '../../fake-api';
import { done, loopbackHost, onLinux, startConfined, waitFor } from './rig';

const SERVER = "require('http').createServer((_, response) => response.end('served'))";

describe.runIf(onLinux)('a confined command', () => {
  test("installs a package from an allowed registry, without the user's token or cache", async () => {
    const registry = await loopbackHost();
    const npmrc = `registry=${registry.url}\n//${registry.host}/:_authToken=SECRET\n`;
    const settings = { 'commands.allowedHosts': [registry.url] };
    const rig = await startConfined({ 'package.json': '{}' }, settings, { '.npmrc': npmrc });
    const result = await rig.run(`npm install --no-audit pad-left && node -p "require('pad-left')(7, 3)"`);
    expect(result).toMatch(/007\n\[Exit code 0\]$/);
    expect(await rig.run('cat ~/.npmrc $npm_config_userconfig')).not.toContain('SECRET');
    expect(fs.existsSync(rig.home.at('.npm'))).toBe(false);

    const connections = await rig.connections();
    expect(connections).toHaveLength(registry.requests.length);
    expect(connections[0]).toMatchObject({ via: 'command', host: registry.host, chat: rig.chat.folder.id });
    expect(JSON.stringify(connections)).not.toContain('pad-left');
    const { destinations, unconfinedCommands } = await dataSentBy(rig);
    expect(destinations.filter(({ kind }) => kind !== 'api')).toMatchObject([
      {
        kind: 'command',
        name: registry.host,
        counts: { sent: 2, refused: 0 },
        uses: [{ text: expect.stringMatching(/^npm install/), times: 2 }],
      },
    ]);
    expect(unconfinedCommands).toBe(0);
  });

  test('starts a server and calls it', async () => {
    const script = `const server = ${SERVER}.listen(0, async () => {
      console.log(await (await fetch('http://localhost:' + server.address().port)).text());
      process.exit();
    });`;
    const rig = await startConfined({ 'a.js': script });
    expect(await rig.run('node a.js')).toBe('served\n[Exit code 0]');
  });

  test('calls the dev server that an earlier one started, until the policy tightens', async () => {
    const rig = await startConfined({ 'dev.js': `${SERVER}.listen(5173, '127.0.0.1')` });
    await rig.run('node dev.js', { background: true });
    const call = 'curl -s --retry 8 --retry-connrefused --retry-delay 1 localhost:5173';
    expect(await rig.run(call)).toBe('served\n[Exit code 0]');
    rig.configure({ 'permissions.denyPaths': ['secrets'] });
    await waitFor(() => rig.chat.background.list().length === 0);
    expect(await rig.run('curl -sS localhost:5173')).toContain('Exit code 7');
  });

  test('asks once about a new host, and the answer holds as far as it says', async () => {
    const { url, host, requests } = await loopbackHost();
    const rig = await startConfined();
    const twice = `curl -sf ${url}/a & curl -sfp ${url}/b; wait`;
    const denied = rig.start(twice);
    const question = await rig.question();
    expect(rig.chat.status.asking).toMatch(new RegExp(`^curl .* wants to reach ${host}$`));
    rig.chat.answer(question.callId, { allow: false });
    expect(await denied.ended).toContain(`Blocked a connection to ${host}. The answer was Deny.`);
    expect(rig.card(denied).detail.blocked).toHaveLength(1);
    expect(requests).toEqual([]);

    const allowed = rig.start(twice);
    rig.chat.answer((await rig.question()).callId, { allow: true });
    expect(await allowed.ended).toContain('hellohello');
    expect(await rig.run(`curl -s ${url}`)).toContain('hello');
    const outcomes = (await rig.connections()).map(({ call, refusal }) => [call, refusal !== undefined]);
    expect(outcomes.slice(0, 4)).toEqual([denied, denied, allowed, allowed].map((each) => [each.id, each === denied]));
  });

  test('asks in its own chat, also from the background when no turn runs', async () => {
    const { url, requests } = await loopbackHost();
    const rig = await startConfined();
    const second = new Chat(new ChatFolder(rig.store), rig.services);
    onTestFinished(() => second.close());
    await rig.run(`curl -s ${url}/first`, { background: true });
    await rig.call('run_command', { command: `curl -s ${url}/second`, background: true }, second).ended;
    const [own, other] = await Promise.all([rig.question(), rig.question(second)]);
    expect([own.title, other.title]).toEqual([expect.stringContaining('/first'), expect.stringContaining('/second')]);

    second.answer(other.callId, { allow: true });
    await waitFor(() => second.background.list().length === 0);
    expect(requests).toEqual(['/second']);
    expect(rig.chat.questions).toEqual([own]);
    await rig.chat.background.stop(rig.chat.background.list()[0].id);
    expect(rig.chat.questions).toEqual([]);
    expect(await rig.connections()).toMatchObject([
      { chat: second.folder.id },
      { chat: rig.chat.folder.id, refusal: 'The command ended before the user answered.' },
    ]);
  });

  test('has its question answered by a setting, and withdrawn by Stop', async () => {
    const [one, two] = [await loopbackHost(), await loopbackHost()];
    const rig = await startConfined();
    const { ended } = rig.start(`curl -s ${one.url}; curl -s ${two.url}`);
    await rig.question();
    rig.configure({ 'commands.allowedHosts': [one.host] });
    expect((await rig.question()).approval.host).toBe(two.host);
    rig.chat.stop();
    expect(await ended).toContain('hello');
    expect([rig.chat.questions, two.requests]).toEqual([[], []]);
  });

  test("goes by name through the company's proxy, and never to a blocked domain", async () => {
    const company = await loopbackHost('127.0.0.1');
    const settings = { 'commands.allowedHosts': ['shop.test'], 'web.blockedDomains': ['ads.shop.test'] };
    const rig = await startConfined({}, settings);
    vi.stubEnv('HTTP_PROXY', company.url);
    const result = await rig.run('curl -sf http://cdn.shop.test/a; curl -sf http://X.Ads.Shop.test./b');
    expect(result).toMatch(/^hello.*x\.ads\.shop\.test.*web\.blockedDomains/s);
    expect(company.requests).toEqual(['http://cdn.shop.test/a']);
  });

  test('cannot connect past the proxy, nor at all in Plan mode', async () => {
    const [other, local] = [await loopbackHost(), await loopbackHost('127.0.0.1')];
    const rig = await startConfined({}, { 'commands.allowedHosts': [other.host] });
    const result = await rig.run(`curl -sS --noproxy '*' ${other.url}; curl -sS ${local.url}`);
    expect(result).toMatch(/Exit code 7.*localhost of their own.*unconfined: true/s);
    rig.chat.choose({ mode: 'plan' });
    expect(await rig.run(`curl -sS ${other.url}`)).toContain('no network in Plan mode');
    expect([...other.requests, ...local.requests]).toEqual([]);
  });

  test("reaches an allowed port of the machine's localhost, and that is recorded", async () => {
    const { port, url } = await loopbackHost('127.0.0.1');
    const rig = await startConfined({}, { 'commands.allowedHosts': [`localhost:${port}`] });
    const { id, ended } = rig.start(`curl -sS ${url}`);
    expect(await ended).toBe('hello\n[Exit code 0]');
    expect(await rig.connections()).toMatchObject([{ host: `localhost:${port}`, call: id }]);
  });

  test('is confined if the mode becomes `confined` while it waits', async () => {
    const rig = await startConfined({}, { 'permissions.mode': 'ask' });
    const call = toolUse('run_command', { command: 'echo x > ~/a' });
    rig.api.play({ content: [call] }, done);
    const ended = rig.say('Go');
    expect((await rig.question()).approval.confinable).toBe(true);
    rig.chat.choose({ mode: 'confined' });
    await ended;
    expect(rig.card(call).meta).toBe('confined · exit 1');
  });

  test('asks where bubblewrap is missing, and is refused under alwaysConfine', async () => {
    const rig = await startConfined({}, { 'permissions.allowCommands': ['echo'] });
    vi.stubEnv('PATH', rig.home.folder);
    const { id, ended } = rig.start('echo ran');
    expect((await rig.question()).approval.reason).toMatch(/lacks bubblewrap.*apt-get install bubblewrap.*unconfined/);
    rig.chat.answer(id, { allow: true });
    expect(await ended).toContain('ran');
    expect(rig.card({ id }).meta).toBe('exit 0');
    rig.configure({ 'commands.alwaysConfine': true });
    expect(await rig.run('echo ran')).toMatch(/^outrider.commands.alwaysConfine permits only.*install bubblewrap/);
  });
});
