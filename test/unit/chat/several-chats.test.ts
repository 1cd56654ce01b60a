import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Chats } from '../../../src/chat/chats';
import { Tabs } from '../../../src/chat/tabs';
import { ViewFeed } from '../../../src/chat/view/view-feed';
import { listChats } from '../../../src/store/chat-list';
import { ChatView } from '../../../src/webview/state/chat-view';
import { text, toolUse } from '../../fake-api';
import { diskWorkspace } from '../workspace/disk-workspace';
import { never, startChat, until } from './harness';

const done = { content: [text('Done.')] };
const held = (until: Promise<unknown> = never) => ({
  content: [text('Begun.'), text('Ended.')],
  holdAt: { block: 1, until },
});

async function start() {
  const rig = await startChat();
  const chats = new Chats(rig.store, rig.services);
  onTestFinished(async () => void (await Promise.all(chats.all.map((chat) => chats.close(chat)))));
  return Object.assign(rig, { chats });
}

async function running(rig, message: string, reply = held()) {
  const chat = rig.chats.create();
  rig.api.play(reply);
  chat.send(message);
  await until(() => chat.transcript.items.all().length > 1);
  return chat;
}

test('each chat has its own Stop, queue and mode, and a stricter policy reaches all', async () => {
  const rig = await start();
  const [one, two, three] = [await running(rig, 'One'), await running(rig, 'Two'), await running(rig, 'Three')];
  two.send('Queued');
  one.stop();
  await one.idle;
  one.choose({ mode: 'plan' });
  expect(
    rig.chats.all.map(({ status, policy }) => [status.running, status.queued.length, policy.permissions.mode]),
  ).toEqual([
    [false, 0, 'plan'],
    [true, 1, 'ask'],
    [true, 0, 'ask'],
  ]);

  rig.configure({ zeroDataRetention: true });
  rig.chats.refreshPolicy();
  await Promise.all([two.idle, three.idle]);
  for (const { log } of [two, three]) expect(JSON.stringify(log.entries.at(-2))).toContain('became stricter');
  expect(two.folder.meta.draft).toBe('Queued');
});

test('a tab shows that its chat runs, waits, and has finished unseen', async () => {
  const rig = await start();
  let onScreen = false;
  const tabs = new Tabs(rig.chats, () => onScreen);
  const states = [];
  tabs.onChange(({ tab }) => states.push(`${tab.title} ${tab.state}`));
  const call = toolUse('act', { name: 'a' });
  const chat = await running(rig, 'Job', { content: [call] });
  rig.api.play(done);
  await until(() => chat.questions.length > 0);
  chat.answer(call.id, { allow: true });
  await chat.idle;
  onScreen = true;
  tabs.refresh();
  expect(states).toEqual(['Job running', 'Job waiting', 'Job running', 'Job unseen', 'Job idle']);
});

test('a hidden view gets nothing, and then catches up in one batch', async () => {
  const rig = await start();
  let release;
  const chat = await running(rig, 'Job', held(new Promise((resolve) => (release = resolve))));
  const messages = [];
  const feed = new ViewFeed(chat, (message) => messages.push(message));
  feed.setVisible(false);
  release();
  await chat.idle;
  rig.api.play({ content: [text('Streamed over some frames.')], chunk: 4, delayMs: 20 });
  chat.send('More');
  await chat.idle;
  expect(messages.map(({ type }) => type)).toEqual(['reset']);

  feed.setVisible(true);
  const [reset, update] = messages;
  const view = new ChatView(reset.feedId, reset.items);
  for (const patch of update.patches) view.apply(patch);
  expect(view.visible.value.map(({ item }) => item.value)).toEqual(chat.transcript.items.all());
  feed.dispose();
});

test('a chat that is opened again while it closes is whole, and is no copy', async () => {
  const rig = await start();
  const chat = await running(rig, 'Job');
  void rig.chats.close(chat);
  const again = await rig.chats.open(chat.folder.id);
  rig.api.play(done);
  again.send('More');
  await again.idle;
  expect(again.folder.id).toBe(chat.folder.id);
  expect(again.log.entries.filter(({ type }) => type === 'notice')).toMatchObject([{ text: 'Stopped.' }]);
});

test.each(['this release', 'the first release'])(
  'in another workspace, a chat of %s can only be read',
  async (release) => {
    const rig = await start();
    rig.api.respondWith(() => done);
    await rig.say('Hello');
    const { id, path: folder } = rig.chat.folder;
    expect(await listChats(rig.store.root)).toMatchObject([{ folders: [rig.workspace.folder] }]);
    if (release !== 'this release') fs.writeFileSync(path.join(folder, 'meta.json'), '{"format":1}');

    const openElsewhere = () => new Chats(rig.store, { ...rig.services, workspace: diskWorkspace() }).open(id);
    const visitor = await openElsewhere();
    visitor.send('Go on');
    await visitor.idle;
    expect([visitor.status.elsewhere, rig.api.messages.length]).toEqual([rig.workspace.folder, 1]);
    await expect(visitor.undo(expect.unreachable)).rejects.toThrow('Open that folder');

    // As after a rename of the project's folder.
    fs.rmSync(rig.workspace.folder, { recursive: true });
    const moved = await openElsewhere();
    moved.send('Go on');
    await moved.idle;
    expect([moved.status.elsewhere, rig.api.messages.length]).toEqual([undefined, 2]);
  },
);
