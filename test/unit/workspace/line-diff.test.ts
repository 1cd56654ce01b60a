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

const numbered = (line: (at: number) => string) => Array.from({ length: 50_000 }, (_, at) => `${line(at)}\n`).join('');

test.each([
  ['a renaming', numbered((at) => (at % 97 === 1 && at > 1 ? `old(${at})` : `x(${at})`)), 'new(', [515, 515]],
  ['a renaming that adds lines', numbered((at) => (at % 10 ? `x(${at})` : `old(${at})`)), 'x(1)\nnew(', [10_000, 5000]],
  ['a change into lines that exist', numbered((at) => (at % 10 ? `x(${at})` : 'old(1)')), 'x(', [5000, 5000]],
  ['a change among equal lines', numbered((at) => (at % 10 ? 'x(0)' : 'old(0)')), 'x(', [5000, 5000]],
])('%s all over a long file counts only the lines that change', (_, before, word, counts) => {
  const after = before.replaceAll('old(', word);
  const { added, removed, patch } = fileDiff('f', before, after);
  expect([added, removed]).toEqual(counts);
  expect(applyPatch(before, `--- f\n+++ f\n${patch}\n`) === after).toBe(true);
});

test('a diff that has to be split is still right', () => {
  const lines = fc.array(fc.nat(400), { minLength: 500, maxLength: 900 }).map((all) => all.join('\n'));
  const property = fc.property(lines, lines, (before, after) => {
    expect(applyPatch(before, `--- f\n+++ f\n${fileDiff('f', before, after).patch}\n`)).toBe(after);
  });
  fc.assert(property, { seed: 1, numRuns: 5 });
});
