import { PDFDocument } from '@cantoo/pdf-lib';
import { expect, test } from 'vitest';
import { checkMedia, MEDIA_LIMITS } from '../../../src/workspace/media/media';
import { diskWorkspace } from '../workspace/disk-workspace';
import { caller } from './caller';

const read = (path: string, content: Uint8Array) =>
  caller(diskWorkspace({ [path]: content })).call('read_file', { path });
const big = (width: number) => width.toString(16).padStart(4, '0');
const little = (width: number) => big(width).replace(/(..)(..)/, '$2$1');

/** The beginning and end of an image of each type. */
const IMAGES = {
  png: (width: number) =>
    `89504e470d0a1a0a0000000d494844520000${big(width)}0000000108060000000000000000000000 49454e44ae426082`,
  jpeg: (width: number) =>
    `ffd8ffe000104a46494600010100000100010000ffc0000b080001${big(width)}01011100ffda00080101 00003f0000ffd9`,
  gif: (width: number) => `474946383961${little(width)}01000000002c000000000100010000 02024401003b`,
  webp: (width: number) => `524946461a000000574542505650384c0d0000002f${little(width - 1)}0010071011118888 fe0700`,
};

test.each(Object.entries(IMAGES))('a %s goes as what its bytes are, unless too wide or cut off', async (type, hex) => {
  const image = (width: number) => Buffer.from(hex(width).replace(' ', ''), 'hex');
  const source = { media_type: `image/${type}`, data: image(8000).toString('base64') };
  expect((await read('any.png', image(8000))).content).toMatchObject([{ type: 'image', source }]);
  await expect(read('any.png', image(8001))).rejects.toThrow('8000 pixels');
  await expect(read('any.png', Buffer.from(hex(1).split(' ')[0]!, 'hex'))).rejects.toThrow('is damaged');
});

test('what is no image, or too large, is refused', async () => {
  for (const text of ['', 'version https://git-lfs', '<svg width="1" height="1"></svg>'])
    expect(() => checkMedia(Buffer.from(text), 'a.png')).toThrow('is not a PNG');
  await expect(read('a.png', Buffer.alloc(MEDIA_LIMITS.imageBytes + 1))).rejects.toThrow('the limit for an image');
});

async function pdf(pages: number, userPassword?: string, useObjectStreams = true) {
  const document = await PDFDocument.create();
  for (let page = 0; page < pages; page++) document.addPage();
  if (userPassword !== undefined) document.encrypt({ userPassword, ownerPassword: 'owner' });
  return document.save({ useObjectStreams });
}

test('a PDF goes as a document, unless encrypted or damaged', async () => {
  expect((await read('a.pdf', await pdf(100))).content).toMatchObject([
    { type: 'document', citations: { enabled: true } },
  ]);
  for (const password of ['secret', ''])
    for (const compressed of [true, false])
      await expect(read('a.pdf', await pdf(1, password, compressed))).rejects.toThrow('is encrypted');
  await expect(read('a.pdf', (await pdf(1)).subarray(0, 100))).rejects.toThrow('is damaged');
});

test('a PDF may have padding or speak of encryption, but may not end in the middle of an update', async () => {
  const sound = await pdf(1);
  const check = (more: string) => checkMedia(Buffer.concat([sound, Buffer.from(more)]), 'a.pdf');
  const update = '\n9 0 obj\n<< /Length 19 >>\nstream\n(/Encrypt 5 0 R) Tj\nendstream\nendobj\n';
  expect(check('\0'.repeat(5000))).toBe('application/pdf');
  expect(check(`${update}%%EOF`)).toBe('application/pdf');
  expect(() => check(update)).toThrow('is damaged');
  expect(() => checkMedia(Buffer.from('<html>%%EOF'), 'a.pdf')).toThrow('is not a PDF');
});

test.each([true, false])('a PDF of over 600 pages is refused (object streams: %s)', async (compressed) => {
  expect(checkMedia(await pdf(600, undefined, compressed), 'a.pdf')).toBe('application/pdf');
  await expect(read('a.pdf', await pdf(601, undefined, compressed))).rejects.toThrow('601 pages');
});

test('pages that a later update of a PDF removed do not count', async () => {
  const long = await pdf(601, undefined, false);
  const update = '\n1 0 obj\n<< /Type /Pages /Kids [4 0 R] /Count 1 >>\nendobj\n%%EOF';
  expect(checkMedia(Buffer.concat([long, Buffer.from(update)]), 'a.pdf')).toBe('application/pdf');
});
