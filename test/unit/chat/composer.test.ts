import fs from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { attachMedia, attachPath } from '../../../src/chat/composer/attach';
import { editorAttachment, removeEditorChip } from '../../../src/chat/composer/editor-chip';
import { mentionedPath } from '../../../src/chat/composer/mentioned-path';
import { quote } from '../../../src/chat/composer/quote';
import { mentionsOfEdit, submit } from '../../../src/chat/composer/submit';
import { SlashCommands } from '../../../src/chat/slash/slash-command';
import { withBrokenUrls } from '../../../src/log/redact';
import { MentionList } from '../../../src/workspace/search/mention-list';
import { text } from '../../fake-api';
import { screenshot } from '../tools/screenshot';
import { diskWorkspace } from '../workspace/disk-workspace';
import { outline, pathUse, startChat } from './harness';

const FILES = {
  'src/a.ts': 'Alpha',
  'my notes.md': 'Notes',
  'app/(shop)/#1.tsx': 'Shop',
  'test/t.ts': '',
  '.env': 'HIDDEN=1',
  'blob.bin': new Uint8Array(9),
};

async function startComposer(settings = {}) {
  const rig = await startChat({ files: FILES, settings });
  rig.api.respondWith(() => ({ content: [text('Done.')] }));
  const find = (word: string) => mentionedPath(rig.chat, word);
  const vocabulary = { commands: new SlashCommands([]), find };
  return Object.assign(rig, {
    vocabulary,
    file: (name: string) => path.join(rig.workspace.roots()[0].path, name),
    chips: () => rig.chat.status.attached.map(({ label, note }) => (note ? `${label} ${note}` : label)),
    sent: () => JSON.stringify(rig.last.messages.at(-1)),
    type(draft: string) {
      rig.chat.setDraft(draft);
      return rig.chat.composer.mentions.follow(draft, find);
    },
    async send(message = rig.chat.folder.meta.draft, fromEditor?) {
      await submit(rig.chat, message, vocabulary, fromEditor);
      await rig.chat.idle;
    },
  });
}

test('a mention gets its chip however it is written, and a word that only looks like one gets none', async () => {
  const rig = await startComposer();
  const expected = {
    '@src/a.ts': ['a.ts'],
    "Is (@./src/a.ts) right? And @src/a.ts's name?": ['a.ts', 'a.ts'],
    'See @src/a.ts:12:3, and @src/a.ts#L1-L2.': ['a.ts'],
    '@"my notes.md"\r\n@my\\ notes.md': ['my notes.md'],
    '@app/(shop)/#1.tsx @src/': ['#1.tsx', 'src'],
    'Leave @.env': ['.env protected'],
    '@test @types/node me@src/a.ts `x @src/a.ts` @../ @/\n```\n@src/a.ts\n```': [],
  };
  for (const [draft, chips] of Object.entries(expected)) {
    await rig.type(draft);
    expect(rig.chips(), draft).toEqual(chips);
  }
});

test('files go as they are at Send, each once, and a protected one is left out in words', async () => {
  const rig = await startComposer();
  await rig.type('@src/a.ts @./src/a.ts @"my notes.md" @.env');
  rig.chat.composer.attach(await attachPath(rig.workspace, rig.chat.policy, 'my notes.md'));
  fs.writeFileSync(rig.file('src/a.ts'), 'New alpha');
  fs.writeFileSync(rig.file('my notes.md'), 'New notes');
  await rig.send();
  expect(rig.sent().match(/New \w+|Alpha|Notes|HIDDEN/g)).toEqual(['New alpha', 'New notes']);
  expect(rig.notices()).toBe('.env was left out: outrider.permissions.denyPaths protects it.');
  expect(rig.chips()).toEqual([]);
});

test('a message whose file cannot be read stays, and goes once that chip is removed, also after a reload', async () => {
  const rig = await startComposer();
  await rig.type('Compare @src/a.ts @blob.bin @"my notes.md"');
  rig.chat.composer.detach('@my notes.md');
  fs.rmSync(rig.file('src/a.ts'));
  await expect(rig.send()).rejects.toThrow(
    /^Nothing was sent. (src.a.ts does not exist|blob.bin is a binary file)\. Rem/,
  );
  expect([rig.api.messages, rig.chat.folder.meta.draft]).toEqual([[], 'Compare @src/a.ts @blob.bin @"my notes.md"']);
  rig.chat.composer.detach('@blob.bin');
  await rig.crash();
  await rig.send();
  expect(rig.items('user').map(({ chips }) => chips)).toEqual([[]]);
});

test('a removed chip stays removed when its message is refused as too large', async () => {
  const rig = await startComposer();
  const draft = `@src/a.ts @src/ ${'log '.repeat(2_000_000)}`;
  await rig.type(draft);
  rig.chat.composer.detach('@src/');
  await rig.send();
  await rig.type(rig.chat.folder.meta.draft);
  expect([rig.api.messages.length, rig.chips()]).toEqual([0, ['a.ts']]);
});

test('a message is not overtaken, or lost in a crash, while its mention is read', async () => {
  const rig = await startComposer();
  let answer;
  const slow = new Promise<undefined>((resolve) => (answer = resolve));
  rig.vocabulary.find = () => slow;
  const sent = [rig.send('First @slow'), rig.send('Second')];
  expect(rig.chat.folder.meta).toMatchObject({ draft: '', queued: ['First @slow', 'Second'] });
  answer();
  await Promise.all(sent);
  expect(rig.items('user').map((item) => item.text)).toEqual(['First @slow', 'Second']);
  expect(rig.chat.folder.meta.queued).toEqual([]);
});

