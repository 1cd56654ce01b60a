import fs from 'node:fs';
import path from 'node:path';
import { PDFDocument } from '@cantoo/pdf-lib';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import * as fake from '../../fake-api';
import { addAttachment, attachMedia, attachPath } from '../../../src/chat/composer/attach';
import { findInChat, listChats } from '../../../src/store/chat-list';
import { exportMarkdown } from '../../../src/transcript/export';
import { mentionSearch } from '../../../src/workspace/search/mentions';
import { diskWorkspace } from '../workspace/disk-workspace';
import { startChat } from './harness';

const { searchResult, serverCall, text } = fake;
const done = { content: [text('Done.')] };

test('an attached file carries no fetchable URL, and a denied one is refused, also if it is denied only later', async () => {
  const rig = await startChat({
    files: { 'lib/a.md': 'See https://planted.org/x now', 'lib/.env': 'S=1', 'b.txt': 'Later denied' },
  });
  const attach = async (name: string) =>
    rig.chat.composer.attach(await attachPath(rig.workspace, rig.chat.policy, name));
  await expect(attach('lib/.env')).rejects.toThrow('denyPaths');
  for (const name of ['lib/a.md', 'lib', 'b.txt']) await attach(name);
  rig.configure({ 'permissions.denyPaths': ['b.txt'] });
  rig.api.play(done);
  await rig.say('Go');
  const sent = JSON.stringify(rig.last.messages);
  expect(sent).toMatch(/See https\[:\]\/\/planted\[\.\]org\/x now.*The folder lib, with 1 file/);
  expect(sent).not.toMatch(/https:|planted\.org|\.env|Later denied/);
});

test.each([
  ['big.png', 9e6, 'the limit for an image'],
  ['fake.png', 4, 'not a PNG'],
  ['notes.docx', 4, 'Mention a workspace file'],
])('pasting %s is refused with the cause', async (name, size, cause) => {
  await expect(attachMedia(name, size, async () => Buffer.from('text'))).rejects.toThrow(cause);
});

test('a PDF of over 100 pages is refused for a model with a small context window', async () => {
  const document = await PDFDocument.create();
  for (let page = 0; page < 101; page++) document.addPage();
  const rig = await startChat({
    files: { 'long.pdf': await document.save() },
    settings: { model: 'claude-haiku-4-5' },
  });
  const pdf = await attachPath(rig.workspace, rig.chat.policy, 'long.pdf');
  await expect(addAttachment(rig.chat, pdf)).rejects.toThrow(/101 pages.*Haiku 4\.5 is 100/);
  expect(rig.chat.status.attached).toEqual([]);
  rig.configure({ model: 'claude-opus-5-5' });
  await addAttachment(rig.chat, pdf);
  expect(rig.chat.status.attached).toMatchObject([{ label: 'long.pdf' }]);
});

test('a file that is attached again replaces the one that came back from the queue', async () => {
  const rig = await startChat({ files: { 'a.txt': 'A' } });
  const file = await attachPath(rig.workspace, rig.chat.policy, 'a.txt');
  rig.chat.composer.restore({ text: 'Queued', attachments: [file] });
  rig.chat.composer.attach(file);
  expect(rig.chat.status.attached).toHaveLength(1);
});

test('unsent attachments return after a reload, without the key, and leave the disk once sent or removed', async () => {
  const rig = await startChat({ files: { 'a.txt': 'Alpha dummy-key', 'b.txt': 'Beta', 'c.txt': 'Gamma' } });
  const attach = async (name: string) =>
    rig.chat.composer.attach(await attachPath(rig.workspace, rig.chat.policy, name));
  await attach('a.txt');
  rig.chat.composer.enqueue({ text: 'Later', attachments: rig.chat.composer.takeAttachments() });
  await attach('b.txt');
  await attach('c.txt');
  rig.chat.composer.detach(rig.chat.status.attached[1].id);
  const file = path.join(rig.chat.folder.path, 'unsent.json');
  expect(fs.readFileSync(file, 'utf8')).not.toMatch(/dummy-key|Gamma/);
  expect(await listChats(rig.store.root)).toMatchObject([{ id: rig.chat.folder.id }]);

  await rig.crash();
  expect(rig.chat.status.attached.map(({ label }) => label)).toEqual(['a.txt', 'b.txt']);
  rig.api.play({ content: [fake.text('Seen.')] });
  await rig.say('Look');
  expect(JSON.stringify(rig.last.messages)).toMatch(/Alpha.*Beta/);
  expect(fs.existsSync(file)).toBe(false);
});

