import { expect, onTestFinished, test } from 'vitest';
import { startFakeApi, text } from '../../fake-api';

const params = { model: 'claude-opus-5-5', max_tokens: 10, messages: [{ role: 'user', content: 'Hi' }] };

async function start() {
  const api = await startFakeApi();
  onTestFinished(() => api.close());
  api.respondWith(() => ({ content: [text('Hello')] }));
  const call = (path: string, body?: object) =>
    fetch(`${api.url}/v1/messages/batches${path}`, {
      method: body ? 'POST' : 'GET',
      headers: { authorization: 'Bearer key' },
      body: JSON.stringify(body),
    });
  return { api, call };
}

test.each([
  [['a.b'], 'should match pattern'],
  [['a', 'a'], 'unique'],
  [[], 'at least 1'],
  [['a', 'b', 'c'], 'at most 2'],
  [['a'.repeat(2000)], 'maximum size'],
])('the fake API rejects a batch with the ids %#', async (ids, message) => {
  const { api, call } = await start();
  api.batches.limits = { requests: 2, bytes: 1000 };
  await call('', { requests: ids.map((custom_id) => ({ custom_id, params })) });
  expect(api.rejections).toEqual([expect.stringContaining(message)]);
});

test('it checks each request by the Messages rules, and answers out of order under another host name', async () => {
  const { api, call } = await start();
  const requests = [params, { ...params, temperature: 1 }, { ...params, stream: true }].map((each, i) => ({
    custom_id: `r${i}`,
    params: each,
  }));
  const { id } = await (await call('', { requests })).json();
  expect((await (await call(`/${id}`)).json()).results_url).not.toContain(api.url);
  const lines = (await (await call(`/${id}/results`)).text()).trim().split('\n');
  expect(lines.map((line) => JSON.parse(line)).map(({ custom_id, result }) => `${custom_id} ${result.type}`)).toEqual([
    'r1 errored',
    'r0 succeeded',
    'r2 errored',
  ]);
});