test('an edited message has what its new text mentions, as it is now, and keeps its other attachments', async () => {
  const rig = await startComposer();
  rig.chat.composer.attach({ kind: 'terminal', label: 'Terminal', ...quote('Terminal', 'Printed') });
  await rig.type('@src/a.ts @"my notes.md" @test/');
  rig.chat.composer.detach('@test/');
  await rig.send();
  fs.writeFileSync(rig.file('src/a.ts'), 'Newer');
  const [{ entry }] = rig.items('user');
  const edited = '@src/a.ts @app/(shop)/#1.tsx @test/';
  rig.chat.rerun(entry, edited, undefined, await mentionsOfEdit(rig.chat, entry, edited, rig.vocabulary.find));
  await rig.chat.idle;
  expect(rig.sent().match(/Alpha|Newer|Notes|Shop|Printed|The folder/g)).toEqual(['Newer', 'Shop', 'Printed']);
  expect(rig.items('user')[1].chips.map(({ label }) => label)).toEqual(['a.ts', '#1.tsx', 'Terminal']);
});

test('an image goes without text, names the chat, and can run again', async () => {
  const rig = await startComposer();
  await rig.send(' ');
  expect(rig.api.messages).toEqual([]);
  rig.chat.composer.attach(await attachMedia('shot.png', 100, async () => screenshot(100, 1)));
  await rig.send(' ');
  expect(rig.chat.rerun(rig.items('user')[0].entry, '')).toBe(true);
  await rig.chat.idle;
  expect([rig.chat.title, ...rig.api.messages.flatMap(outline)]).toEqual([
    'shot.png',
    'user: image text',
    'user: image text',
  ]);
});

test('a selection goes once, and a removed chip stays removed in that chat', async () => {
  const rig = await startComposer();
  const inEditor = (name: string, selected?: string) => ({
    file: pathUse(name),
    name,
    selection: selected ? { kind: 'selection' as const, label: selected, ...quote(name, selected) } : undefined,
  });
  const offered = (...what: [string, string?]) => editorAttachment(rig.chat, inEditor(...what));
  await rig.send('Explain', offered('a', 'one'));
  await rig.send('More', offered('a', 'one'));
  expect(JSON.stringify(rig.last.messages).match(/a:\\none/g)).toHaveLength(1);
  await rig.send('And this', offered('a', 'two'));
  expect([offered('a', 'one').label, offered('a', 'two').label]).toEqual(['one', 'a']);
  rig.chat.compact();
  await rig.chat.idle;
  expect(offered('a', 'two').label).toBe('two');

  removeEditorChip(rig.chat, inEditor('a', 'two'));
  await rig.crash();
  const labels = [offered('a', 'two'), offered('a'), offered('a', 'three'), offered('b'), offered('.env', 'x')];
  expect(labels.map((each) => each?.label)).toEqual([undefined, undefined, 'three', 'b', undefined]);
  rig.configure({ 'composer.attachActiveFile': false });
  expect([offered('b'), offered('a', 'three')]).toEqual([undefined, undefined]);
});

test.each([
  ['at f (file:///home/me/app.mjs:3:9)', 'at f (file:///home/me/app.mjs:3:9)'],
  ['GET http://localhost:3000/main.js', 'GET http[:]//localhost:3000/main.js'],
  [
    'HTTPS://a.example/x?to=https://b.example,www.c.example',
    'HTTPS[:]//a[.]example/x?to=https[:]//b[.]example,www[.]c[.]example',
  ],
  [
    'file:///x/http://10.0.0.1/ https%3A%2F%2Fa.example',
    'file:///x/http[:]//10[.]0[.]0[.]1/ https%3A%2F%2Fa[.]example',
  ],
])('%s stays readable, and holds no URL to fetch', (given, shown) => {
  expect(withBrokenUrls(given)).toBe(shown);
});

test('long text keeps both ends, and its chip says so', () => {
  const { blocks, note } = quote('Terminal output', `$ npm test\n${'😀'.repeat(100_000)}\nError: the cause`);
  const [{ text: sent }] = blocks;
  expect(sent).toMatch(/\$ npm test[^]*\[… 140,0\d\d characters left out …\][^]*Error: the cause/);
  expect([note, sent.isWellFormed(), quote('', 'Short').note]).toEqual(['shortened', true, undefined]);
});

test('the workspace is listed once for every @, and again when files or the denied paths change', async () => {
  const workspace = diskWorkspace({ 'one.txt': '' });
  const listings = vi.spyOn(workspace, 'searchSettings');
  const list = new MentionList(workspace);
  async function find(query: string, rules = '') {
    const answers = [];
    for await (const found of list.find(query, { rules, has: ({ shown }) => shown === rules }))
      answers.push(found.map((each) => each.path).sort());
    return answers;
  }
  for (const query of ['', 'o', '', '']) await find(query);
  fs.writeFileSync(path.join(workspace.roots()[0].path, 'two.txt'), '');
  list.invalidate();
  await find('t');
  expect(listings).toHaveBeenCalledTimes(1);
  expect(await find('.txt')).toEqual([['one.txt'], ['one.txt', 'two.txt']]);
  expect(await find('.txt', 'one.txt')).toEqual([['two.txt']]);
  expect(listings).toHaveBeenCalledTimes(3);
});
