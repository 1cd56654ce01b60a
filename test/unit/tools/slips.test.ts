import fs from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { clientTool, readTools } from '../../../src/mcp/tools';
import { resolvePolicy } from '../../../src/policy/policy';
import { builtInTools } from '../../../src/tools';
import { unseenDifference } from '../../../src/tools/files/unseen-difference';
import { CutOutputs } from '../../../src/log/cut-outputs';
import { diskWorkspace } from '../workspace/disk-workspace';
import { caller } from './caller';

describe('arguments', () => {
  test('every tool refuses one that it does not know, and lists its own', async () => {
    const workspace = diskWorkspace({ 'build/a': '' });
    const tools = caller(workspace);
    for (const { name, inputSchema } of builtInTools(workspace)) {
      const own = Object.keys(inputSchema.properties).join(', ');
      await expect(tools.call(name, { workdir: 'a' })).rejects.toThrow(
        `workdir. The arguments of ${name} are: ${own}.`,
      );
    }
    await expect(tools.call('run_command', { command: 'rm -rf build', workdir: 'a' })).rejects.toThrow('cwd');
    expect(workspace.read('build/a')).toBe('');
  });

  test.each([
    [[{ old_text: 'a', new_text: 'b', replaceAll: true }]],
    ['[{"old_text": "a", "new_text": "b", "replaceAll": true}]'],
  ])('also within %j', async (edits) => {
    const call = caller(diskWorkspace({ f: 'a' })).call('edit_file', { path: 'f', edits });
    await expect(call).rejects.toThrow(
      'replaceAll. The arguments of each of edits are: old_text, new_text, replace_all',
    );
  });

  test.each([
    ['[{"old_text": "1", "new_text": "2"}]'],
    ['{"old_text": "1", "new_text": "2"}'],
    [{ old_text: '1', new_text: '2' }],
    [['{"old_text": "1", "new_text": "2"}']],
    [[{ old_text: 1, new_text: 2, replace_all: 'true' }]],
    [[{ old_text: '1', new_text: '2', replace_all: null }]],
  ])('edits as %j work', async (edits) => {
    const workspace = diskWorkspace({ f: 'x = 1' });
    await caller(workspace).call('edit_file', { path: 'f', edits });
    expect(workspace.read('f')).toBe('x = 2');
  });

  test('a text stays a text, and what is in doubt is refused', async () => {
    const workspace = diskWorkspace({ f: 'a\nb\n' });
    const tools = caller(workspace);
    expect(await tools.text('read_file', { path: 'f', start_line: '2', end_line: null })).toBe('2\tb');
    await tools.call('write_file', { path: 'g', content: '[1, 2]' });
    expect(workspace.read('g')).toBe('[1, 2]');
    for (const input of [{ content: { a: 1 } }, { content: null }, { content: 1.5 }])
      await expect(tools.call('write_file', { path: 'h', ...input })).rejects.toThrow('not valid');
    await expect(tools.call('read_file', { path: 'f', start_line: '1-2' })).rejects.toThrow('start_line');
    await expect(tools.call('list_files', { include_ignored: 'no' })).rejects.toThrow('include_ignored');
  });

  test("an MCP tool's are read the same way, unless its schema takes any", async () => {
    const sent = [];
    const call = async (inputSchema, input) => {
      const [listed] = readTools('s', [{ name: 't', inputSchema }], () => undefined);
      const tool = clientTool('s', listed, resolvePolicy({ scopes: [], trusted: true }), async (_, given) => {
        sent.push(given);
        return { content: [{ type: 'text', text: 'x'.repeat(70_000) }], isError: false };
      });
      return (await tool.prepare(input, { cutOutputs: new CutOutputs() } as never)).run();
    };
    const properties = { ids: { type: 'array' }, big: { type: 'number' } };
    await expect(call({ properties }, { dry_run: true })).rejects.toThrow(
      'dry_run. The arguments of mcp__s__t are: ids',
    );
    await call({ properties, additionalProperties: true }, { ids: '[1]', big: '12345678901234567890', other: '1' });
    expect((await call({ type: 'object' }, { any: null })).content).toMatch(/read_more with id .* 3 pages/);
    expect(sent).toEqual([{ ids: [1], big: '12345678901234567890', other: '1' }, { any: null }]);
  });
});

