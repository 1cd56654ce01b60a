import { expect, test } from 'vitest';
import { builtInTools } from '../../../src/tools';
import { groupTitle } from '../../../src/transcript/local-card';
import { text, toolUse } from '../../fake-api';
import { startChat } from './harness';

const done = { content: [text('Done.')] };
const edit = (path: string, old_text: string) => toolUse('edit_file', { path, edits: [{ old_text, new_text: 'x' }] });

test('a call with an input that is refused has a title and a reason in plain words, for every tool', async () => {
  const rig = await startChat({ tools: builtInTools });
  const calls = [...rig.tools.map(({ name }) => name), 'delegate'].map((name) => toolUse(name, { stranger: 1 }));
  rig.api.play({ content: calls }, done);
  await rig.say('Go');
  for (const call of calls) {
    expect(rig.card(call).title).not.toContain(call.name);
    expect(rig.card(call).reason).toBe('The model gave the tool an input that it does not accept.');
  }
  expect(groupTitle('mcp__tracker__file_issue')).toBe('Call file_issue on tracker');
});

test('a card tells the user what happened, and keeps the advice for the model', async () => {
  const files = { 'a.txt': 'one one', 'b.bin': new Uint8Array(9) };
  const rig = await startChat({ tools: builtInTools, files, settings: { 'permissions.mode': 'auto' } });
  const cases = [
    [edit('a.txt', 'two'), 'Edit a.txt', 'Nothing was changed. The text to replace was not found.'],
    [edit('a.txt', 'one'), 'Edit a.txt', 'Nothing was changed. The text to replace stands more than once in the file.'],
    [edit('c.txt', 'one'), 'Edit c.txt', 'c.txt does not exist.'],
    [
      toolUse('write_file', { path: 'a.txt', content: '' }),
      'Write a.txt',
      'Nothing was written: a.txt exists, and the model has not read all of it.',
    ],
    [toolUse('read_file', { path: 'b.bin' }), 'Read b.bin', 'b.bin is a binary file.'],
    [
      toolUse('run_command', { command: 'sleep 9', timeout_seconds: 0.1 }),
      'Ran sleep 9',
      'It timed out after 0.1 seconds.',
    ],
  ] as const;
  const echo = toolUse('run_command', { command: 'echo "[one]"; echo "[two]"' });
  const background = toolUse('run_command', { command: 'echo', background: true });
  rig.api.play({ content: [...cases.map(([call]) => call), echo, background] }, done);
  await rig.say('Go');
  await rig.crash();
  for (const [call, title, reason] of cases) expect(rig.card(call)).toMatchObject({ title, reason });
  expect([rig.card(echo).output.trim(), rig.card(background).output]).toEqual(['[one]\n[two]', '']);
  expect(JSON.stringify(rig.last.messages.at(-1))).toMatch(/set replace_all.*Create it with write_file.*xxd/);
});

test('calls that wait, are denied or are stopped say so to the user', async () => {
  const rig = await startChat({ tools: builtInTools, files: { 'a.txt': 'one', 'b.txt': 'two' } });
  const calls = [
    edit('a.txt', 'one'),
    edit('b.txt', 'two'),
    toolUse('ask_user', { question: 'Which?' }),
    edit('b.txt', 't'),
  ];
  rig.api.play({ content: calls.slice(0, 2) }, { content: calls.slice(2) });
  const turn = rig.say('Go');
  await rig.asked(calls[0]);
  expect(rig.card(calls[1])).toMatchObject({ state: 'waiting', title: 'Edit b.txt' });
  rig.chat.answer(calls[0].id, { allow: false, note: 'Not yet' });
  await rig.asked(calls[2]);
  await rig.crash();
  await turn;
  expect(calls.map((call) => rig.card(call).reason)).toEqual([
    'You denied this: Not yet',
    'It did not run, because you denied an earlier call.',
    'The turn ended before you answered.',
    'The turn ended before this began.',
  ]);
});
