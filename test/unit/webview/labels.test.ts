import { expect, test } from 'vitest';
import { duration } from '../../../src/webview/cards/duration';
import { partialField } from '../../../src/webview/cards/partial-json';
import { modelName } from '../../../src/webview/composer/model-name';
import { dollars, share } from '../../../src/webview/usage/figures';

test('a field that is cut off anywhere gives whole characters from its start', () => {
  const json = String.raw`{"note": "\"code\": \"no", "code": "a\n\"b\" \\ \u00e9 \ud83d\ude00!"}`;
  const code = JSON.parse(json).code;
  const seen = new Set(Array.from(json, (_, end) => partialField(json.slice(0, end), ['code'])));
  expect([...seen]).toEqual(['', ...[...code].map((_, n, all) => all.slice(0, n + 1).join(''))]);
});

test.each([
  [2140, '2.1 s'],
  [4000, '4 s'],
  [59_600, '1 min 0 s'],
])('%i ms reads %s', (ms, text) => expect(duration(ms)).toBe(text));

test.each([
  ['claude-opus-5-5', 'Opus 5.5'],
  ['claude-haiku-4-5-20251001', 'Haiku 4.5'],
  ['claude-sonnet-4-20250514', 'Sonnet 4'],
  ['team/claude-large', 'team/claude-large'],
])('%s reads %s', (id, name) => expect(modelName(id)).toBe(name));

test.each([
  [0, '$0'],
  [0.00004, '<$0.001'],
  [0.0042, '$0.004'],
  [0.0811, '$0.08'],
  [1234.5, '$1,234.50'],
])('%f dollars read %s', (amount, text) => expect(dollars(amount)).toBe(text));

test.each([
  [0, '0%'],
  [300, '<1%'],
  [199_900, '99%'],
])('%i tokens of 200,000 read %s', (tokens, text) => expect(share(tokens, 200_000)).toBe(text));
