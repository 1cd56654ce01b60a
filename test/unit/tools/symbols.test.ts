import { expect, test } from 'vitest';
import type { Language } from '../../../src/workspace/language';
import { diskWorkspace } from '../workspace/disk-workspace';
import { caller } from './caller';

/** Its server knows a symbol in each file that it is asked to open. */
async function findSymbol(files: string[]) {
  const workspace = diskWorkspace(Object.fromEntries(files.map((name) => [name, 'serve'])));
  const language = workspace.language;
  const symbols: Language['symbols'] = async (name, near) =>
    near.map(({ real }) => ({ file: real, line: 1, name, kind: 'function' }));
  workspace.language = { ...language, symbols };
  return caller(workspace).text('find_symbol', { name: 'serve' });
}

test('mentions in other types of file do not keep a project from being loaded', async () => {
  expect(await findSymbol(['a.md', 'a.json', 'a.yml', 'a.html', 'a.css', 'src/a.ts'])).toContain('src/a.ts:1');
});

test('an answer says so when there were too many projects to load', async () => {
  const projects = (amount: number) =>
    Array.from({ length: amount }, (_, index) => [`${index}/tsconfig.json`, `${index}/src/a.ts`]).flat();
  expect(await findSymbol(projects(5))).not.toContain('Not every project');
  expect(await findSymbol(projects(6))).toContain('Not every project');
});
