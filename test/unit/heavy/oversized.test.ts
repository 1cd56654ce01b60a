import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { attachMedia } from '../../../src/chat/composer/attach';
import { builtInTools } from '../../../src/tools';
import { defineTool } from '../../../src/tools/tool';
import * as fake from '../../fake-api';
import { blocksOf, startChat } from '../chat/harness';
import { delegate, research, resultOf } from '../chat/subagents';
import { screenshot } from '../tools/screenshot';

const { text, thinking, toolUse } = fake;
const done = { content: [text('Done.')] };
const tooLong = {
  status: 400,
  error: { type: 'invalid_request_error', message: 'prompt is too long: 210000 tokens > 200000 maximum' },
};
const SMALL_MODEL = { model: 'claude-haiku-4-5' };
const logOf = (chars: number) => `${'ERROR at 0x1f\n'.repeat(chars / 14)}Why does it fail?`;
const range = (length: number) => Array.from({ length }, (_, index) => index);
const holds = (body, part: string) => JSON.stringify(body.messages).includes(JSON.stringify(part).slice(1, -1));
const image = (name: string) => attachMedia(name, 100, async () => screenshot(100));

/** An API that finds every request over this many characters too long. */
const takingUpTo = (chars: number) => (body) => (JSON.stringify(body.messages).length > chars ? tooLong : done);

describe('a message that cannot fit', () => {
  test('is refused before anything is sent, stays in the composer, and can go as a file', async () => {
    const rig = await startChat();
    const log = logOf(5e6);
    rig.chat.composer.attach(await image('a.png'));
    await rig.say(log);
    expect(rig.chat.status).toMatchObject({
      refused: expect.stringMatching(/not sent.*5\.0 MB, or about 1,429,000 tokens.*takes 1,000,000/),
      attached: [{ label: 'a.png' }],
    });
    expect([rig.chat.folder.meta.draft === log, rig.api.messages.length]).toEqual([true, 0]);

    rig.chat.refusal.savedAs('log.txt');
    const { draft } = rig.chat.folder.meta;
    expect(draft).toMatch(
      /^ERROR at 0x1f\n.{500,700}\(5\.0 MB\) is in the file log\.txt.{500,700}Why does it fail\?$/s,
    );
    expect(rig.chat.status.refused).toBeUndefined();
  });

  test('is refused as an edit of a message, during a turn and as a note on a card, and nothing else changes', async () => {
    const rig = await startChat({ settings: SMALL_MODEL });
    const [log, call] = [logOf(1e6), toolUse('act', { name: 'a' })];
    const refuses = (act: () => unknown) => {
      rig.chat.setDraft('');
      rig.chat.refusal.dismiss();
      act();
      expect([rig.chat.folder.meta.draft === log, rig.chat.status.refused]).toEqual([true, expect.any(String)]);
    };
    rig.api.play({ content: [call] }, done);
    const turn = rig.say('One');
    await rig.asked(call);
    refuses(() => rig.chat.send(log));
    refuses(() => rig.chat.answer(call.id, { allow: false, note: log }));
    await rig.allow(call);
    await turn;
    refuses(() => rig.chat.rerun(rig.items('user')[0].entry, log));
    expect(rig.items('user').map((item) => item.cut ?? item.text)).toEqual(['One']);
  });

  test.each([0, 1])('by the count of the API returns with its attachments, after %i earlier turns', async (turns) => {
    const rig = await startChat();
    const log = logOf(200_000);
    rig.api.respondWith(takingUpTo(100_000));
    if (turns) await rig.say('One');
    for (const name of ['a.png', 'b.png']) rig.chat.composer.attach(await image(name));
    await rig.say(log);
    expect([rig.chat.folder.meta.draft === log, rig.chat.status.resume]).toEqual([true, undefined]);
    expect([rig.notices(), rig.chat.status.refused]).toEqual(Array(2).fill(expect.stringContaining('too large')));
    expect(rig.api.messages.filter(fake.asksForSummary)).toHaveLength(turns);
    expect(rig.items('text')).toHaveLength(turns);

    rig.chat.composer.detach(rig.chat.status.attached[0].id);
    await rig.say('Shorter');
    expect([holds(rig.last, 'ERROR'), holds(rig.last, 'compacted')]).toEqual([false, false]);
    expect(blocksOf(rig.last).filter(({ type }) => type === 'image')).toHaveLength(1);
    expect(rig.chat.status.refused).toBeUndefined();
  });
});