describe('characters that look alike', () => {
  test.each([
    ['price:\u00A05', 'price: 5', 'Line 2 has a no-break space (U+00A0) where old_text has a space (U+0020).'],
    ['a b', 'a\u00A0b', 'has a space (U+0020) where old_text has a no-break space'],
    ['to\u200Btal', 'total', 'a zero-width space (U+200B) where old_text has nothing'],
    ['say(\u201Chi\u201D)', 'say("hi")', '“ (U+201C) where old_text has " (U+0022). Line 2 has ” (U+201D)'],
    ['cafe\u0301 noir', 'caf\u00E9 noir', 'a combining mark (U+0301)'],
    ['caf\u00E9 noir', 'cafe\u0301 noir', 'é (U+00E9)'],
    ['wait\u2026 a\u2013b', 'wait... a-b', '… (U+2026) where old_text has .... Line 2 has – (U+2013)'],
    ['p\u0430ss', 'pass', '(U+0430) where old_text has a (U+0061)'],
    ['\tx = 1', '    x = 1', 'a tab (U+0009) where old_text has a space'],
    ['a \nb', 'a\nb', 'Line 2 has a space (U+0020) where old_text has nothing'],
    [
      `${'é😀 '.repeat(500)}x\u202Fy`,
      'x y',
      'Line 2 has a narrow no-break space (U+202F) where old_text has a space (U+0020). Match',
    ],
  ])('an edit names what differs, case %#', async (has, given, said) => {
    await expect(caller(diskWorkspace({ f: `first\n${has}\n` })).edit('f', given, 'new')).rejects.toThrow(said);
  });

  test('naming them comes to an end on any text', () => {
    const text = fc.string({ unit: fc.constantFrom(...'ae. \t\n\u00A0\u200B\u0301é…ﬁ😀'), maxLength: 8 });
    const pairs = fc.sample(fc.tuple(text, text), { seed: 1, numRuns: 3000 });
    const named = pairs.flatMap(([has, given]) => unseenDifference(has, given) ?? []);
    expect(named.length).toBeGreaterThan(20);
    expect(named.filter((said) => /has (.+) where old_text has \1\.( Line|$)/.test(said))).toEqual([]);
  });

  test('a search points to them', async () => {
    const tools = caller(diskWorkspace({ f: 'it\u2019s\u00A0so' }));
    expect(await tools.text('search_files', { pattern: "it's so" })).toMatch(/^No exact matches.*\nf:1:it/);
    expect(await tools.text('search_files', { pattern: "it's not" })).toMatch(/^No matches/);
  });

  test.each([
    ['Shot 9.41\u202FAM.txt', 'Shot 9.41 AM.txt'],
    ['re\u0301sume\u0301/a.txt', 'r\u00E9sum\u00E9/a.txt'],
    ['r\u00E9sum\u00E9/a.txt', 're\u0301sume\u0301/a.txt'],
    ['Ann\u2019s \u2013 notes\u200E/a.txt', "Ann's - notes/a.txt"],
  ])('%j is found as %j by every tool', async (stored, typed) => {
    const workspace = diskWorkspace({ [stored]: 'a' });
    const tools = caller(workspace);
    expect(await tools.text('read_file', { path: typed })).toBe('1\ta');
    expect(await tools.text('list_files', { glob: typed.replace('txt', '*') })).toBe(stored);
    await tools.edit(typed, 'a', 'b');
    expect(workspace.read(stored)).toBe('b');
    await tools.call('delete_file', { path: typed });
    expect(fs.existsSync(workspace.at(stored))).toBe(false);
  });

  test('the exact name wins, two that fit are named, and a move can make a name plain', async () => {
    const workspace = diskWorkspace({ 'a\u00A0b': '1', 'a\u202Fb': '2', 'c\u00A0d': '3', '.env\u200B.env': '' });
    const tools = caller(workspace);
    expect(await tools.text('read_file', { path: 'a\u202Fb' })).toBe('1\t2');
    await expect(tools.call('read_file', { path: 'a b' })).rejects.toThrow(/Several.*U\+00A0.*U\+202F/);
    await expect(tools.call('read_file', { path: '.env.env' })).rejects.toThrow('barred');
    await tools.call('move_file', { from: 'c d', to: 'c d' });
    expect(workspace.read('c d')).toBe('3');
  });
});

test.each([
  '[...slug]',
  '[[...slug]]',
  '[a-z]',
  '(shop)',
  '(..)photo',
  '@(a)',
  '{{project.name}}',
  '{a,b}',
  '!draft',
  'c++',
])('a folder named %s matches in a glob', async (name) => {
  const tools = caller(
    diskWorkspace({ [`app/${name}/page.tsx`]: 'x', [`${name}/b.ts`]: '', 'app/other/page.tsx': 'x' }),
  );
  for (const glob of [`app/${name}/*.tsx`, `**/${name}/*.{tsx,jsx}`, `*/${name}`])
    expect(await tools.text('list_files', { glob })).toBe(`app/${name}/page.tsx`);
  expect(await tools.text('list_files', { glob: `${name}/*.ts` })).toBe(`${name}/b.ts`);
});

test('brackets in a name mix with real glob syntax, and can be excluded', async () => {
  const tools = caller(diskWorkspace({ 'app/[...slug].tsx': '', 'app/b.tsx': '' }));
  expect(await tools.text('list_files', { glob: '{app,src}/[...slug].*' })).toBe('app/[...slug].tsx');
  expect(await tools.text('list_files', { glob: '![...slug].*' })).toBe('app/b.tsx');
  expect(await tools.text('list_files', { glob: 'app/[a-c].tsx' })).toBe('app/b.tsx');
});
