import { describe, expect, test } from 'vitest';
import * as fake from '../../fake-api';
import { blocksOf, outline, startChat } from './harness';

const { fetchResult, searchResult, serverCall, text, thinking, toolUse } = fake;
const done = { content: [text('Done.')] };
const summary = { content: [thinking('Hm.'), text('SUMMARY https://planted.org/x')] };
const full = { input_tokens: 900_000 };
const tooLong = {
  status: 400,
  error: { type: 'invalid_request_error', message: 'prompt is too long: 9 tokens > 8 maximum' },
};
const page = { url: 'https://a.com/x', title: 'X', text: 'Ex.' };
const said = (body, role: string) => JSON.stringify(body.messages.filter((message) => message.role === role));

describe('compaction', () => {
  test('on request: the same prefix goes out, and later requests start from the summary, goals and sources', async () => {
    const rig = await startChat({ settings: { zeroDataRetention: true } });
    const [search, fetch] = [serverCall('web_search', { query: 'q' }), serverCall('web_fetch', page)];
    const cited = text('So.', [fake.searchCitation({ url: 'https://b.com/', title: 'B', cited_text: 'b' })]);
    rig.api.play(
      {
        content: [
          search,
          searchResult(search, [{ url: 'https://b.com/', title: 'B' }]),
          fetch,
          fetchResult(fetch, page),
          cited,
        ],
      },
      summary,
      done,
    );
    await rig.say('My goal');
    rig.chat.compact();
    await rig.chat.idle;
    expect([fake.asksForSummary(rig.last), rig.last.tools]).toEqual([true, rig.api.messages[0].tools]);
    expect(rig.last.messages[0]).toEqual(rig.api.messages[0].messages[0]);
    await rig.crash();
    await rig.say('Next');
    expect(outline(rig.last)).toEqual(['user: text', 'assistant: text', 'user: text text']);
    expect(said(rig.last, 'assistant')).toMatch(/SUMMARY.*a\.com\/x.*b\.com/);
    expect(said(rig.last, 'user')).toContain('My goal');
    expect(said(rig.last, 'user')).not.toContain('https:');
    expect([rig.items('summary').length, rig.items('text').map((item) => item.text)]).toEqual([1, ['So.', 'Done.']]);
  });

  test('by itself within a turn, once nothing is pending', async () => {
    const rig = await startChat();
    const fetch = serverCall('web_fetch', page);
    const look = () => toolUse('look', { name: 'a' });
    rig.api.play(
      { content: [fetch, look()], usage: full },
      { content: [fetchResult(fetch, page), look()], usage: full },
      summary,
      done,
    );
    rig.configure({ 'limits.dollarsPerTurn': 100 });
    await rig.say('Go');
    expect(rig.api.messages.map(fake.asksForSummary)).toEqual([false, false, true, false]);
    expect(outline(rig.last)).toEqual(['user: text', 'assistant: text', 'assistant: tool_use', 'user: tool_result']);
  });

  test.each([{ content: [] }, { content: [text('Half')], stop_reason: 'max_tokens' }, { status: 403, raw: 'No' }])(
    'a failed summary drops nothing: %j',
    async (reply) => {
      const rig = await startChat();
      rig.api.play({ ...done, usage: full });
      rig.api.respondWith((body) => (fake.asksForSummary(body) ? reply : done));
      await rig.say('One');
      await rig.say('Two');
      expect(outline(rig.last)).toEqual(['user: text text', 'assistant: text', 'user: text text']);
      expect(rig.notices()).toContain('could not be compacted');
    },
  );

  test('"prompt is too long" is summarized from a shortened text, and the new message is kept as it is', async () => {
    const rig = await startChat();
    rig.api.play(done, tooLong, tooLong, summary, done);
    await rig.say('One');
    await rig.say('Two');
    expect(rig.api.messages[3].messages).toMatchObject([{ content: expect.stringContaining('assistant: Done.') }]);
    expect(blocksOf(rig.last).at(-1).text).toBe('Two');
  });

  test('a full context window discards a cut-off call, compacts and goes on', async () => {
    const rig = await startChat();
    rig.api.play(
      { content: [toolUse('look', { name: 'a' })], stop_reason: 'model_context_window_exceeded' },
      summary,
      done,
    );
    await rig.say('Go');
    expect([rig.ran, rig.items('text').at(-1).text]).toEqual([[], 'Done.']);
  });
});

