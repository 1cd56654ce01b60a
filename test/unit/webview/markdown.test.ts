import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { EMPTY_OUTLINE, outline } from '../../../src/webview/markdown/blocks';
import { codeChunks } from '../../../src/webview/markdown/code-chunks';
import { openFence } from '../../../src/webview/markdown/fence';
import { highlight } from '../../../src/webview/markdown/highlight';
import { parseMarked, splitMarked } from '../../../src/webview/markdown/markers';
import { outliner, parser } from '../../../src/webview/markdown/parser';

const PIECES = [
  '\n',
  '\n\n',
  '\r\n',
  'word',
  ' ',
  '  ',
  '# ',
  '- ',
  '1. ',
  '2. ',
  '> ',
  '```',
  '**',
  '`',
  '| a | b |\n',
  '|-|-|\n',
  '---',
  '[a](https://a.com)',
];
const markdown = fc.array(fc.constantFrom(...PIECES), { maxLength: 30, size: 'max' }).map((pieces) => pieces.join(''));
const RUNS = { seed: 1, numRuns: 500 };

describe('blocks', () => {
  test('are the same however the text arrives', () => {
    fc.assert(
      fc.property(markdown, (text) => {
        const streamed = [...text].reduce(
          (so, next) => outline(so, so.text + next, []),
          outline(EMPTY_OUTLINE, '', []),
        );
        expect(streamed.blocks).toEqual(outline(EMPTY_OUTLINE, text, []).blocks);
        expect(streamed.blocks.map(({ source }) => source).join('')).toBe(text);
      }),
      RUNS,
    );
  });

  test('that are finished are neither parsed nor replaced by a delta or a later citation', () => {
    const before = outline(EMPTY_OUTLINE, 'Line.\n\n'.repeat(1000), []);
    const parse = vi.spyOn(outliner, 'parse');
    const text = `${before.text}End`;
    const after = outline(before, text, [{ number: 1, title: '', quote: '', offset: text.length }]);
    expect(parse.mock.calls.map(([source]) => source)).toEqual(['Line.\n\nLine.\n\nEnd']);
    expect(after.blocks.filter((block) => !before.blocks.includes(block))).toMatchObject([
      { source: 'End', citations: [{ number: 1 }] },
    ]);
  });

  test.each([
    [() => '- a\n', ['- a', '- a', '- a']],
    [(n) => `${n + 1}. a\n`, ['1. a', '21. a', '41. a']],
    [() => '1. a\n', ['1. a']],
  ])('cut a long list only where its numbers carry on (%#)', (item, firstLines) => {
    const text = Array.from({ length: 45 }, (_, n) => item(n)).join('');
    const { blocks } = [...text].reduce((so, next) => outline(so, so.text + next, []), EMPTY_OUTLINE);
    expect(blocks.map(({ source }) => source.split('\n')[0])).toEqual(firstLines);
  });

  test('cut a long table into runs under the same head, however it arrives', () => {
    const head = '| a | b |\n|---|--:|\n';
    const text = `Intro\n\n${head}${Array.from({ length: 120 }, (_, n) => `| ${n} | x |\n`).join('')}\nEnd`;
    const { blocks } = text.match(/.{1,7}/gs).reduce((so, next) => outline(so, so.text + next, []), EMPTY_OUTLINE);
    expect(blocks).toEqual(outline(EMPTY_OUTLINE, text, []).blocks);
    expect(blocks.map((block) => [block.head, block.source.split('\n')[0]])).toEqual([
      ['', 'Intro'],
      ['', '| a | b |'],
      [head, '| 50 | x |'],
      [head, '| 100 | x |'],
      ['', 'End'],
    ]);
  });

  test('that are a fence are not parsed while it grows, nor once text follows it', () => {
    const open = outline(EMPTY_OUTLINE, 'Intro\n\n```js\nlet a;\n', []);
    const closed = outline(open, `${open.text}\`\`\`\nThe`, []);
    const parse = vi.spyOn(outliner, 'parse').mockClear();
    outline(open, `${open.text}let b;`, []);
    outline(closed, `${closed.text} end`, []);
    expect(parse.mock.calls.map(([source]) => source)).toEqual(['The end']);
  });

  test('follow a text that was replaced', () => {
    const { blocks } = outline(outline(EMPTY_OUTLINE, 'a\n\nb\n\nc\n\nd', []), 'x\n\ny', []);
    expect(blocks.map(({ source }) => source)).toEqual(['x\n\n', 'y']);
  });
});

