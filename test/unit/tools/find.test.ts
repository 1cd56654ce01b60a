import fs from 'node:fs';
import { expect, test } from 'vitest';
import { diskWorkspace } from '../workspace/disk-workspace';
import { caller } from './caller';

const NAMES = ['a.ts', '.github/ci.yml', 'src/b.ts', 'src/c.js', 'src/(shop)/[id]/d.ts', 'srv/e.ts'];
const HIDDEN = ['built.ts', 'node_modules/pkg/CHANGELOG.md', '.env', '.git/config'];

function project() {
  const workspace = diskWorkspace(Object.fromEntries([...NAMES, ...HIDDEN].map((name) => [name, 'needle\r\n'])));
  workspace.write('.gitignore', 'built.ts\nnode_modules\n.gitignore\n');
  return workspace;
}

test.each([
  [{}, NAMES],
  [{ glob: '**/*' }, NAMES],
  [{ glob: '*.ts' }, ['a.ts', 'src/b.ts', 'src/(shop)/[id]/d.ts', 'srv/e.ts']],
  [{ glob: '!*.ts' }, ['.github/ci.yml', 'src/c.js']],
  [{ glob: './*.ts' }, ['a.ts']],
  [{ glob: 'src/*.{ts,js}' }, ['src/b.ts', 'src/c.js']],
  [{ glob: 'src/*.(ts|js)' }, ['src/b.ts', 'src/c.js']],
  [{ glob: 'srv/' }, ['srv/e.ts']],
  [{ glob: '**/srv' }, ['srv/e.ts']],
  [{ glob: 'src/*/[id]' }, ['src/(shop)/[id]/d.ts']],
  [{ glob: 'src/*' }, ['src/b.ts', 'src/c.js']],
  [{ glob: 'src/(shop)/[id]' }, ['src/(shop)/[id]/d.ts']],
  [{ glob: 'src/(shop)/[id]/*.ts' }, ['src/(shop)/[id]/d.ts']],
  [{ glob: 'node_modules/pkg/*' }, []],
  [{ glob: 'node_modules/pkg/*', include_ignored: true }, ['node_modules/pkg/CHANGELOG.md']],
  [{ glob: '.env', include_ignored: true }, []],
  [{ glob: '.git/**', include_ignored: true }, []],
])('listing and search cover the same files for %j', async (input, names) => {
  const tools = caller(project());
  const sorted = names.toSorted();
  const listed = await tools.text('list_files', input);
  expect(listed.startsWith('No files') ? [] : listed.split('\n')).toEqual(sorted);
  const found = await tools.text('search_files', { pattern: 'needle$', ...input });
  expect(found.startsWith('No matches') ? [] : found.split('\n')).toEqual(sorted.map((name) => `${name}:1:needle`));
});

test('unsaved text replaces what is on disk, under the same rules', async () => {
  const workspace = project();
  for (const name of ['src/b.ts', 'built.ts', '.env']) workspace.type(name, '\n--typed');
  const tools = caller(workspace);
  expect(await tools.text('search_files', { pattern: '--typed' })).toBe('src/b.ts:2:--typed');
  expect(await tools.text('search_files', { pattern: 'needle', glob: 'b.ts' })).toMatch(/^No matches/);
});

test('neither a link nor a glob leads out of the workspace', async () => {
  const workspace = diskWorkspace({ 'outside/secret': 'needle', 'app/a': '' }, ['app']);
  fs.symlinkSync('../outside', workspace.at('app/link'));
  const tools = caller(workspace);
  const search = (glob: string) => tools.text('search_files', { pattern: 'needle', glob, include_ignored: true });
  expect(await search('link/**')).toBe('No matches.');
  await expect(search('../outside/*')).rejects.toThrow('outside the workspace');
  expect(await tools.text('list_files', { glob: workspace.at('app/*') })).toBe('a');
});

test('several roots, one inside another, give each file once', async () => {
  const files = { 'api/src/index.ts': '', 'web/src/index.ts': '', 'web/docs/a.md': '' };
  const tools = caller(diskWorkspace(files, ['api', 'web', 'web/docs']));
  expect(await tools.text('list_files', {})).toBe('api/src/index.ts\ndocs/a.md\nweb/src/index.ts');
  expect(await tools.text('list_files', { glob: 'web/**' })).toBe('web/src/index.ts');
});

test('capped answers say how to get the rest', async () => {
  const many = Object.fromEntries(Array.from({ length: 600 }, (_, index) => [`lib/${index}.ts`, 'needle']));
  const tools = caller(diskWorkspace({ ...many, 'z.js': `${'😀'.repeat(1000)}far` }));
  expect(await tools.text('list_files', {})).toMatch(/\nz\.js\n\[500 of 601 files\. Narrow.*lib\/ \(101\)/);
  expect(await tools.text('search_files', { pattern: 'needle' })).toMatch(
    /200 of 600 matches\. Continue with offset=200/,
  );
  expect(await tools.text('search_files', { pattern: 'far' })).toMatch(/^z\.js:1:(😀)+ \[Long line/u);
});

test('a bad pattern and a missing folder are explained', async () => {
  await expect(caller(project()).call('search_files', { pattern: '(' })).rejects.toThrow('unclosed group');
  await expect(caller(diskWorkspace({}, [])).call('list_files', {})).rejects.toThrow('No folder is open');
});

test('a glob reaches a package that pnpm has linked', async () => {
  const store = '.pnpm/@shop+ui@1.0.0_react@19.0.0/node_modules/@shop/ui';
  const workspace = diskWorkspace({ [`node_modules/${store}/CHANGELOG.md`]: 'needle', 'node_modules/@shop/a': '' });
  fs.symlinkSync(`../${store}`, workspace.at('node_modules/@shop/ui'));
  for (const end of ['', '/CHANGELOG.md', '/**/*.md']) {
    const input = { pattern: 'needle', glob: `node_modules/@shop/ui${end}`, include_ignored: true };
    expect(await caller(workspace).text('search_files', input)).toBe(`node_modules/${store}/CHANGELOG.md:1:needle`);
  }
});

test('a root that is not on disk does not keep the others from being searched', async () => {
  const workspace = diskWorkspace({ 'api/a': 'needle' }, ['api', 'web']);
  fs.rmdirSync(workspace.at('web'));
  const tools = caller(workspace);
  expect(await tools.text('search_files', { pattern: 'needle' })).toBe('api/a:1:needle');
  await expect(tools.call('list_files', { glob: 'web' })).rejects.toThrow('does not exist');
});

test.each(['a\nb', 'a\\nb'])('the pattern %j is told that it cannot span lines', async (pattern) => {
  expect(await caller(diskWorkspace({ f: 'a\nb' })).text('search_files', { pattern })).toContain('cannot span lines');
});