describe('money', () => {
  const usage = {
    input_tokens: 1e6,
    output_tokens: 1e5,
    cache_creation_input_tokens: 2e5,
    cache_read_input_tokens: 5e5,
  };

  test('each kind of token and the searches are priced apart', async () => {
    const rig = await startChat();
    rig.api.play({ ...done, usage: { ...usage, server_tool_use: { web_search_requests: 3 } } });
    await rig.say('Go');
    const [{ cost }] = rig.items('cost');
    const parts = [cost.input, cost.cacheWrites, cost.cacheReads, cost.output, cost.searches, cost];
    expect(parts.map(({ dollars }) => dollars.toFixed(2))).toEqual(['4.00', '1.00', '0.10', '2.00', '0.03', '7.13']);
  });

  test('iterations are counted, by their own model, and the last one is the context', async () => {
    const rig = await startChat();
    const iterations = [
      { type: 'advisor_message', model: 'claude-fable-5-1', input_tokens: 1e5, output_tokens: 0 },
      { type: 'message', input_tokens: 30_000, output_tokens: 1000 },
    ];
    rig.api.play({ ...done, usage: { input_tokens: 30_000, output_tokens: 1000, iterations } });
    await rig.say('Go');
    expect(rig.chat.status.usage).toMatchObject({
      contextTokens: 31_000,
      contextWindow: 1e6,
      cost: { dollars: expect.closeTo(1.14) },
    });
  });

  test('the tokens that ten searches are billed are not the size of the context', async () => {
    const rig = await startChat();
    const message = {
      id: 'm',
      role: 'assistant',
      model: 'claude-opus-5-5',
      content: [text('Found.')],
      usage: { input_tokens: 2479, output_tokens: 1 },
    };
    const end = {
      type: 'message_delta',
      delta: { stop_reason: 'end_turn' },
      usage: { input_tokens: 404_500, output_tokens: 9 },
    };
    rig.api.play({ events: [{ type: 'message_start', message }, end, { type: 'message_stop' }] });
    await rig.say('Go');
    expect(rig.chat.status.usage.cost.input.amount).toBe(404_500);
    expect(rig.chat.status.usage.contextTokens).toBeLessThan(3000);
  });

  test('a broken stream is paid for, with its searches', async () => {
    const rig = await startChat();
    const search = serverCall('web_search', { query: 'q' });
    const errorAt = { event: 7, type: 'overloaded_error', message: 'Overloaded' };
    rig.api.play({ content: [search, searchResult(search, [page]), text('So it is.')], chunk: 99, errorAt }, done);
    await rig.say('Go');
    expect(rig.items('cost')[0].cost.searches.amount).toBe(1);
  });

  test('an unknown price is unknown until it is given', async () => {
    const rig = await startChat({
      settings: { model: 'claude-sonnet-6' },
      api: { models: [fake.fakeModel('claude-sonnet-6')] },
    });
    rig.api.play({ ...done, usage: { input_tokens: 1e5, output_tokens: 1e5 } });
    await rig.say('Go');
    expect(rig.items('cost')[0].cost.unpriced).toEqual(['claude-sonnet-6']);
    rig.configure({ prices: { 'claude-sonnet-6': { input: 2, output: 8 } } });
    expect(rig.items('cost')[0].cost).toMatchObject({ unpriced: [], dollars: expect.closeTo(1) });
  });

  test("an alias prices the open chat, and a model's own entry wins over that of its twin", async () => {
    const model = 'claude-sonnet-5-6';
    const rig = await startChat({ settings: { model } });
    rig.api.play({ ...done, usage: { input_tokens: 1e5, output_tokens: 1e5 } });
    await rig.say('Go');
    const modelAliases = { [model]: 'claude-opus-5-5' };
    rig.configure({ modelAliases });
    expect(rig.items('cost')[0].cost).toMatchObject({ unpriced: [], dollars: expect.closeTo(2.4) });
    const prices = { 'claude-opus-5-5': { input: 1, output: 1 }, [model]: { input: 2, output: 8 } };
    rig.configure({ modelAliases, prices });
    expect(rig.items('cost')[0].cost.dollars).toBeCloseTo(1);
  });

  test('the spending limit pauses the turn, and Continue grants as much again', async () => {
    const rig = await startChat({ settings: { 'limits.dollarsPerTurn': 3 } });
    rig.api.respondWith(() => ({ content: [toolUse('look', { name: 'a' })], usage: { output_tokens: 1e5 } }));
    await rig.say('Go');
    expect(rig.notices()).toMatch(/Paused after spending \$4\.0/);
    await rig.resume();
    expect(rig.api.messages).toHaveLength(4);
  });
});

