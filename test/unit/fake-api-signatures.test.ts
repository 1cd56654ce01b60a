import { afterAll, expect, onTestFinished, test } from 'vitest';
import {
  serverCall,
  startFakeApi,
  text,
  thinking,
  toolSearchResult,
  type Block,
  type FakeApiOptions,
} from '../fake-api';
import { assistant, customTool, post, question, user } from './fake-api-probe';

const BOUND = 'Invalid `signature` in `thinking` block. The block is bound to a different conversation.';
const finder = { type: 'tool_search_tool_bm25_20251119', name: 'tool_search_tool_bm25' };
const search = { type: 'web_search_20260318', name: 'web_search', allowed_domains: ['a.com'] };
const loaded = customTool('loaded', { defer_loading: true });
const setup = {
  system: 'Be brief.',
  tools: [finder, search, loaded],
  thinking: { type: 'adaptive', display: 'summarized' },
};

/** Two responses with three thinking blocks, from a server that is gone by the time they are checked. */
async function converse(model: string, options?: FakeApiOptions) {
  const issuer = await startFakeApi(options);
  const finding = serverCall(finder.name, { query: 'q' });
  issuer.play(
    {
      content: [
        thinking('one'),
        text(''),
        finding,
        toolSearchResult(finding, ['loaded']),
        thinking('two'),
        text('First'),
      ],
    },
    { content: [thinking('three'), text('Second')] },
  );
  const first = (await post(issuer, { ...setup, model })).content.filter((block) => block.text !== '');
  const second = (await post(issuer, { ...setup, model, messages: [question, assistant(...first), question] })).content;
  await issuer.close();
  const edited = (edit: (block: Block) => Block | [] = (block) => block) => ({
    messages: [question, assistant(...first.flatMap(edit)), question, assistant(...second.flatMap(edit)), question],
  });
  return { first, edited, request: { ...setup, model, ...edited() } };
}

const { first, edited, request } = await converse('claude-opus-5-5');
const without = (...thoughts: string[]) => edited((block) => (thoughts.includes(block.thinking ?? '') ? [] : block));
const reworded = (thought: string) =>
  edited((block) => (block.thinking === thought ? { ...block, thinking: 'other' } : block));
const otherPolicy = { tools: [finder, { ...search, allowed_domains: ['b.com'] }, loaded] };
const cache_control = { type: 'ephemeral' };

const api = await startFakeApi();
api.respondWith(() => ({ content: [thinking('more'), text('ok')] }));
afterAll(() => api.close());

test.each([
  ['nothing changed', {}],
  ['other parameters changed', { max_tokens: 99, output_config: { effort: 'low' } }],
  ['keys reordered', edited((block) => Object.fromEntries(Object.entries(block).reverse()) as Block)],
  [
    'breakpoints added',
    {
      system: [{ ...text('Be brief.'), cache_control }],
      ...edited((block) => (block.text ? { ...block, cache_control } : block)),
    },
  ],
  ['an unreferenced deferred tool added', { tools: [...setup.tools, customTool('new', { defer_loading: true })] }],
  ['thinking removed from the start', without('one', 'two')],
  ['thinking removed from the end', without('two', 'three')],
  ['all thinking removed and the prompt changed', { ...without('one', 'two', 'three'), system: 'Other' }],
  ['the tail cut inside a response', { messages: [question, assistant(...first.slice(0, 4)), user(text('Stop'))] }],
  [
    'a response split in two messages',
    { messages: [question, assistant(...first.slice(0, 2)), assistant(...first.slice(2)), question] },
  ],
  [
    'signatures from elsewhere',
    { system: 'Other', ...edited((block) => (block.signature ? { ...block, signature: 'EqQB' } : block)) },
  ],
])('accepts a history with %s, and the turn after it', async (_change, change) => {
  const next = { ...request, ...change };
  const { content, error } = await post(api, next);
  expect(error).toBeUndefined();
  expect(
    (await post(api, { ...next, messages: [...next.messages, assistant(...content), question] })).error,
  ).toBeUndefined();
});

test.each([
  ['another system prompt', { system: 'Other' }, `messages.1.content.0: ${BOUND}`],
  ['another tool', { tools: [...setup.tools, customTool('new')] }, BOUND],
  ['another domain list', otherPolicy, BOUND],
  [
    'a referenced deferred tool changed',
    { tools: [finder, search, { ...loaded, description: 'New' }] },
    `messages.1.content.3: ${BOUND}`,
  ],
  [
    'earlier text changed',
    edited((block) => (block.text === 'First' ? text('1st') : block)),
    `messages.3.content.0: ${BOUND}`,
  ],
  ['thinking removed from the middle', without('two'), BOUND],
  ['the latest thinking reworded', reworded('three'), 'blocks in the latest assistant message cannot be modified'],
  ['earlier thinking reworded', reworded('one'), 'Invalid `signature` in `thinking` block'],
])('rejects a history with %s', async (_change, change, message) => {
  expect((await post(api, { ...request, ...change })).error?.message).toContain(message);
});

test('lets a mismatch pass when the request asks to drop such blocks', async () => {
  const dropping = { type: 'adaptive', block_binding: { prefix_mismatch_behavior: 'drop_block' } };
  const headers = { 'anthropic-beta': 'thinking-binding-controls-2026-08-01' };
  expect((await post(api, { ...request, system: 'Other', thinking: dropping }, headers)).status).toBe(200);
});

test('protects only the text of thinking on an older model', async () => {
  const older = await converse('claude-opus-5');
  expect((await post(api, { ...older.request, system: 'Other' })).status).toBe(200);
  const change = older.edited((block) => (block.thinking === 'three' ? { ...block, thinking: 'other' } : block));
  expect((await post(api, { ...older.request, ...change })).error?.message).toContain('cannot be modified');
});

test('can leave domain lists out of the binding', async () => {
  const options = { unverified: { signaturesBindToolPolicy: false } };
  const lenient = await startFakeApi(options);
  onTestFinished(() => lenient.close());
  lenient.play({ content: [] });
  expect(
    (await post(lenient, { ...(await converse('claude-opus-5-5', options)).request, ...otherPolicy })).status,
  ).toBe(200);
});

test('sends thinking without its text unless asked for it', async () => {
  expect((await post(api)).content[0]).toEqual({
    type: 'thinking',
    thinking: '',
    signature: expect.stringMatching(/./),
  });
  expect(first[0]?.thinking).toBe('one');
});
