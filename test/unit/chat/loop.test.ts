import { describe, expect, test } from 'vitest';
import { codeResult, fetchResult, searchResult, serverCall, text, thinking, toolUse } from '../../fake-api';
import { blocksOf, outline, startChat, until } from './harness';

const done = { content: [text('Done.')] };
const page = { url: 'https://example.com/a', title: 'A', text: 'Alpha.' };

describe('requests', () => {
  test('each one extends the one before, with caching, thinking and the same tools', async () => {
    const rig = await startChat();
    rig.api.play({ content: [thinking('Hm.'), toolUse('look', { name: 'a' })] }, done, done);
    await rig.say('First');
    await rig.say('Second');
    const [first, second, third] = rig.api.messages;
    expect(first).toMatchObject({ cache_control: { type: 'ephemeral' }, thinking: { type: 'adaptive' } });
    expect(second.messages.slice(0, 1)).toEqual(first.messages);
    expect(third.messages.slice(0, 3)).toEqual(second.messages);
    expect([third.tools, third.system]).toEqual([first.tools, first.system]);
  });

  test('a model without scripts or adaptive thinking gets direct web tools and a budget', async () => {
    const rig = await startChat({ settings: { model: 'claude-haiku-4-5', effort: 'high' } });
    rig.api.play(done);
    await rig.say('Hi');
    expect(rig.last.thinking).toMatchObject({ type: 'enabled' });
    expect(rig.last.output_config).toBeUndefined();
    expect(rig.last.tools.find(({ name }) => name === 'web_search').allowed_callers).toEqual(['direct']);
  });

  test('empty text and empty responses are left out, and half an emoji is never sent', async () => {
    const rig = await startChat();
    rig.api.play({ content: [text(''), toolUse('look', { name: 'a' })] }, { content: [] }, done);
    await rig.say('Cut \ud83d');
    await rig.say('More');
    expect(outline(rig.last)).toEqual([
      'user: text text',
      'assistant: tool_use',
      'user: tool_result',
      'user: text text',
    ]);
    expect(blocksOf(rig.last)[1].text).toBe('Cut \ufffd');
  });
});

describe('mixed turns', () => {
  test('the server call waits for the local one, and what the user types waits for both', async () => {
    const rig = await startChat();
    const [fetch, act, look] = [
      serverCall('web_fetch', page),
      toolUse('act', { name: 'a' }),
      toolUse('look', { name: 'b' }),
    ];
    rig.api.play({ content: [fetch, act] }, { content: [fetchResult(fetch, page), look] }, done);
    const turn = rig.say('Go');
    await rig.asked(act);
    expect(rig.card(fetch).state).toBe('waiting');
    rig.chat.send('And this');
    await rig.allow(act);
    await turn;
    expect(outline(rig.api.messages[1]).at(-1)).toBe('user: tool_result');
    expect(blocksOf(rig.last).at(-1).text).toBe('And this');
    expect(rig.card(fetch)).toMatchObject({ state: 'done', output: 'Alpha.' });
  });

  test('the container of a filtering script goes back, though no code tool was asked for', async () => {
    const rig = await startChat();
    const script = serverCall('code_execution', { code: 'x' });
    rig.api.play(
      { content: [script, toolUse('look', { name: 'a' })], container: 'container_1' },
      { content: [codeResult(script), text('Done.')], container: null, whole: true },
      done,
    );
    await rig.say('Go');
    await rig.say('Again');
    expect(rig.api.messages.map((body) => body.container)).toEqual([undefined, 'container_1', 'container_1']);
  });

  test('a container that is gone is dropped after one try, with a note', async () => {
    const rig = await startChat();
    const script = serverCall('code_execution', { code: 'x' });
    rig.api.play({ content: [script, codeResult(script), text('Ran.')], container: 'container_1' }, done);
    await rig.say('Go');
    rig.api.expireContainer('container_1');
    await rig.crash();
    await rig.say('Days later');
    expect(rig.api.messages.map((body) => body.container)).toEqual([undefined, 'container_1', undefined]);
    expect(rig.notices()).toContain('sandbox was reset');
  });

  test('one passing server error does not cost a live container', async () => {
    const rig = await startChat();
    const script = serverCall('code_execution', { code: 'x' });
    const passing = { status: 500, error: { type: 'api_error', message: 'Internal server error' } };
    rig.api.play({ content: [script, codeResult(script), text('Ran.')], container: 'container_1' }, passing, done);
    await rig.say('Go');
    await rig.say('Again');
    expect(rig.last.container).toBe('container_1');
  });

  test('a container that dies under a pending script takes the script with it', async () => {
    const rig = await startChat();
    const [script, act] = [serverCall('code_execution', { code: 'x' }), toolUse('act', { name: 'a' })];
    rig.api.play({ content: [text('So.'), script, act], container: 'container_1' }, done);
    const turn = rig.say('Go');
    await rig.asked(act);
    rig.api.expireContainer('container_1');
    await rig.allow(act);
    await turn;
    expect(outline(rig.last)).toEqual(['user: text text', 'assistant: text', 'user: text', 'user: text']);
    expect(blocksOf(rig.last).at(-2).text).toContain('act (act a): ran');
  });
});

