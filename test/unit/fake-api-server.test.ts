import Anthropic from '@anthropic-ai/sdk';
import { afterAll, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import {
  codeResult,
  defaultModels,
  documentCitation,
  editorResult,
  fetchResult,
  searchCitation,
  searchResult,
  serverCall,
  startFakeApi,
  text,
  thinking,
  toolError,
  toolUse,
} from '../fake-api';
import { post, sdkClient } from './fake-api-probe';

const api = await startFakeApi({ apiKey: 'dummy' });
afterAll(() => api.close());
beforeEach(() => api.reset());

const client = sdkClient(api);
const params = {
  model: 'claude-opus-5-5',
  max_tokens: 4096,
  thinking: { type: 'adaptive', display: 'summarized' },
  messages: [{ role: 'user', content: 'Why?' }],
} satisfies Anthropic.Beta.MessageCreateParams;

function watch() {
  const stream = client.beta.messages.stream(params);
  const events: Anthropic.Beta.BetaRawMessageStreamEvent[] = [];
  stream.on('streamEvent', (event) => events.push(structuredClone(event)));
  return { stream, events, message: stream.finalMessage() };
}

const page = { url: 'https://example.com', title: 'Example' };
const script = serverCall('code_execution', { code: 'print("😀")' });
const searching = serverCall('web_search', { query: 'q' }, { script });
const fetching = serverCall('web_fetch', { url: page.url });
const failing = serverCall('bash_code_execution', { command: 'ls' });
const editing = serverCall('text_editor_code_execution', { command: 'create', path: 'a' });
const research = [
  script,
  searching,
  searchResult(searching, [page]),
  codeResult(script, { stdout: 'x', files: ['file_1'] }),
  fetching,
  fetchResult(fetching, { ...page, text: 'Body' }),
  failing,
  toolError(failing, 'unavailable'),
  editing,
  editorResult(editing),
  text('It is so 😀😀.', [
    searchCitation({ ...page, cited_text: 'so' }),
    documentCitation({ document_index: 0, cited_text: 'Body' }),
  ]),
  toolUse('read', { path: 'a.ts', lines: [1, 2] }),
];

test.each([{}, { chunk: 1 }, { whole: true }, { delayMs: 1 }])(
  'a stream with %j accumulates to the script',
  async (delivery) => {
    api.play({
      content: [thinking('Hm, so.'), ...research],
      container: 'container_1',
      usage: { output_tokens: 7 },
      ...delivery,
    });
    const message = await watch().message;
    expect(message.content).toEqual([{ ...thinking('Hm, so.'), signature: expect.stringMatching(/./) }, ...research]);
    expect(message).toMatchObject({
      stop_reason: 'tool_use',
      container: { id: 'container_1' },
      usage: { output_tokens: 7, server_tool_use: { web_search_requests: 1, web_fetch_requests: 1 } },
    });
  },
);

test('accepts the echo of what the SDK accumulated', async () => {
  api.play({ content: [...research.slice(0, -1), thinking('So.'), text('Done')] }, { content: [] });
  const { content } = await watch().message;
  const messages = [...params.messages, { role: 'assistant' as const, content }, ...params.messages];
  await client.beta.messages.stream({ ...params, messages }).finalMessage();
  expect(api.requests.map((request) => request.status)).toEqual([200, 200]);
});

test('orders and shapes events as the real API does', async () => {
  api.play({ content: research, chunk: 1 });
  const { events, message, stream } = watch();
  await message;
  const starts = events.flatMap((event) => (event.type === 'content_block_start' ? [event.content_block] : []));
  const deltas = (index: number) =>
    events.flatMap((event) => (event.type === 'content_block_delta' && event.index === index ? [event.delta] : []));
  expect(starts.slice(0, 4)).toEqual([{ ...script, input: {} }, ...research.slice(1, 4)]);
  expect(deltas(1)).toEqual([]);
  expect(
    deltas(10)
      .slice(0, 3)
      .map((delta) => delta.type),
  ).toEqual(['citations_delta', 'citations_delta', 'text_delta']);
  expect(deltas(10)).toContainEqual({ type: 'text_delta', text: '😀' });
  expect(events[0]).toMatchObject({ message: { container: null, content: [] } });
  expect(events.at(-2)).toMatchObject({ delta: { container: { id: expect.stringMatching(/^container_/) } } });
  expect(stream.request_id).toMatch(/^req_/);
});

test('answers with JSON when no stream is asked for', async () => {
  api.play({ content: research });
  expect((await client.beta.messages.create(params)).content).toEqual(research);
});

test('holds before a block until released', async () => {
  let release = () => {};
  api.play({
    content: [text('a'), text('b')],
    holdAt: { block: 1, until: new Promise<void>((resolve) => (release = resolve)) },
  });
  const { events, message } = watch();
  await vi.waitFor(() => expect(events).toHaveLength(4));
  await client.models.list();
  expect(events).toHaveLength(4);
  release();
  expect((await message).content).toEqual([text('a'), text('b')]);
});

test('serves on after a client leaves a held stream', async () => {
  api.play({ content: [text('a')], holdAt: { event: 2, until: new Promise(() => {}) } }, { content: [text('b')] });
  const { events, message, stream } = watch();
  await vi.waitFor(() => expect(events).toHaveLength(2));
  stream.abort();
  await expect(message).rejects.toThrow(Anthropic.APIUserAbortError);
  expect((await watch().message).content).toEqual([text('b')]);
  expect(api.rejections).toEqual([]);
});

test('drops the connection or sends an error mid-stream', async () => {
  api.play(
    { content: [text('a')], dropAt: 3 },
    { content: [text('a')], errorAt: { event: 3, type: 'overloaded_error', message: 'Overloaded' } },
  );
  await expect(watch().message).rejects.toThrow(/terminated|connection/i);
  const { events, message } = watch();
  await expect(message).rejects.toMatchObject({ status: undefined, type: 'overloaded_error' });
  expect(events).toHaveLength(3);
});

test('cuts the input of the last call', async () => {
  api.play({
    content: [toolUse('write')],
    truncatedInput: '{"path":"a.ts","content":"half',
    stop_reason: 'max_tokens',
  });
  expect(await watch().message).toMatchObject({ stop_reason: 'max_tokens', content: [{ input: { path: 'a.ts' } }] });
});

test('plays errors and gateway pages without counting them as rejections', async () => {
  api.play(
    { status: 429, error: { type: 'rate_limit_error', message: 'Slow down' }, headers: { 'retry-after': '3' } },
    { status: 502, raw: '<h1>Bad gateway</h1>', contentType: 'text/html' },
  );
  await expect(watch().message).rejects.toSatisfy(
    (error) => error.status === 429 && error.headers.get('retry-after') === '3',
  );
  await expect(watch().message).rejects.toThrow('502 <h1>Bad gateway</h1>');
  expect(api.rejections).toEqual([]);
});

test('plays the queue, then the responder, and spends nothing on a rejected request', async () => {
  api.play((body) => Promise.resolve({ content: [text(body.model)] }));
  api.respondWith(() => ({ content: [text('rest')] }));
  await post(api, { top_k: 1 });
  expect((await post(api)).content).toEqual([text('claude-opus-5-5')]);
  expect((await post(api)).content).toEqual([text('rest')]);
  expect(api.requests).toMatchObject(
    [400, 200, 200].map((status) => ({ method: 'POST', path: '/v1/messages', status })),
  );
  expect(api.messages.map((body) => body.top_k)).toEqual([1, undefined, undefined]);
});

test('reports a script that throws or runs out', async () => {
  api.play(() => Promise.reject(new Error('Oops')));
  expect([(await post(api)).status, (await post(api)).status]).toEqual([400, 400]);
  expect(api.rejections).toEqual([expect.stringContaining('Oops'), expect.stringContaining('ran out')]);
});

test.each(['Bearer other', 'Bearer', ''])('answers the authorization %j with 401', async (authorization) => {
  expect((await post(api, {}, { authorization })).status).toBe(401);
});

test('neither checks nor keeps requests for a benchmark', async () => {
  const fast = await startFakeApi({ validate: false, keepRequests: false });
  onTestFinished(() => fast.close());
  fast.play({ content: [] });
  expect((await post(fast, { top_k: 1 })).status).toBe(200);
  expect([...fast.requests, ...fast.messages]).toEqual([]);
});

test('lists models page by page, and describes one', async () => {
  const ids = [];
  for await (const model of client.beta.models.list({ limit: 4 })) ids.push(model.id);
  expect(ids).toEqual(defaultModels.map((model) => model.id));
  expect(api.requests).toHaveLength(3);
  expect(await client.beta.models.retrieve('claude-haiku-4-5')).toMatchObject({
    display_name: 'Claude Haiku 4.5',
    max_tokens: 64_000,
    capabilities: { code_execution: { supported: false }, thinking: { types: { enabled: { supported: true } } } },
  });
  await expect(client.beta.models.retrieve('claude-nope')).rejects.toThrow(Anthropic.NotFoundError);
});
