import { expect, test } from 'vitest';
import { builtInTools } from '../../../src/tools';
import { codeResult, serverCall, text, toolUse } from '../../fake-api';
import { startChat } from '../chat/harness';
import { delegate, research, resultOf } from '../chat/subagents';

const done = { content: [text('Done.')] };
const failing = (name = 'a') => toolUse('look', { name, fail: true });
const isTold = (body) => JSON.stringify(body.messages).includes('Do not repeat it');

test('a model that repeats a failing call is told after three, and paused after five', async () => {
  const rig = await startChat();
  rig.api.respondWith(() => ({ content: [failing()] }));
  await rig.say('Go');
  expect(rig.api.messages.map(isTold)).toEqual([false, false, false, true, true]);
  expect([rig.notices(), rig.chat.status.resume]).toEqual([
    expect.stringMatching(/failed 5 times.*look a/),
    'continue',
  ]);
  rig.api.play({ content: [failing()] }, done);
  await rig.resume();
  expect(rig.items('text')).toHaveLength(1);
});

test.each([
  ['two calls in turn', (step) => failing(`${step % 2}`), 9],
  ['the same read in between', (step) => (step % 2 ? failing() : toolUse('look', { name: 'b' })), 10],
  ['a tool that does not exist', () => toolUse('nothing'), 5],
])('so is one with %s', async (_, call, requests) => {
  const rig = await startChat();
  let step = 0;
  rig.api.respondWith(() => ({ content: [call(step++)] }));
  await rig.say('Go');
  expect([rig.api.messages.length, rig.chat.status.resume]).toEqual([requests, 'continue']);
});

test('a call may fail again and again while other work gets done', async () => {
  const rig = await startChat();
  rig.api.play(...[...'abcdefg'].map((name) => ({ content: [toolUse('look', { name }), failing()] })), done);
  await rig.say('Go');
  expect([isTold(rig.last), rig.notices()]).toEqual([false, '']);
});

test('a subagent that repeats a failing call ends, and its parent learns why', async () => {
  const call = delegate('Read');
  const rig = await research([{ content: [call] }], () => ({ content: [toolUse('read_file', { path: 'gone' })] }));
  await rig.say('Go');
  expect(rig.ofChildren().map(isTold)).toEqual([false, false, false, true, true]);
  expect(JSON.stringify(resultOf(rig.last, call))).toContain('failed 5 times');
  expect(rig.items('text').at(-1).text).toBe('Done.');
});

const read = (script, path = 'a') => toolUse('read_file', { path }, { script });
const newScript = () => serverCall('code_execution', { code: 'work()' });

test("a script's endless rounds pause the turn, which can go on", async () => {
  const rig = await startChat({ tools: builtInTools, files: { a: 'A' }, settings: { 'limits.steps': 2 } });
  const script = newScript();
  rig.api.play({ content: [script, read(script)] });
  rig.api.respondWith(() => ({ content: [read(script)], whole: true }));
  await rig.say('Go');
  expect([rig.api.messages.length, rig.notices()]).toEqual([20, expect.stringContaining('20 rounds')]);
  rig.api.play({ content: [codeResult(script), text('Done.')] });
  await rig.resume();
  expect(rig.items('text')).toHaveLength(1);
});

test('a script that is started again and again counts as the model repeating itself', async () => {
  const rig = await startChat({ tools: builtInTools });
  let script;
  rig.api.respondWith(() => ({
    content: [...(script ? [codeResult(script)] : []), (script = newScript()), read(script, 'gone')],
  }));
  await rig.say('Go');
  expect([rig.api.messages.length, rig.notices()]).toEqual([6, expect.stringContaining('failed 5 times')]);
});
