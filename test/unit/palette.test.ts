import { expect, test } from 'vitest';
import manifest from '../../package.json';

test('no two commands have the same title', () => {
  const titles = manifest.contributes.commands.map(({ title }) => title);
  expect(titles).toEqual([...new Set(titles)]);
});
