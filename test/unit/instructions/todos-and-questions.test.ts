import { expect, test } from 'vitest';
import { replyTo } from '../../../src/chat/reply';
import { text, toolUse } from '../../fake-api';
import { startWith } from './rig';

const todos = (status: string) => [
  { text: 'Read', status: 'done' },
  { text: 'Write', status },
];
const question = () => toolUse('ask_user', { question: 'Which?', options: ['One', 'See https://a.com/x', 'One'] });

test('the to-do list lasts through a reload and a compaction, and goes once it is finished', async () => {
  const rig = await startWith({});
  rig.configure({ 'permissions.mode': 'plan' });
  await rig.turn(toolUse('update_todos', { todos: todos('active') }));
  rig.api.play({ content: [text('Summary.')] });
  rig.chat.compact();
  await rig.chat.idle;
  await rig.crash();
  expect(rig.chat.status.todos).toEqual(todos('active'));
  await rig.turn(toolUse('update_todos', { todos: todos('done') }));
  expect(rig.messages()).toContain('- active: Write');
  expect(rig.chat.status.todos).toEqual(todos('done'));
  await rig.turn();
  expect(rig.chat.status.todos).toEqual([]);
});

test.each([
  ['Typed', 'The user answered: Typed'],
  [undefined, 'The user gave no answer'],
])('a question waits for the answer %j', async (answer, result) => {
  const rig = await startWith({});
  const call = question();
  const turn = rig.turn(call);
  expect((await rig.asked(call)).prompt).toEqual({ text: 'Which?', options: ['One', 'See https://a.com/x'] });
  rig.chat.answer(call.id, { allow: true });
  expect(rig.chat.status.asking).toBe('Which?');
  replyTo(rig.chat, call.id, answer);
  expect(await turn).toContain(result);
  expect(rig.chat.status.unanswered).toBeUndefined();
});

test('a message sent in place of an answer goes in at once', async () => {
  const rig = await startWith({});
  const call = question();
  const turn = rig.turn(call);
  await rig.asked(call);
  rig.chat.send('Neither.');
  await turn;
  expect(rig.last.messages.at(-1).content.at(-1).text).toBe('Neither.');
});

test.each(['stop', 'crash'])('a question can still be answered after a %s', async (mishap) => {
  const rig = await startWith({});
  const call = question();
  rig.api.play({ content: [call] }, { content: [text('Done.')] });
  const turn = rig.say('Go.');
  await rig.asked(call);
  await (mishap === 'stop' ? rig.chat.stop() : rig.crash());
  await turn;
  expect(rig.chat.status.unanswered).toBe(call.id);
  expect(rig.card(call).detail).toMatchObject({ text: 'Which?' });
  replyTo(rig.chat, call.id, 'See https://a.com/x');
  await rig.chat.idle;
  expect(rig.messages()).toContain('The turn ended before the user answered.');
  expect(rig.last.messages.at(-1).content.at(-1).text).toBe('See [URL removed]');
  expect(rig.chat.status.unanswered).toBeUndefined();
});
