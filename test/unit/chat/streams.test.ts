import { describe, expect, test } from 'vitest';
import { SILENCE } from '../../../src/api/faults/silence';
import { text, toolUse } from '../../fake-api';
import { connectWith, never, startChat, until } from './harness';

const done = { content: [text('Done.')] };
const frames = (...events) =>
  events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('');
const raw = (body: string) => ({ status: 200, raw: body, contentType: 'text/event-stream' });
const start = { type: 'message_start', message: { role: 'assistant', content: [] } };
const block = (content_block) => [
  { type: 'content_block_start', index: 0, content_block },
  { type: 'content_block_stop', index: 0 },
];
const end = { type: 'message_delta', delta: { stop_reason: 'end_turn' } };
const stop = { type: 'message_stop' };

describe('a gateway that bends the protocol', () => {
  test('a whole call under end_turn runs', async () => {
    const rig = await startChat();
    rig.api.play({ content: [toolUse('look', { name: 'a' })], stop_reason: 'end_turn' }, done);
    await rig.say('Go');
    expect([rig.ran, rig.items('text').length, rig.notices()]).toEqual([['a'], 1, '']);
  });

  test.each([
    ['no usage', frames(start, ...block(text('Dönë.')), end, stop)],
    ['a usage of null', frames(start, ...block(text('Dönë.')), { ...end, usage: null }, stop)],
    ['no message_stop', frames(start, ...block(text('Dönë.')), end)],
    ['no last blank line', frames(start, ...block(text('Dönë.')), end, stop).trimEnd()],
    [
      'CRLF and [DONE]',
      `${frames(start, ...block(text('Dönë.')), end, stop)}data: [DONE]\n\n`.replaceAll('\n', '\r\n'),
    ],
  ])('with %s the answer arrives, and its cost is estimated', async (_, body) => {
    const rig = await startChat();
    rig.api.play(raw(body));
    await rig.say('Go');
    await rig.crash();
    expect([rig.items('text'), rig.notices(), rig.api.messages.length]).toMatchObject([[{ text: 'Dönë.' }], '', 1]);
    const { estimated, input, output } = rig.chat.status.usage.cost;
    expect([estimated, input.amount > 100, output.amount > 0]).toEqual([true, true, true]);
  });

  test.each([
    ["another API's events", raw('data: {"choices":[{"delta":{"content":"Hi"}}]}\n\ndata: [DONE]\n\n'), /no message/],
    ['an event that is not JSON', raw(`${frames(start)}event: content_block_start\ndata: {oops\n\n`), /not JSON/],
    ['two beginnings', raw(frames(start, start)), /out of order/],
    ['an event without its delta', raw(frames(start, { type: 'message_delta' })), /lacked a part/],
    ['a block that is null', raw(frames(start, ...block(null), end, stop)), /lacked a part/],
    [
      'a call without an id',
      raw(frames(start, ...block({ type: 'tool_use', name: 'look', input: {} }), end, stop)),
      /lacked/,
    ],
    [
      'half a call under end_turn',
      { content: [toolUse('look')], truncatedInput: '{"name":"a","x":"ha', stop_reason: 'end_turn' },
      /incomplete or not JSON, so nothing was run/,
    ],
  ])('%s gives one error that names the host, and the chat goes on', async (_, reply, words) => {
    const rig = await startChat();
    rig.api.play(reply, done);
    await rig.say('Go');
    expect([rig.api.messages.length, rig.ran]).toEqual([1, []]);
    expect(rig.notices()).toMatch(/^The answer from 127\.0\.0\.1:\d+ could not be read/);
    expect(rig.notices()).toMatch(words);
    await rig.crash();
    await rig.resume();
    expect(rig.items('text').at(-1).text).toBe('Done.');
  });

  test.each([
    [{ status: 503, raw: 'no healthy upstream' }, /answered 503: it is down.*no healthy upstream.*whoever runs/],
    [
      { status: 400, error: { type: 'invalid_request_error', message: 'Invalid model name passed in' } },
      /know this model.*modelAliases/,
    ],
  ])('the cause of %j is named', async (reply, words) => {
    const rig = await startChat();
    rig.api.respondWith(() => reply);
    await rig.say('Go');
    expect(rig.notices()).toMatch(words);
  });
});

describe('a silence', () => {
  const stalled = { content: [text('Half')], holdAt: { event: 1, until: never } };
  const kinds = [
    ['a dead stream', stalled, /^Nothing (has come|came) from 127/],
    ['a gateway that accepts and hangs', () => never, /^Nothing (has come|came) from 127/],
    ['nothing but pings', { ...stalled, pingMs: 5 }, /connected.*no progress/],
  ];

  test('is told within a minute, and pings are waited for longer than any server call takes', () => {
    expect(SILENCE.tellMs + SILENCE.checkMs).toBeLessThan(60_000);
    expect(SILENCE.stuckMs).toBeGreaterThan(5 * 60_000);
  });

  test.each(kinds)('%s is told, and Retry sends the request again', async (_, reply, words) => {
    const rig = await startChat();
    connectWith(rig, { silence: { ...SILENCE, checkMs: 5, tellMs: 100 } });
    rig.api.play(reply, done);
    const turn = rig.say('Go');
    await until(() => rig.api.messages.length === 1 && words.test(rig.chat.status.silence ?? ''));
    expect(rig.chat.status).toMatchObject({
      startedAt: expect.any(Number),
      silence: expect.stringMatching(/up to \d+ minutes/),
    });
    rig.chat.resume();
    await turn;
    expect([rig.items('text').at(-1).text, rig.notices(), rig.chat.status.silence]).toEqual(['Done.', '', undefined]);
  });

  test.each(kinds)('%s ends at its limit, and is not paid for again', async (kind, reply, words) => {
    const rig = await startChat();
    const silence = { ...SILENCE, checkMs: 5 };
    connectWith(rig, { silence });
    rig.api.play(reply);
    const turn = rig.say('Go');
    await until(() => rig.api.messages.length === 1);
    silence[kind.includes('pings') ? 'stuckMs' : 'deadMs'] = 50;
    await turn;
    expect([rig.notices(), rig.api.messages.length, rig.chat.status.resume]).toEqual([
      expect.stringMatching(words),
      1,
      'retry',
    ]);
  });

  test('passes when the stream goes on', async () => {
    const rig = await startChat();
    connectWith(rig, { silence: { ...SILENCE, checkMs: 5, tellMs: 20 } });
    const told = until(() => rig.api.messages.length && rig.chat.status.silence);
    rig.api.play({ ...done, holdAt: { event: 1, until: told } });
    await Promise.all([rig.say('Go'), told]);
    expect([rig.notices(), rig.api.messages.length, rig.chat.status.silence]).toEqual(['', 1, undefined]);
  });
});

test('a long input is streamed eagerly, and its card shows how much has come', async () => {
  const rig = await startChat();
  const call = toolUse('act', { name: 'x'.repeat(9000) });
  rig.api.play({ content: [call], chunk: 1000, holdAt: { event: 9, until: never } });
  void rig.say('Go');
  await until(() => rig.card(call)?.meta === '6 KB so far');
  expect(rig.last.tools.filter((tool) => tool.eager_input_streaming).map(({ name }) => name)).toEqual(['act']);
});
