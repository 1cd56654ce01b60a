import { expect, test } from 'vitest';
import { fillIn, splitArguments } from '../../../src/chat/slash/arguments';
import { Catalog } from '../../../src/workspace/instructions/catalog';
import { FrontMatter } from '../../../src/workspace/instructions/front-matter';
import { mentionedPaths, withoutComments } from '../../../src/workspace/instructions/markdown';
import { resolvePath } from '../../../src/workspace/paths';
import { diskWorkspace } from '../workspace/disk-workspace';

const fields = (text: string) => new FrontMatter(`---\n${text}\n---\nBody`);

test.each([
  'globs: *.ts,src/*.{a,b}',
  'globs: *.ts, src/*.{a,b}, # scripts',
  'globs: "*.ts, src/*.{a,b}"',
  `globs: "*.ts", 'src/*.{a,b}'`,
  'globs: ["*.ts", "src/*.{a,b}"]',
  'globs: [*.ts, src/*.{a,b}]',
  'globs:\n  - "*.ts"\n  - src/*.{a,b}',
  'globs:\n- *.ts\n- src/*.{a,b}\nalwaysApply: false',
  'description: Use when: x\nGlobs:*.ts,src/*.{a,b}',
  '  description: Indented\n  globs: *.ts,src/*.{a,b}',
])('globs are read from %j', (text) => expect(fields(text).list('globs')).toEqual(['*.ts', 'src/*.{a,b}']));

test.each([
  ['description: Use when: tests fail', 'Use when: tests fail'],
  ['description: >\n  Two\n  lines', 'Two lines'],
  ['description: "Says \\"hi\\""', 'Says "hi"'],
  ['description: [one] [two]', '[one] [two]'],
  ['description: [one]', '[one]'],
  ['description:\nglobs:', ''],
  ['metadata:\n  description: inner', ''],
])('a text is read from %j', (text, value) => expect(fields(text).text('description')).toBe(value));

test('front matter that is not closed is text, and is reported', () => {
  const { body, problems } = new FrontMatter('---\nname: x\nBody');
  expect([body, problems]).toEqual(['---\nname: x\nBody', [expect.stringContaining('no closing')]]);
});

test('mentions and comments count only outside code', () => {
  const text =
    'See @a.md, (@b/c.md#top) @my\\ file.md me@d.md `@e.md`\n````\n```\n@f.md\n<!-- kept -->\n````\n<!-- x\n@g.md -->\n@h.md';
  expect(mentionedPaths(withoutComments(text))).toEqual(['a.md', 'b/c.md', 'my file.md', 'h.md']);
  expect(withoutComments(text)).toContain('<!-- kept -->');
});

test('quotes group arguments, and an apostrophe or a backslash is no quote', () => {
  expect(splitArguments(`"a b" 'c d' don't C:\\x it's k="v w"`)).toEqual([
    'a b',
    'c d',
    "don't",
    'C:\\x',
    "it's",
    'k=v w',
  ]);
});

test.each([
  ['Fix $ARGUMENTS.', 'a "b c"', [], 'Fix a "b c".'],
  ['$1 $0 $ARGUMENTS[1] $2', 'a "b c"', [], 'b c a b c $2'],
  ['Costs \\$1, in $HOME. $0', '$1$&', [], 'Costs $1, in $HOME. $1$&'],
  ['No place.', 'a b', [], 'No place.\n\nARGUMENTS: a b'],
  ['$issue on $branch', '12 main', ['issue', 'branch'], '12 on main'],
  ['${input:a:hint} ${input:b} ${file} ${x}', 'b=2 one two', ['a', 'b'], 'one two 2 f.ts ${x}'],
  ['${input:a}', '', ['a'], '${input:a}'],
])('%j with %j', (template, args, parameters, filled) => {
  expect(fillIn(template, args, parameters, new Map([['file', 'f.ts']]))).toBe(filled);
});

test.each([
  ['.cursor/rules/r.mdc', 'globs: *.ts', ['a.ts', 'x/a.ts'], ['a.tsx']],
  ['.cursor/rules/r.mdc', 'globs: src/**, !**/*.test.ts', ['src/a.ts'], ['src/a.test.ts', 'x/src/a.ts']],
  ['.cursor/rules/r.mdc', 'globs: app/(shop)/[id]/*', ['app/(shop)/[id]/a'], ['app/shop/[id]/a']],
  ['web/.cursor/rules/r.mdc', 'globs: src/*', ['web/src/a'], ['src/a', 'web/a']],
  ['.claude/rules/deep/r.md', 'paths: ["*.md", ./src/api/]', ['a.md', 'src/api/v1/a.ts'], ['x/a.md', 'src/apis/a']],
  ['.github/instructions/r.instructions.md', "applyTo: '*.{py,pyi},docs/**'", ['x/a.pyi', 'docs/a'], ['a.pyc']],
])('%s with %j, saved on Windows', async (name, line, matching, others) => {
  const workspace = diskWorkspace({ [name]: `\uFEFF\r\n--- \r\n${line}\r\n---\r\nRule\r\n` });
  const catalog = await Catalog.read(workspace, () => false);
  const rules = async (path) =>
    (await catalog.forPath(await resolvePath(workspace.roots(), path))).map(({ text }) => text);
  for (const path of matching) expect(await rules(path), path).toEqual(['Rule']);
  for (const path of others) expect(await rules(path), path).toEqual([]);
});