describe('compaction', () => {
  test('keeps an unanswered message whole, however much of the context it takes, and later keeps both its ends', async () => {
    const rig = await startChat({ settings: SMALL_MODEL });
    const log = logOf(500_000);
    rig.api.play({ ...done, usage: { input_tokens: 100_000 } });
    rig.api.respondWith(() => done);
    await rig.say('One');
    await rig.say(log);
    expect(rig.api.messages.map((body) => [fake.asksForSummary(body), holds(body, log)])).toEqual([
      [false, false],
      [true, false],
      [false, true],
    ]);
    rig.chat.compact();
    await rig.chat.idle;
    await rig.say('Two');
    expect([holds(rig.last, log), holds(rig.last, 'Why does it fail?')]).toEqual([false, true]);
  });

  test('keeps the results that the model has not seen', async () => {
    const rig = await startChat({ tools: builtInTools, files: { 'a.png': screenshot(100, 1, 50_000) } });
    const read = toolUse('read_file', { path: 'a.png' });
    rig.configure({ 'limits.dollarsPerTurn': 100 });
    rig.api.play({ content: [thinking('Hm.'), read], usage: { input_tokens: 900_000 } }, done, done);
    await rig.say('Go');
    expect([rig.items('summary').length, resultOf(rig.last, read).content[0].type]).toEqual([1, 'image']);
  });

  test('gives way to the reason where those results do not fit even then', async () => {
    const rig = await startChat({ tools: builtInTools, files: { 'a.txt': `${'x'.repeat(99)}\n`.repeat(550) } });
    const read = toolUse('read_file', { path: 'a.txt' });
    rig.api.play({ content: [read] });
    rig.api.respondWith(takingUpTo(40_000));
    await rig.say('Go');
    expect(resultOf(rig.last, read)).toMatchObject({ is_error: true, content: expect.stringContaining('too large') });
    expect([rig.notices(), rig.items('summary').length]).toEqual([expect.stringContaining('has not seen them'), 1]);
    expect(rig.chat.log.history.seen.has('a.txt')).toBe(false);
  });
});

describe("a step's budget", () => {
  const arrived = (body, calls) => calls.filter((call) => !resultOf(body, call).is_error);

  test('of ten images of 3 MB those that fit arrive, and the rest can follow', { timeout: 30_000 }, async () => {
    const files = Object.fromEntries(range(10).map((mark) => [`${mark}.png`, screenshot(100, mark, 3e6)]));
    const rig = await startChat({ tools: builtInTools, files });
    const first = range(10).map((mark) => toolUse('read_file', { path: `${mark}.png` }));
    let again;
    rig.api.play({ content: first });
    rig.api.respondWith((body) => {
      // The fake API would count an image by its bytes.
      const usage = { input_tokens: 9000, cache_creation_input_tokens: 0 };
      if (again) return { ...done, usage };
      again = first.filter((call) => resultOf(body, call).is_error).map(({ name, input }) => toolUse(name, input));
      return { content: again, usage };
    });
    await rig.say('Go');
    const [, second, third] = rig.api.messages;
    expect([arrived(second, first).length, arrived(third, again).length, rig.api.messages.length]).toEqual([3, 3, 3]);
    expect(JSON.stringify(blocksOf(second).filter((block) => block.is_error)).match(/Left out/g)).toHaveLength(7);
  });

  test('holds for text, and for a subagent', async () => {
    const reads = range(6).map(() => toolUse('read_file', { path: 'a.txt' }));
    const child = (body) => (body.messages.length === 1 ? { content: reads } : done);
    const files = { 'a.txt': `${'x'.repeat(99)}\n`.repeat(550) };
    const rig = await research([{ content: [delegate('Read')] }], child, { settings: SMALL_MODEL, files });
    await rig.say('Go');
    expect(arrived(rig.ofChildren().at(-1), reads)).toHaveLength(4);
  });

  test('says of a call with an effect that it ran, and keeps its output', async () => {
    const loud = defineTool({
      name: 'loud',
      description: 'loud',
      readOnly: false,
      input: z.object({}),
      prepare: async () => ({
        effect: { kind: 'read', paths: [] },
        summary: 'loud',
        run: async () => ({ content: 'y'.repeat(150_000) }),
      }),
    });
    const rig = await startChat({ settings: SMALL_MODEL, tools: (workspace) => [loud, ...builtInTools(workspace)] });
    const calls = [toolUse('loud'), toolUse('loud')];
    rig.api.play({ content: calls }, done);
    await rig.say('Go');
    const { content, is_error } = resultOf(rig.last, calls[1]);
    expect([content, is_error]).toEqual([expect.stringMatching(/^The call ran/), undefined]);
    expect(rig.chat.log.cutOutputs.page(/output-\w+/.exec(content)[0], 5).text).toBe('y'.repeat(30_000));
  });
});
