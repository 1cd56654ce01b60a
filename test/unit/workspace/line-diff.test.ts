import { applyPatch } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fileDiff, rangeEdits } from '../../../src/workspace/files/line-diff';
import { applyRanges } from './disk-workspace';

const text = fc
  .array(fc.constantFrom('a\n', 'b\n', '\n', 'c', '1\n2\n3\n4\n5\n6\n7\n'), { maxLength: 12 })
  .map((parts) => parts.join(''));

test('the ranges and the patch both turn one text into the other', () => {
  const property = fc.property(text, text, (before, after) => {
    expect(applyRanges(before, rangeEdits(before, after))).toBe(after);
    expect(applyPatch(before, `--- f\n+++ f\n${fileDiff('f', before, after).patch}\n`)).toBe(after);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('lines that stay are not touched', () => {
  expect(rangeEdits('a\nb\nc\n', 'x\nb\ny\n').map(({ start, end }) => [start.line, end.line])).toEqual([
    [0, 1],
    [2, 3],
  ]);
});

test('a total rewrite of a long file is one replacement', () => {
  const lines = (word: string) => Array.from({ length: 50_000 }, (_, index) => `${word}${index}\n`).join('');
  expect(rangeEdits(lines('a'), lines('b'))).toHaveLength(1);
});
