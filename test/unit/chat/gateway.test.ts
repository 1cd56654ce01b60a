import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import https from 'node:https';
import { expect, onTestFinished, test } from 'vitest';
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
