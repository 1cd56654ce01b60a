import { expect, test } from 'vitest';
import { duration } from '../../../src/webview/cards/duration';
import { partialField } from '../../../src/webview/cards/partial-json';
import { modelName } from '../../../src/webview/composer/model-name';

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
