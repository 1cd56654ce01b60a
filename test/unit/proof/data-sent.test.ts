import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createApi } from '../../../src/api';
import { whyNeverSent } from '../../../src/base/never-sent';
import { attachPath } from '../../../src/chat/composer/attach';
import { analyzeInSandbox } from '../../../src/editor/commands/sandbox-files';
import { gatedFetch } from '../../../src/mcp/client/gated-fetch';
import { Ledger } from '../../../src/store/ledger';
import { builtInTools } from '../../../src/tools';
import { text, thinking, toolUse } from '../../fake-api';
import { dataSentBy, followDataSent } from '../chat/data-sent';
import { startChat, until } from '../chat/harness';
import { delegate, research, taskIn } from '../chat/subagents';

vi.mock('vscode', () => ({
  window: {
    showInformationMessage: (_text, _options, yes) => yes,
    withProgress: (_options, work) => work({ report() {} }, { onCancellationRequested() {} }),
  },
  workspace: {},
  commands: { executeCommand() {} },
  ProgressLocation: {},
}));

const done = { content: [text('Done.')] };
const FILES = { 'a.txt': 'the quick brown SECRET fox\n', 'b.txt': 'Harmless\n' };
const start = (settings = {}) => startChat({ files: FILES, tools: builtInTools, settings });
const read = (path: string) => toolUse('read_file', { path });
const sent = (rig) => JSON.stringify(rig.last);