describe('pauses', () => {
  const pauses = (length: number) => {
    const calls = Array.from({ length }, (_, n) => serverCall('web_search', { query: `q${n}` }));
    const replies = calls.map((call, n) => ({
      content: [...(n > 0 ? [searchResult(calls[n - 1], [page])] : []), thinking(`t${n}`), call],
      stop_reason: 'pause_turn',
    }));
    return [...replies, { content: [searchResult(calls.at(-1), [page]), text('Done.')] }];
  };

  test('every paused response is kept, and no user message is added', async () => {
    const rig = await startChat();
    rig.api.play(...pauses(3));
    await rig.say('Research');
    expect(rig.last.messages.map(({ role }) => role)).toEqual(['user', 'assistant', 'assistant', 'assistant']);
    expect(rig.items('call').map(({ state }) => state)).toEqual(['done', 'done', 'done']);
  });

  test('the limit offers Continue, which resumes the turn as it stands, also after a reload', async () => {
    const rig = await startChat({ settings: { 'limits.continuations': 2 } });
    rig.api.play(...pauses(4));
    await rig.say('Research');
    expect(rig.api.messages).toHaveLength(3);
    await rig.crash();
    expect(rig.chat.status.resume).toBe('continue');
    await rig.resume();
    expect(rig.last.messages.filter(({ role }) => role === 'user')).toHaveLength(1);
    expect(rig.items('text').at(-1).text).toBe('Done.');
  });

  test('Stop after nine pauses keeps the eight finished searches', async () => {
    const rig = await startChat();
    rig.api.play(...pauses(9).slice(0, 9), { ...done, holdAt: { event: 0, until: new Promise(() => {}) } }, done);
    const turn = rig.say('Research');
    await until(() => rig.api.messages.length === 10);
    rig.chat.stop();
    await turn;
    await rig.say('Sum up');
    const types = blocksOf(rig.last).map(({ type }) => type);
    expect(types.filter((type) => type === 'web_search_tool_result')).toHaveLength(8);
    expect(types.slice(-4)).toEqual(['web_search_tool_result', 'text', 'text', 'text']);
    expect(rig.items('call').at(-1)).toMatchObject({ state: 'stopped', cut: true });
  });

  test('a new message in place of Continue rolls the pending call back', async () => {
    const rig = await startChat({ settings: { 'limits.continuations': 1 } });
    rig.api.play(...pauses(2).slice(0, 2), done);
    await rig.say('Research');
    await rig.say('Never mind');
    expect(blocksOf(rig.last).filter(({ type }) => type === 'server_tool_use')).toHaveLength(1);
  });

  test('the step limit offers Continue', async () => {
    const rig = await startChat({ settings: { 'limits.steps': 2 } });
    rig.api.respondWith(() => ({ content: [toolUse('look', { name: 'a' })] }));
    await rig.say('Loop');
    expect([rig.ran.length, rig.chat.status.resume]).toEqual([2, 'continue']);
  });
});

describe('stop reasons', () => {
  const cutOff = () => ({
    content: [toolUse('look', { name: 'a' })],
    truncatedInput: '{"name":"a","rest":"half',
    stop_reason: 'max_tokens',
  });

  test('a call cut by the output limit never runs, and is asked for again with more room', async () => {
    const rig = await startChat();
    rig.api.play(cutOff(), cutOff());
    await rig.say('Write');
    expect(rig.ran).toEqual([]);
    expect(rig.api.messages.map((body) => body.max_tokens)).toEqual([32_000, 128_000]);
    expect(outline(rig.last)).toEqual(['user: text text']);
    expect(rig.notices()).toContain('output limit');
  });

  test('text cut by the output limit is kept, and the rest is asked for', async () => {
    const rig = await startChat();
    rig.api.play({ content: [text('Half')], stop_reason: 'max_tokens' }, done);
    await rig.say('Write');
    expect(outline(rig.last)).toEqual(['user: text text', 'assistant: text', 'user: text']);
  });

  test.each([
    ['refusal', 'declined'],
    ['schema_enforcement_failed', 'valid tool call'],
    ['server_timeout', 'too long'],
    ['something_new', 'something_new'],
  ])('%s runs nothing, says why, and leaves the chat usable', async (stop_reason, words) => {
    const rig = await startChat();
    rig.api.play({ content: [text('Part'), toolUse('look', { name: 'a' })], stop_reason }, done);
    await rig.say('Go');
    expect(rig.notices()).toContain(words);
    await rig.say('Next');
    expect(rig.ran).toEqual([]);
    expect(outline(rig.last)).toEqual(['user: text text', 'user: text text']);
  });
});

test('an unknown tool, a bad input, a throwing tool and a denial are errors, and the turn goes on', async () => {
  const rig = await startChat();
  const act = toolUse('act', { name: 'c' });
  rig.api.play(
    { content: [toolUse('nope'), toolUse('look', { name: [1] }), toolUse('look', { name: 'b', fail: true }), act] },
    done,
  );
  const turn = rig.say('Go');
  await rig.asked(act);
  rig.chat.answer(act.id, { allow: false });
  await turn;
  const results = blocksOf(rig.last).filter(({ type }) => type === 'tool_result');
  expect(results.map((result) => result.is_error)).toEqual([true, true, true, true]);
  expect(results.map(({ content }) => content).join()).toMatch(/no tool named nope[^]*not valid[^]*b broke[^]*denied/);
  expect(rig.ran).toEqual(['b']);
});
