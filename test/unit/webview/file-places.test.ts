import { expect, test } from 'vitest';
import { placeInCode, placeInLink, splitAtPlaces } from '../../../src/webview/markdown/file-places';

test.each([
  ['package.json', 'package.json', undefined],
  ['src/a.ts:12:5', 'src/a.ts', 12],
  ['./src/a.test.ts:3-9', './src/a.test.ts', 3],
  ['app/(shop)/[id]/page.tsx#L4-L8', 'app/(shop)/[id]/page.tsx', 4],
  ['C:\\code\\größe.cs:7', 'C:\\code\\größe.cs', 7],
  ['lib/main.nim:2', 'lib/main.nim', 2],
  ['.gitignore', '.gitignore', undefined],
  ['.eslintrc.json', '.eslintrc.json', undefined],
  ['Dockerfile', 'Dockerfile', undefined],
])('the code %s names a file', (code, path, line) => expect(placeInCode(code)).toEqual({ path, line }));

test.each([
  'foo.bar()',
  'foo.bar',
  '1.2.3',
  'console.log',
  'process.env',
  'res.json',
  'Node.js',
  '.ts',
  '.d.ts',
  '*.ts',
  'node a.js',
  'localhost:3000',
  '127.0.0.1:80',
  'example.com/a.html',
  'https://a.com/b.js',
  '//host/share/a.ts',
  'text/html',
  'a/b.length',
])('the code %s names no file', (code) => expect(placeInCode(code)).toBeUndefined());

test.each([
  'command:x',
  'command:12',
  'javascript:a.b',
  'file:///a.ts',
  '//host/a.ts',
  '%5C%5Chost%5Ca.ts',
  '#top',
  'www.a.de/b',
  '%zz.ts',
])('the link %s leads to no file', (href) => expect(placeInLink(href)).toBeUndefined());

test('prose links only what has a folder or a line, and loses no text', () => {
  const text = 'In main.py (src/a.ts), "b.rs:4". Use Node.js/Next.js and/or TCP/IP at 10:30, v1.2/1.3 or docs/c.md.';
  const parts = splitAtPlaces(text);
  expect(parts.flatMap((part) => (typeof part === 'string' ? [] : part.text))).toEqual([
    'src/a.ts',
    'b.rs:4',
    'docs/c.md',
  ]);
  expect(parts.map((part) => (typeof part === 'string' ? part : part.text)).join('')).toBe(text);
});