/** A loopback server that treats each connection so. Without `serve` it is closed again, so its port refuses. */
async function portThat(serve?: (socket: net.Socket) => void) {
  const server = net.createServer(serve).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as net.AddressInfo).port}`;
  if (serve) onTestFinished(() => void server.close());
  else await once(server.close(), 'close');
  return url;
}

function sendTo(rig, baseUrl: string) {
  rig.configure({ baseUrl });
  rig.services.connect = async (chat) =>
    createApi({
      key: 'dummy-key',
      baseUrl,
      policy: () => chat.policy,
      report: (request) => rig.ledger.record({ chat: chat.folder.id, entries: chat.log.entries.length, ...request }),
      firstRetryMs: 1,
    });
}

describe('what a request held', () => {
  test("a failed edit's quote is listed, and withheld once its file is denied", async () => {
    const rig = await start();
    const edits = [{ old_text: 'the quick brown fox', new_text: 'x' }];
    rig.api.play({ content: [toolUse('edit_file', { path: 'a.txt', edits }), read('gone.txt')] }, done, done);
    await rig.say('Go');
    expect(sent(rig)).toContain('SECRET');
    rig.configure({ 'permissions.denyPaths': ['a.txt'] });
    await rig.say('More');
    expect(sent(rig)).not.toContain('SECRET');
    const { files, messages } = await dataSentBy(rig);
    const { number } = messages[1];
    expect(files).toEqual([
      { path: 'a.txt', ways: ['Error'], first: number, last: number, certain: true, deniedNow: true },
    ]);
  });

  test.each(['', 'See'])('the attachment of the message "%s" is withheld once its file is denied', async (typed) => {
    const rig = await start();
    rig.api.play(done, done);
    rig.chat.send(typed, [await attachPath(rig.workspace, rig.chat.policy, 'a.txt')]);
    await rig.chat.idle;
    expect(sent(rig)).toContain('SECRET');
    rig.configure({ 'permissions.denyPaths': ['a.txt'] });
    await rig.say('More');
    expect(sent(rig)).not.toContain('SECRET');
    expect(JSON.stringify(rig.last.messages[0])).toMatch(new RegExp(`Date: .*${typed}`));
  });

  test('an upload that Zero Data Retention drops is listed with its own request alone', async () => {
    const rig = await start();
    await analyzeInSandbox(rig.chat, [{ fsPath: rig.workspace.at('a.txt') } as never]);
    rig.configure({ zeroDataRetention: true });
    rig.api.play(done);
    await rig.say('Go');
    const { files, parts, requests } = await dataSentBy(rig);
    expect(parts).toEqual([['Your message|Go']]);
    const { number } = requests.rows.find(({ endpoint }) => endpoint === '/v1/files');
    expect(files).toMatchObject([{ path: 'a.txt', ways: ['Upload'], first: number, last: number }]);
  });

  test('a note on a denial and an answer to a question are listed', async () => {
    const rig = await start();
    const [command, question] = [toolUse('run_command', { command: 'ls' }), toolUse('ask_user', { question: 'Who?' })];
    rig.api.play({ content: [command] }, { content: [question] }, done);
    const turn = rig.say('Go');
    await rig.asked(command);
    rig.chat.answer(command.id, { allow: false, note: 'Not on the build server' });
    await rig.asked(question);
    rig.chat.answer(question.id, { allow: true, text: 'Me' });
    await turn;
    const { parts, unconfinedCommands } = await dataSentBy(rig);
    expect(parts.slice(1)).toEqual([['Denial|Run ls', 'Your note|Not on the build server'], ['Your answer|Me']]);
    expect(unconfinedCommands).toBe(0);
  });

  test('a summary gives way to what it stood for when one of its files is denied', async () => {
    const rig = await start();
    const summary = { content: [text('It says SECRET.')] };
    rig.api.play({ content: [thinking('Hm.'), read('a.txt'), read('b.txt')] }, done, summary, done, summary, done);
    for (const message of ['Go', 'More']) {
      await rig.say(message);
      rig.chat.compact();
      await rig.chat.idle;
    }
    rig.configure({ 'permissions.denyPaths': ['a.txt'] });
    await rig.say('Last');
    expect(sent(rig)).not.toContain('SECRET');
    expect(sent(rig)).toMatch(/"Go".*Harmless.*"More".*"Last"/);
    const before = rig.chat.log.history.messages();
    await rig.crash();
    expect(rig.chat.log.history.messages()).toEqual(before);
    expect((await dataSentBy(rig)).files[0]).toMatchObject({ path: 'a.txt', ways: ['Result', 'Summary'] });
  });

  test("subagents' requests stand together under the request that began them", async () => {
    const rig = await research(
      [{ content: [delegate('a.txt'), delegate('b.txt')] }],
      (body) => (body.messages.length === 1 ? { content: [read(taskIn(body))] } : done),
      { files: FILES },
    );
    await rig.say('Go');
    const { messages, parts, files } = await dataSentBy(rig);
    const [first, second] = [messages[1].subagent.task, messages[3].subagent.task];
    expect(messages.map(({ subagent }) => subagent?.task)).toEqual([
      undefined,
      first,
      first,
      second,
      second,
      undefined,
    ]);
    expect(parts.slice(1, 3)).toEqual([[`Task|${first}`], [`Result|Read ${first}|${first}`]]);
    expect(parts.at(-1).sort()).toEqual(["Subagent's answer|a.txt|a.txt", "Subagent's answer|b.txt|b.txt"]);
    expect(files.map(({ path }) => path)).toEqual(['a.txt', 'b.txt']);
  });
});

describe('whether a request left', () => {
  test('a refused connection is an attempt, and its message is listed with the request that delivers it', async () => {
    const rig = await start();
    sendTo(rig, await portThat());
    await rig.say('Go');
    rig.chat.send('See', [await attachPath(rig.workspace, rig.chat.policy, 'a.txt')]);
    await rig.chat.idle;
    const refused = await dataSentBy(rig);
    expect(refused.files).toEqual([]);
    expect(refused.destinations).toMatchObject([{ bytes: 0, counts: { sent: 0, 'not-sent': refused.requests.total } }]);
    expect(refused.messages[0].reason).toBe('The connection was refused (ECONNREFUSED).');

    sendTo(rig, rig.api.url);
    rig.api.play(done);
    await rig.resume();
    const { parts } = await dataSentBy(rig);
    expect(parts.flat()).toEqual(['Your message|Go', 'Attachment|a.txt (file)|a.txt', 'Your message|See']);
    expect(parts.at(-1)).toHaveLength(3);
  });

  test('one that got no answer may have been sent, and so may its files', async () => {
    const rig = await start();
    sendTo(rig, await portThat((socket) => socket.once('data', () => socket.destroy())));
    rig.chat.send('See', [await attachPath(rig.workspace, rig.chat.policy, 'a.txt')]);
    await rig.chat.idle;
    const { files, messages } = await dataSentBy(rig);
    expect(new Set(messages.map(({ delivery }) => delivery))).toEqual(new Set(['unknown']));
    expect(files).toMatchObject([{ path: 'a.txt', certain: false }]);
  });

  test('an upload that breaks off names its file', async () => {
    const rig = await start();
    sendTo(rig, await portThat((socket) => socket.once('data', () => socket.destroy())));
    await expect(analyzeInSandbox(rig.chat, [{ fsPath: rig.workspace.at('a.txt') } as never])).rejects.toThrow();
    expect((await dataSentBy(rig)).files).toMatchObject([{ path: 'a.txt', ways: ['Upload'], certain: false }]);
  });

  test('an MCP server that refuses the connection was sent nothing', async () => {
    const answered = vi.fn();
    const send = gatedFetch({ refusal: () => undefined, record: () => answered });
    await expect(send(await portThat())).rejects.toThrow();
    expect(answered).toHaveBeenCalledExactlyOnceWith({ notSent: 'The connection was refused (ECONNREFUSED).' });
  });

  test.each([
    [{ code: 'ENOTFOUND', syscall: 'getaddrinfo' }, true],
    [{ code: 'ETIMEDOUT', syscall: 'connect' }, true],
    [{ code: 'DEPTH_ZERO_SELF_SIGNED_CERT' }, true],
    [{ message: 'Proxy response (403) !== 200 when HTTP Tunneling' }, true],
    [{ code: 'ETIMEDOUT', syscall: 'read' }, false],
    [{ code: 'ERR_SSL_TLSV13_ALERT_CERTIFICATE_REQUIRED' }, false],
    [{ message: 'unexpected redirect' }, false],
  ])('%o shows that nothing left: %s', (fields, sure) => {
    const cause = new AggregateError([Object.assign(new Error(), fields)]);
    expect(whyNeverSent(new TypeError('fetch failed', { cause })) !== undefined).toBe(sure);
  });
});

describe('the page', () => {
  test('follows a running turn, and ends as one that is opened afterwards', async () => {
    const rig = await start({ 'permissions.mode': 'auto' });
    const dataSent = await followDataSent(rig);
    let view = dataSent.view();
    dataSent.onChange(() => (view = dataSent.view()));
    let answer;
    rig.api.play({ content: [read('a.txt'), toolUse('run_command', { command: 'echo hi' })] });
    rig.api.respondWith(() => new Promise((resolve) => (answer = resolve)));
    const turn = rig.say('Go');
    await until(() => answer);
    expect(view).toMatchObject({ state: 'running', unconfinedCommands: 1, files: [{ path: 'a.txt', certain: false }] });
    expect(view.requests.rows.at(-1).delivery).toBe('waiting');
    answer(done);
    await turn;
    expect(view.files[0].certain).toBe(true);
    expect(view).toEqual((await followDataSent(rig)).view());
  });

  test('totals each destination of this chat alone, and shows requests a page at a time', async () => {
    const rig = await start();
    const request = { chat: rig.chat.folder.id, method: 'POST', host: 'h', endpoint: '/e', bytes: 10 };
    const record = (more = {}) => rig.ledger.record({ ...request, models: [], serverTools: [], policy: null, ...more });
    for (let n = 0; n < 250; n++) record()({ status: 200 });
    record({ chat: 'another' })({ status: 200 });
    record({ via: 'mcp', server: 'docs' })({ status: 200 });
    record({ via: 'mcp', server: 'docs', refusal: 'No.' });
    record({ via: 'mcp', server: 'local', method: 'stdio' });
    const dataSent = await followDataSent(rig);
    expect(dataSent.view().destinations).toMatchObject([
      { kind: 'api', name: 'h', bytes: 2500, counts: { sent: 250 } },
      { kind: 'mcp', name: 'docs (h)', bytes: 10, counts: { sent: 1, refused: 1 } },
      { kind: 'mcp', name: 'local (a program on this machine)', counts: { sent: 1 } },
    ]);
    const pages = [{}, { from: 149 }, { number: 100 }].map((wanted) => dataSent.view(wanted).requests.rows);
    expect(pages.map((rows) => [rows[0].number, rows.at(-1).number])).toEqual([
      [151, 250],
      [101, 200],
      [1, 100],
    ]);
  });

  test('includes the records that the ledger could not write', async () => {
    const rig = await start();
    const root = path.join(rig.store.root, 'ledger');
    fs.mkdirSync(root);
    const ledger = new Ledger(root, () => undefined);
    const full = vi.spyOn(fs, 'openSync').mockImplementation(() => {
      throw new Error('ENOSPC');
    });
    ledger.recordConnection({ via: 'command', host: 'h:443', chat: rig.chat.folder.id });
    full.mockRestore();
    expect(fs.readdirSync(root)).toEqual([]);
    expect((await dataSentBy({ chat: rig.chat, ledger })).destinations).toMatchObject([{ name: 'h:443' }]);
  });
});
