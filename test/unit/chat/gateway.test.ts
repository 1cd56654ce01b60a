import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import https from 'node:https';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createApi } from '../../../src/api';
import { checkConnection } from '../../../src/api/check';
import { resolvePolicy } from '../../../src/policy/policy';
import { text } from '../../fake-api';
import { startGateway } from '../../rig/gateway';
import { startChat } from './harness';

const { signal } = new AbortController();

function connectionTo(baseUrl: string, values = {}, headers = {}) {
  const policy = resolvePolicy({
    scopes: [{ kind: 'user', label: 'User', values: { baseUrl, ...values } }],
    trusted: true,
  });
  return { key: 'dummy-key', baseUrl, headers, policy: () => policy, report: () => () => {}, firstRetryMs: 1 };
}

test('Check Connection says what a gateway lacks, and which setting helps', async () => {
  const { api } = await startChat();
  const gateway = await startGateway(api.url);
  onTestFinished(gateway.close);
  api.respondWith(() => ({ content: [text('OK')] }));
  const check = async (headers) => {
    const findings = await checkConnection(connectionTo(`${gateway.url}/anthropic`, {}, headers), signal);
    return findings.map(({ name, state, detail = '' }) => `${name} ${state} ${detail}`);
  };
  expect(await check({})).toEqual([expect.stringMatching(/^Messages.* fails .*Unknown caller.*outrider\.headers/)]);
  expect(await check({ 'x-api-key': 'dummy-key', 'x-token': 'Token gateway-secret' })).toEqual(
    [
      /^Messages.* works/,
      /^Models fails.*modelAliases/,
      /^Web.* fails.*toolVersion to "basic"/,
      /^Sandbox works/,
      /^Tool search works/,
      /^Files fails.*No such route/,
      /^Batches fails/,
    ].map((line) => expect.stringMatching(line)),
  );
});

test('an alias does not hide a model that requires retention', async () => {
  const rig = await startChat({
    settings: { zeroDataRetention: true, model: 'corp', modelAliases: { corp: 'claude-fable-5-2' } },
  });
  await rig.say('Hi');
  expect([rig.api.requests, rig.notices()]).toEqual([[], expect.stringContaining('retain data')]);
});

test("a sign-in page with status 200 is named, and isn't tried again", async () => {
  const rig = await startChat();
  rig.api.play({ status: 200, raw: '<html><title>Sign in to CorpNet</title></html>' });
  await rig.say('Hi');
  expect([rig.api.messages.length, rig.notices()]).toEqual([1, expect.stringContaining('Sign in to CorpNet')]);
});

test('a missing model gives the cause, the request id and the way to another', async () => {
  const rig = await startChat({ settings: { model: 'claude-absent' } });
  await rig.say('Hi');
  rig.api.rejections.length = 0;
  expect(rig.items('notice').filter(({ level }) => level === 'error')).toMatchObject([
    { text: expect.stringMatching(/claude-absent \(request req_/), remedy: 'selectModel' },
  ]);
});

test('a rejected certificate is named as the cause', async () => {
  const pem = execFileSync(
    'openssl',
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=proxy -keyout -'.split(' '),
    { stdio: 'pipe' },
  );
  const server = https.createServer({ key: pem, cert: pem });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const { fault } = await createApi(connectionTo(`https://127.0.0.1:${server.address().port}`)).models();
  expect(fault).toMatchObject({
    kind: 'final',
    text: expect.stringMatching(/certificate of 127.*self-signed.*NODE_EXTRA_CA_CERTS/),
  });
});

test('https:// in front of a plain port is named as the cause', async () => {
  const { api } = await startChat();
  const { fault } = await createApi(connectionTo(api.url.replace('http:', 'https:'))).models();
  expect(fault).toMatchObject({ kind: 'final', text: expect.stringContaining('does not speak HTTPS') });
});

test('a long secret that a gateway quotes is taken out, and the way to enter it again is given', async () => {
  const { api } = await startChat();
  const token = `eyJ${'a'.repeat(900)}`;
  api.play({ status: 401, error: { type: 'authentication_error', message: `Expired: ${token}` } });
  const connection = connectionTo(api.url, { headers: { 'x-token': '${secret:token}' } });
  const [{ detail }] = await checkConnection({ ...connection, secrets: [token] }, signal);
  expect(detail).toMatch(/Expired: \[secret\].*Clear API Key/);
});

test.each(['claude-opus-5-5', 'claude-haiku-4-5'])('Check Connection asks %s as a chat does', async (model) => {
  const { api } = await startChat();
  const error = { type: 'invalid_request_error', message: 'cache_control: Extra inputs are not permitted' };
  api.respondWith((body) => (body.cache_control && body.thinking ? { status: 400, error } : { content: [text('OK')] }));
  expect(await checkConnection(connectionTo(api.url, { model }), signal)).toMatchObject([
    { state: 'fails', detail: expect.stringMatching(/Extra inputs.*A plain request works/) },
  ]);
});

test('Check Connection does not have a tool turned off for an overload', async () => {
  const { api } = await startChat();
  const error = { type: 'overloaded_error', message: 'Overloaded' };
  api.respondWith((body) => (body.tools ? { status: 529, error } : { content: [text('OK')] }));
  const failed = (await checkConnection(connectionTo(api.url), signal)).filter(({ state }) => state === 'fails');
  expect(failed.map(({ detail }) => detail)).toEqual(Array(3).fill(expect.stringMatching(/check again later\.$/)));
});

test('Check Connection is not taken in by a gateway that says OK to every other path', async () => {
  const { api } = await startChat();
  api.respondWith(() => ({ content: [text('OK')] }));
  const real = fetch;
  const spy = vi
    .spyOn(globalThis, 'fetch')
    .mockImplementation(async (url, init) => (init.method === 'GET' ? Response.json({ ok: true }) : real(url, init)));
  onTestFinished(() => spy.mockRestore());
  const failed = (await checkConnection(connectionTo(api.url), signal)).filter(({ state }) => state === 'fails');
  expect(failed.map(({ name }) => name)).toEqual(['Models', 'Files', 'Batches']);
});

test('a placeholder that is not filled in, and an alias the wrong way round, are pointed out', () => {
  const { notices } = connectionTo('https://gateway.example', {
    headers: { 'x-token': '${env:TOKEN}', 'x-api-key': '${apiKey}', 'x-team': 'Team ${secret:team}' },
    modelAliases: { 'claude-opus-5-5': 'large', small: 'claude-haiku-4-5' },
  }).policy();
  expect(notices.map((notice) => notice.text)).toEqual([
    expect.stringContaining('"x-token" is sent as typed'),
    expect.stringContaining('"large" is no Anthropic model id'),
  ]);
});
