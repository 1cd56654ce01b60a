import { expect, test } from 'vitest';
import { attachMedia } from '../../../src/chat/composer/attach';
import { startChat } from '../chat/harness';
import { diskWorkspace } from '../workspace/disk-workspace';
import { caller } from './caller';
import { screenshot } from './screenshot';

async function card(text: string, old_text: string, new_text: string, context = {}) {
  const edits = [{ old_text, new_text, replace_all: true }];
  const { detail } = await caller(diskWorkspace({ f: text }), context).prepare('edit_file', { path: 'f', edits });
  return detail.files[0].patch.split('\n').slice(1);
}

test.each([
  ['words', 'var a = 1; '.repeat(45_000)],
  ['base64', 'QUJD'.repeat(123_750)],
])('a word at the end of a very long line of %s is on the card, near its left edge', async (_, long) => {
  const lines = await card(`${long}\n${long}red\n`, 'red', 'blue');
  expect(lines).toEqual([
    expect.stringMatching(/^ .{79}…$/),
    expect.stringMatching(/^-….{16,32}red$/),
    expect.stringMatching(/^\+….{16,32}blue$/),
    expect.stringMatching(/494,9\d\d unchanged characters not shown/),
  ]);
});

test('every change in a long line is on the card', async () => {
  const [removed, added] = await card(
    `${['a', 'b', 'c'].map((name) => `${name}=red;`).join('x;'.repeat(9000))}\n`,
    'red',
    'blue',
  );
  expect([removed.match(/\w=red/g), added.match(/\w=blue/g)]).toEqual([
    ['a=red', 'b=red', 'c=red'],
    ['a=blue', 'b=blue', 'c=blue'],
  ]);
  expect(added.length).toBeLessThan(150);
});

test('where too much changes, the card shows both sides and says so', async () => {
  const lines = await card(`${'red '.repeat(70_000)}\n`, 'red', 'blue');
  expect(lines.map((line) => line.slice(0, 10))).toEqual(['-red red r', '+blue blue', '\\ Too much']);
});

test('shortening a line leaves no part of a secret', async () => {
  const secret = 'sk-0123456789-0123456789-0123456789';
  const redact = (text: string) => text.replaceAll(secret, '[secret]');
  expect((await card(`${'x;'.repeat(900)}${secret} red\n`, 'red', 'blue', { redact })).join()).not.toContain('789');
});

test.each([
  ['a.png', 3_750_001, 'a.png is 3,750,001 bytes, and the limit for an image is 3,750,000 bytes.'],
  ['a.png', 12_000_000, 'a.png is 12.0 MB, and the limit for an image is 3.75 MB.'],
  ['a.pdf', 10_040_000, 'a.pdf is 10,040,000 bytes, and the limit for a PDF is 10,000,000 bytes.'],
])('%s of %i bytes is refused with figures that can be checked', async (name, size, message) => {
  await expect(attachMedia(name, size, async () => Buffer.alloc(0))).rejects.toThrow(message);
});

test("a message's attachments are counted by the sizes of their files", async () => {
  const { chat } = await startChat();
  const image = screenshot(100, 0, 3_040_000 - screenshot(100, 0, 0).length);
  const attach = async () => chat.composer.attach(await attachMedia('a.png', image.length, async () => image));
  for (let times = 0; times < 4; times++) await attach();
  await expect(attach()).rejects.toThrow('come to 15,200,000 bytes, and the limit for one message is 15,000,000 bytes');
});