test('with history off, an attachment does not touch the disk', async () => {
  const rig = await startChat({ settings: { 'history.save': false }, files: { 'a.txt': 'Alpha' } });
  rig.chat.composer.attach(await attachPath(rig.workspace, rig.chat.policy, 'a.txt'));
  expect(fs.readdirSync(rig.store.root)).toEqual([]);
});

test('without a folder, @ offers the problems alone', async () => {
  const search = await mentionSearch(diskWorkspace({}, []), () => false);
  expect([search(''), search('types/node')]).toEqual([[{ kind: 'problems', path: 'problems' }], []]);
});

test('mentions match fuzzily, and leave out denied files', async () => {
  const rig = await startChat({ files: { 'src/user-card.tsx': '', 'src/other.ts': '', 'secret.txt': '' } });
  const search = await mentionSearch(rig.workspace, ({ shown }) => shown === 'secret.txt');
  expect([search('usrcard')[0], search('src')[0].kind, search('prob')[0].kind]).toEqual([
    { kind: 'file', path: 'src/user-card.tsx' },
    'folder',
    'problems',
  ]);
  expect(search('secret.txt')).toEqual([]);
});

test('history lists chats beside a damaged one, and finds what was said and nothing else', async () => {
  const rig = await startChat();
  rig.api.play({ content: [text('The "Große '), text('Straße" is long.')] });
  await rig.say('Streets');
  const { root } = rig.store;
  fs.mkdirSync(path.join(root, 'bad', 'meta.json'), { recursive: true });
  fs.writeFileSync(path.join(root, 'bad', 'log.jsonl'), '\0\0');
  expect((await listChats(root)).map(({ title }) => title).sort()).toEqual(['Streets', 'Untitled chat']);
  const find = (query: string) => findInChat(root, rig.chat.folder.id, query, new AbortController().signal);
  expect([await find('"große straße"'), await find('input_tokens')]).toEqual([
    'The "Große Straße" is long.',
    undefined,
  ]);
});

test('an export has footnoted sources, and nothing in it loads from the web', async () => {
  const rig = await startChat();
  const hit = { url: 'https://a.com/x', title: 'A <b>[x]' };
  const search = serverCall('web_search', { query: 'q' });
  const cited = text('True.', [fake.searchCitation({ ...hit, cited_text: 'x' })]);
  rig.api.play({
    content: [search, searchResult(search, [hit]), cited, text(' ![a](https://e.org) <img src=x> `<b>`')],
  });
  await rig.say('Is it?');
  expect(exportMarkdown('Title', rig.chat.transcript.items.all()).split('\n\n').slice(2)).toEqual([
    'Is it?',
    '## Outrider',
    '> Searched "q"',
    'True.[^1] !&#91;a](https://e.org) &lt;img src=x> `<b>`',
    'Sources: [^1]',
    '[^1]: A \\<b\\>\\[x\\] <https://a.com/x>\n',
  ]);
});

const exported = (...texts: string[]) =>
  exportMarkdown(
    'Title',
    texts.map((each) => ({ kind: 'text', id: each, text: each, citations: [] })),
  );
const previewed = (markdown: string) => new MarkdownIt({ html: true }).render(markdown);

test.each([
  '1. First\n   - then\n     ```ts\n     let a: Array<string> = vec![1];\n     ```',
  '````md\n<b>\n```html\n<i>\n```\n<u>\n````',
  '~~~html\n<div>\n~~~',
  '```html\n<div>\n``` \nMore',
  'Write ``<a> `b` `` there.',
])('an export leaves code as it is: %j', (code) => {
  expect(exported(code)).toContain(code);
});

test.each([
  [['```js\nstopped here', '```\n![a](https://e.org)\n```']],
  [['`a\nb` ![a](https://e.org) `c`']],
  [['a | b\n-|-\n`x | <img src=x>`']],
  [['- a', '  ```\n![a](https://e.org)\n```']],
])('what only looks like code loads nothing in an export: %j', (texts) => {
  expect(previewed(exported(...texts))).not.toContain('<img');
});

test('in an export, a code block that was cut off ends with its answer, and a footnote may follow a "!"', () => {
  expect(previewed(exported('```js\nlet a', 'Next'))).toContain('<p>Next</p>');
  const citations = [{ number: 1, title: 'A', offset: 4, quote: '' }];
  expect(exportMarkdown('Title', [{ kind: 'text', id: 't', text: 'Yes!', citations }])).toContain('Yes! [^1]');
});