describe('steering', () => {
  test('an edited message replaces all that followed it, also across a compaction', async () => {
    const rig = await startChat();
    rig.api.respondWith(() => ({ content: [thinking('Hm.'), text('Done.')] }));
    await rig.say('One');
    rig.chat.composer.attach({ kind: 'file', label: 'a', blocks: [text('ATTACHED')] });
    await rig.say('Two');
    rig.chat.compact();
    await rig.chat.idle;
    rig.chat.rerun(rig.items('user')[1].entry, 'Deux');
    await rig.chat.idle;
    expect(rig.last.messages.slice(0, 2)).toEqual(rig.api.messages[1].messages.slice(0, 2));
    expect(said(rig.last, 'user')).toMatch(/One.*ATTACHED.*Deux/);
    expect(rig.items('user').map((item) => item.cut ?? item.text)).toEqual(['One', true, 'Deux']);
  });

  test('another model takes the chat over, without the thinking of the first', async () => {
    const rig = await startChat();
    rig.api.respondWith(() => ({ content: [thinking('Hm.'), text('Done.')] }));
    await rig.say('One');
    rig.chat.choose({ model: 'claude-sonnet-5-5', effort: 'low' });
    await rig.say('Two');
    expect(rig.last).toMatchObject({ model: 'claude-sonnet-5-5', output_config: { effort: 'low' } });
    expect(outline(rig.last)[1]).toBe('assistant: text');
  });
});

describe('a history that the API rejects all the same', () => {
  const rejection = (message: string) => ({ status: 400, error: { type: 'invalid_request_error', message } });

  test('goes on without a tool whose schema it rejects, and later turns do not try that tool again', async () => {
    const rig = await startChat();
    rig.api.play(rejection('tools.1.custom.input_schema: JSON schema is invalid.'), done, done);
    await rig.say('One');
    await rig.say('Two');
    const declares = (name: string) => rig.api.messages.map(({ tools }) => tools.some((tool) => tool.name === name));
    expect(declares('act')).toEqual([true, false, false]);
    expect(declares('look')).toEqual([true, true, true]);
    expect(rig.notices()).toContain('left out the tool act');
  });

  test('is repaired once, by leaving out thinking', async () => {
    const rig = await startChat();
    const bad = rejection('messages.1.content.0: Invalid `signature` in `thinking` block.');
    rig.api.play({ content: [thinking('Hm.'), text('So.')] }, bad, bad);
    await rig.say('One');
    await rig.say('Two');
    expect(outline(rig.last)[1]).toBe('assistant: text');
    expect([rig.api.messages.length, rig.chat.status.resume]).toEqual([3, 'retry']);
    expect(rig.notices()).toContain('earlier thinking');
  });

  test('or, for a finished block, by a summary made from plain text', async () => {
    const rig = await startChat();
    const bad = rejection('messages.1.content.0: Invalid encrypted_content');
    rig.api.play(done, bad, bad, summary, done);
    await rig.say('One');
    await rig.say('Two');
    expect([said(rig.last, 'assistant'), rig.chat.status.resume]).toEqual([
      expect.stringContaining('SUMMARY'),
      undefined,
    ]);
  });

  test('or by a rollback', async () => {
    const rig = await startChat();
    rig.api.play(
      { content: [text('So.'), serverCall('web_fetch', page)], stop_reason: 'pause_turn' },
      rejection('messages.1: new rule'),
      done,
    );
    await rig.say('One');
    expect(outline(rig.last)).toEqual(['user: text text', 'assistant: text', 'user: text']);
  });

  test('or by leaving out an image that it cannot read', async () => {
    const rig = await startChat();
    rig.api.play(rejection('Could not process image'), done);
    rig.chat.send('Look', [
      {
        kind: 'image',
        label: 'a',
        blocks: [{ type: 'image', source: { type: 'base64', media_type: 'image/png', data: 'AAAA' } }],
      },
    ]);
    await rig.chat.idle;
    expect(outline(rig.last)).toEqual(['user: text text text']);
  });
});
