import { once } from 'node:events';
import http from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { createApi } from '../../../src/api';
import { toFault } from '../../../src/api/faults/fault';
import { text } from '../../fake-api';
import { startChat, until } from './harness';

const done = { content: [text('Done.')] };
const json = (status: number, body: object) => ({ status, raw: JSON.stringify(body), contentType: 'application/json' });
const invalid = (message: string) => ({ status: 400, error: { type: 'invalid_request_error', message } });
const errorEvent = (type: string) => ({ ...done, errorAt: { event: 1, type, message: 'No' } });
const limited = (after: string) => ({
  status: 429,
  error: { type: 'rate_limit_error', message: 'Slow down' },
  headers: { 'retry-after': after },
});

function stream(message: object, contentType = 'text/event-stream') {
  const events = [
    { type: 'message_start', message: { role: 'assistant', content: [], ...message } },
    { type: 'content_block_start', index: 0, content_block: text('Done.') },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage: { output_tokens: 3 } },
    { type: 'message_stop' },
  ];
  const raw = events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('');
  return { status: 200, raw, contentType };
}

test.each([
  ['an empty balance', invalid('Your credit balance is too low to access the API.'), /^Billing.*Console/, undefined],
  ['a model that needs retention', invalid('You must have data retention enabled.'), /retention/, 'selectModel'],
  ['a long wait', limited('3600'), /rate limit.*Try again in 60 minutes/, undefined],
  ['a bad key in an error event', errorEvent('authentication_error'), /key was not accepted/, 'setApiKey'],
  ["a gateway's 401", json(401, { message: 'Invalid subscription' }), /subscription.*outrider\.headers/, 'setApiKey'],
  ['a message that is no text', json(400, { error: { message: { why: 'Nope' } } }), /400.*Nope/, 'checkConnection'],
  ['501', { status: 501, raw: 'Not implemented' }, /501.*Not implemented/, 'checkConnection'],
  ['a whole message', json(200, done), /did not answer with a stream/, 'checkConnection'],
  ['an error with status 200', json(200, { error: 'Quota used up' }), /Quota used up/, 'checkConnection'],
])('%s is sent once, and gives its cause and action', async (_, reply, words, remedy) => {
  const rig = await startChat();
  rig.api.respondWith(() => reply);
  await rig.say('Go');
  expect(rig.items('notice')).toMatchObject([{ text: expect.stringMatching(words), remedy }]);
  expect([rig.api.messages.length, rig.chat.status.resume]).toEqual([1, 'retry']);
});

test("an error event in a gateway's own words is tried again", async () => {
  const rig = await startChat();
  rig.api.play({ status: 200, contentType: 'text/event-stream', raw: 'event: error\ndata: upstream reset\n\n' }, done);
  await rig.say('Go');
  expect([rig.notices(), rig.items('text').length]).toEqual(['', 1]);
});

test("a gateway's rate limit is not blamed on the settings", async () => {
  const rig = await startChat();
  rig.api.respondWith(() => json(429, { message: 'Too many' }));
  await rig.say('Go');
  expect(rig.notices()).toMatch(/^The rate limit was reached \("Too many"\) \(request \w+\)\.$/);
});

test('a stream that keeps breaking gives the request id', async () => {
  const rig = await startChat();
  const whole = stream({});
  rig.api.respondWith(() => ({ ...whole, raw: whole.raw.slice(0, whole.raw.indexOf('event: message_delta')) }));
  await rig.say('Go');
  expect(rig.notices()).toMatch(/broke off.*\(request req_/);
});

test('a time to retry that is already past leaves the back-off in force', async () => {
  const rig = await startChat();
  rig.api.play(limited(new Date(0).toUTCString()));
  const api = await rig.services.connect(rig.chat);
  const params = { model: rig.chat.policy.model, max_tokens: 9, messages: [{ role: 'user', content: 'Go' }] };
  const { fault } = await api.stream(params, { signal: new AbortController().signal, attempts: 1 });
  expect(fault).toMatchObject({ kind: 'transient', retryAfterMs: undefined });
});

test("a history that is rejected in a gateway's envelope is repaired", async () => {
  const rig = await startChat();
  rig.api.play({ content: [{ type: 'thinking', thinking: 'Hm.' }, text('One.')] });
  await rig.say('One');
  rig.api.play(json(400, { message: 'messages.1.content.0: Invalid `signature` in `thinking` block' }), done);
  await rig.say('Two');
  expect([rig.notices(), rig.items('text').length]).toEqual([expect.stringContaining('earlier thinking'), 2]);
});

test('a response without a model or usage is billed, stored and opened again', async () => {
  const rig = await startChat();
  rig.api.play(stream({}));
  await rig.say('Go');
  await rig.crash();
  expect([rig.notices(), rig.items('text').length]).toEqual(['', 1]);
  expect(rig.chat.log.spending.total.dollars).toBeGreaterThan(0);
});

test.each(['application/json', 'text/html'])('a stream that is labelled %s works', async (type) => {
  const rig = await startChat();
  rig.api.play(stream({}, type));
  await rig.say('Go');
  expect([rig.notices(), rig.items('text').length]).toEqual(['', 1]);
});

test('Stop ends a stream that has the wrong label', async () => {
  const rig = await startChat();
  const { url, close } = await serveStalled(stream({}).raw.split('event: content_block_stop')[0]);
  onTestFinished(close);
  rig.configure({ baseUrl: url });
  rig.services.connect = async (chat) =>
    createApi({ key: 'dummy-key', baseUrl: url, policy: () => chat.policy, report: () => () => {} });
  const turn = rig.say('Go');
  await until(() => rig.items('text').length);
  rig.chat.stop();
  await turn;
  expect(rig.notices()).toBe('Stopped.');
});

async function serveStalled(start: string) {
  const server = http.createServer((request, response) =>
    request.method === 'POST'
      ? response.writeHead(200, { 'content-type': 'text/plain' }).write(start)
      : response.writeHead(404).end(),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    close: () => server.close().closeAllConnections(),
  };
}

test.each([403, 407])('a tunnel that the proxy refuses with %i is not tried again', (status) => {
  const cause = new Error(`Proxy response (${status}) !== 200 when HTTP Tunneling`);
  expect(toFault(new TypeError('fetch failed', { cause }), 'host', String)).toMatchObject({
    kind: 'final',
    text: expect.stringContaining('http.proxy'),
  });
});