describe('citation markers', () => {
  function render(source, offsets, marker) {
    const { tokens, unplaced } = parseMarked(source, offsets);
    const parts = [...splitMarked(parser.renderer.render(tokens, parser.options, {})), ...unplaced];
    return parts.map((part) => (typeof part === 'number' ? marker : part)).join('');
  }

  test.each([
    ['One.^ Two.^', '<p>One.^ Two.^</p>'],
    ['**Bold.**^ on', '<strong>Bold.</strong>^ on'],
    ['_soft^_ on', '<em>soft^</em> on'],
    ['**^bold** on', '<strong>^bold</strong>'],
    ['## Title ##^', '<h2>Title</h2>\n^'],
    ['## Title^\n', '<h2>Title^</h2>'],
    ['| a |\n|---|\n| b |^\n| c |', '<td>b^</td>'],
    ['- x\n  ```\n  code\n  ```^\n- y', '<code>code^\n</code>'],
    ['See https://a.com/b^ now', 'https://a.com/b</a>^ now'],
    ['[a](https://a^.com) on', 'a</a>^ on'],
  ])('in %j', (marked, expected) => {
    const offsets = Array.from(marked.matchAll(/\^/g), ({ index }, n) => index - n);
    expect(render(marked.replaceAll('^', ''), offsets, '^')).toContain(expected);
  });

  test('each appear once and never change the meaning, wherever they fall', () => {
    fc.assert(
      fc.property(markdown, fc.array(fc.nat(), { maxLength: 3 }), (text, picks) => {
        const html = render(
          text,
          picks.map((pick) => pick % (text.length + 1)),
          '^',
        );
        expect(html.split('^')).toHaveLength(picks.length + 1);
        expect(html.replaceAll('^', '')).toBe(parser.render(text));
      }),
      RUNS,
    );
  });

  test.each([
    ['a URL', 'See https://a^.com/b now. ', 2],
    ['emphasis', '_soft^_ on. ', 25],
  ])('that fall inside %s cost the 200 others little', (_, awkward, mostParses) => {
    const marked = 'So.^ '.repeat(100) + awkward + 'So.^ '.repeat(100);
    const offsets = Array.from(marked.matchAll(/\^/g), ({ index }, n) => index - n);
    const parse = vi.spyOn(parser, 'parse').mockClear();
    expect(parseMarked(marked.replaceAll('^', ''), offsets).unplaced).toEqual([]);
    expect(parse.mock.calls.length).toBeLessThanOrEqual(mostParses);
  });

  test('cannot be written by the model', () => {
    expect(render('｜1n0｜ ｜n0｜ [1] real', [19], '^')).toBe('<p>｜1n0｜ ｜n0｜ [1] real^</p>\n');
  });
});

test('an open fence read without the parser is what the parser makes of it', () => {
  let read = 0;
  fc.assert(
    fc.property(fc.constantFrom('```js\n', '~~~\n', '````\n'), markdown, (opening, rest) => {
      const fence = openFence(opening + rest);
      if (!fence) return;
      read++;
      const tokens = parser.parse(opening + rest, {});
      // The parser drops a last line of nothing but spaces.
      expect(tokens.map(({ type, content }) => [type, content.trimEnd()])).toEqual([['fence', fence.code.trimEnd()]]);
    }),
    RUNS,
  );
  expect(read).toBeGreaterThan(100);
});

test('long code is cut between statements, and nothing is lost', () => {
  const code = 'def f():\n    a = 1\n\n    return a\n\n'.repeat(30);
  const chunks = codeChunks(code);
  expect(chunks.map((chunk) => chunk.slice(0, 3))).toEqual(['def', 'def', 'def', 'def']);
  expect(chunks.join('')).toBe(code);
});

test('a very long line is plain, and the code around it is highlighted', () => {
  const long = `${'QUJD'.repeat(500)}\n`;
  const chunks = codeChunks(`var a =\n${long}var b;`);
  expect(chunks).toEqual(['var a =\n', long, 'var b;']);
  expect(chunks.map((chunk) => highlight(chunk, 'csharp') !== undefined)).toEqual([true, false, true]);
});
