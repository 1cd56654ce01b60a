import { afterAll, beforeEach, expect, test } from 'vitest';
import { searchResult, serverCall, startFakeApi, text, toolUse } from '../fake-api';

const api = await startFakeApi();
afterAll(() => api.close());
beforeEach(() => {
  api.reset();
  api.respondWith(() => ({ content: [text('OK')] }));
});

const MINUTE = 60_000;
const long = (word: string) => `${word} `.repeat(1000);
const mark = { cache_control: { type: 'ephemeral' } };
const hourly = { cache_control: { type: 'ephemeral', ttl: '1h' } };
const tool = { name: 'read', description: long('tool'), input_schema: { type: 'object' } };
const search = { type: 'web_search_20250305', name: 'web_search' };
const first = { role: 'user', content: [text(long('user'))] };
const later = (content: object[], last: object[] = [text('More')]) => ({
  messages: [first, { role: 'assistant', content }, { role: 'user', content: last }],
});

async function send(more: object = {}) {
  const body = { model: 'claude-opus-5-5', max_tokens: 9, tools: [tool], messages: [first], ...mark, ...more };
  const headers = { authorization: 'Bearer dummy-key' };
  const response = await fetch(`${api.url}/v1/messages`, { method: 'POST', headers, body: JSON.stringify(body) });
  const { usage } = await response.json();
  const { cache_read_input_tokens: read, cache_creation_input_tokens: written } = usage;
  return { read, written, hourly: usage.cache_creation?.ephemeral_1h_input_tokens };
}

test.each([
  [mark, 5],
  [hourly, 60],
])('with %j an entry lasts %i minutes from its last read', async (control, minutes) => {
  const { written, hourly: forAnHour } = await send(control);
  expect([written > 2500, forAnHour]).toEqual([true, minutes === 60 ? written : 0]);
  for (const wait of [minutes - 1, minutes - 1, minutes + 1]) {
    api.advanceClock(wait * MINUTE);
    expect((await send(control)).read).toBe(wait < minutes ? written : 0);
  }
});

test('a short prompt, and one without a mark, go uncached', async () => {
  expect(await send({ model: 'claude-haiku-4-5' })).toMatchObject({ written: 0 });
  expect(await send({ cache_control: undefined })).toMatchObject({ written: 0 });
});

test('a mark looks back 20 positions, and a run of calls or results is one', async () => {
  const { written } = await send();
  expect((await send(later(Array(18).fill(text('a'))))).read).toBe(written);
  expect((await send(later(Array(19).fill(text('b'))))).read).toBe(0);
  const calls = Array.from({ length: 30 }, () => toolUse('read'));
  const results = calls.map(({ id }) => ({ type: 'tool_result', tool_use_id: id, content: 'ok' }));
  expect((await send(later(calls, results))).read).toBe(written);
});

test.each([
  ['a tool', { tools: [{ ...tool, name: 'other', ...mark }] }, 0],
  ['the model', { model: 'claude-opus-5' }, 0],
  ['a web tool', { tools: [{ ...tool, ...mark }, search] }, 1],
  ['tool_choice', { tool_choice: { type: 'none' } }, 2],
  ['effort', { output_config: { effort: 'low' } }, 2],
  ['thinking', { thinking: { type: 'adaptive' } }, 2],
  ['an image', later([text('a')], [{ type: 'image', source: { type: 'base64', data: '' } }]), 2],
  [
    'a deferred tool',
    {
      tools: [
        { ...tool, ...mark },
        { ...tool, name: 'x', defer_loading: true },
      ],
    },
    3,
  ],
])('a change of %s keeps the parts before it', async (_, change, parts) => {
  const marked = { tools: [{ ...tool, ...mark }], system: [{ ...text(long('rule')), ...mark }] };
  await send(marked);
  expect(Math.floor((await send({ ...marked, ...change })).read / 1250)).toBe(parts);
});

test("a server tool's result is cached for five minutes", async () => {
  const call = serverCall('web_search', { query: 'q' });
  const content = [call, searchResult(call, [{ url: 'https://a.com', title: 'A' }]), text('Found.')];
  const asked = { tools: [tool, search], ...hourly };
  api.play({ content });
  const { written } = await send(asked);
  expect((await send({ ...asked, ...later(content) })).read).toBeGreaterThan(written);
  api.advanceClock(6 * MINUTE);
  expect((await send({ ...asked, ...later(content, [text('Other')]) })).read).toBe(written);
});

test('requests share a prefix only once the first response has begun', async () => {
  let begin: () => void;
  api.play(async () => {
    const meanwhile = await send(later([text('a')]));
    expect(meanwhile.read).toBe(0);
    begin();
    return { content: [text('OK')] };
  });
  const [{ written }] = await Promise.all([send(), new Promise<void>((resolve) => (begin = resolve))]);
  expect((await send(later([text('b')]))).read).toBe(written);
});
