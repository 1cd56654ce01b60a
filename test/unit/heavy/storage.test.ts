import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Chat } from '../../../src/chat/chat';
import { ChatFolder } from '../../../src/store/chat-folder';
import { text, toolUse } from '../../fake-api';
import { fillDisk } from '../../rig/full-disk';
import { startChat, until } from '../chat/harness';

const done = { content: [text('Done.')] };
const shown = (chat: Chat) => chat.transcript.items.all().flatMap((item) => ('text' in item ? item.text : []));

async function openAgain({ store, chat, services }) {
  const other = new Chat(await ChatFolder.open(store, chat.folder.id), services);
  onTestFinished(() => other.close());
  return other;
}

test('a chat says that it is unsaved for as long as it is, and saves itself once there is room', async () => {
  const rig = await startChat();
  rig.api.respondWith(() => done);
  await rig.say('One');
  const told = new Set();
  rig.chat.onEvent(() => told.add(rig.chat.status.unsaved));
  const free = fillDisk();
  onTestFinished(free);
  await rig.say('Two');
  await rig.say('Three');
  expect([...told]).toEqual(['the disk is full']);

  free();
  await until(() => told.has(undefined));
  const saved = await openAgain(rig);
  expect(shown(saved)).toEqual(['One', 'Done.', 'Two', 'Done.', 'Three', 'Done.']);
  expect(saved.status.runningIn).toBeUndefined();
});

async function waitingInAnotherWindow() {
  const rig = await startChat();
  const call = toolUse('act', { name: 'a' });
  rig.api.play(done, { content: [call] }, done);
  await rig.say('One');
  const turn = rig.say('Two');
  await rig.asked(call);
  return { rig, call, turn };
}

test('a chat that runs in another window says where, and is followed to its end', async () => {
  const { rig, call, turn } = await waitingInAnotherWindow();
  rig.chat.send('Queued');
  const other = await openAgain(rig);
  const folder = path.basename(rig.workspace.roots()[0].real);
  expect(other.status).toMatchObject({ runningIn: `another window, which has "${folder}" open`, resume: undefined });
  expect(() => other.compact()).toThrow('another window');

  await rig.allow(call);
  await turn;
  await until(() => !other.status.runningIn);
  expect([shown(other), other.folder.meta.draft]).toEqual([['One', 'Done.', 'Two', 'Queued', 'Done.'], '']);
  rig.api.play(done);
  other.send('Three');
  await other.idle;
  expect(other.folder.id).toBe(rig.chat.folder.id);
});

test('it is interrupted only once that window has gone, on whichever machine', async () => {
  const { rig } = await waitingInAnotherWindow();
  const lock = path.join(rig.chat.folder.path, 'lock');
  fs.writeFileSync(lock, '1 build-box');
  const other = await openAgain(rig);
  expect(other.status.runningIn).toContain('another window on build-box');
  fs.writeFileSync(lock, `99999999 ${os.hostname()}`);
  await until(() => other.status.resume === 'continue');
  expect(shown(other).at(-1)).toContain('interrupted');
});

test('a message sent to it meanwhile starts a copy, and the other turn goes on', async () => {
  const { rig, call, turn } = await waitingInAnotherWindow();
  const other = await openAgain(rig);
  rig.api.play(done);
  other.send('Mine');
  await other.idle;
  expect([other.folder.id === rig.chat.folder.id, other.status.runningIn]).toEqual([false, undefined]);
  await rig.allow(call);
  await turn;
  expect(shown(await openAgain(rig))).toEqual(['One', 'Done.', 'Two', 'Done.']);
});
