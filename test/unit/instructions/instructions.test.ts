import fs from 'node:fs';
import { expect, test } from 'vitest';
import { resolvePolicy } from '../../../src/policy/policy';
import { text, toolUse } from '../../fake-api';
import { dataSentBy } from '../chat/data-sent';
import { read, startWith, withFields } from './rig';

const marks = (sent: string) => sent.match(/<<[\w ]+>>/g)?.map((mark) => mark.slice(2, -2)) ?? [];

test("every agent's files load once, the user's before the project's", async () => {
  const rig = await startWith(
    {
      'AGENTS.md': '<<agents>> @docs/style.md',
      'docs/style.md': '<<style>>\n<!-- <<comment>> -->\n@../AGENTS.md',
      '.claude/CLAUDE.md': '<<claude>> @../AGENTS.md',
      'CLAUDE.local.md': '<<local>>',
      '.cursorrules': '<<copilot>>\n',
      '.github/copilot-instructions.md': '<<copilot>>',
      '.claude/rules/a/b.md': '<<rule>>',
      '.github/instructions/all.instructions.md': withFields('applyTo: "**"', '<<everywhere>>'),
      '.cursor/rules/c.mdc': withFields('globs: *.x\nalwaysApply: true', '<<cursor>>'),
      '.cursor/rules/hand.mdc': '<<by hand>>',
    },
    { '.claude/CLAUDE.md': '<<home>> @~/notes.md', 'notes.md': '<<notes>>', '.claude/rules/r.md': '<<home rule>>' },
  );
  rig.link('CLAUDE.md', 'AGENTS.md');
  await rig.turn();
  expect(marks(rig.system()).join()).toBe(
    'home,notes,home rule,agents,style,claude,copilot,local,rule,everywhere,cursor',
  );
  expect(rig.notices()).toBe('');
  const report = await rig.report();
  expect(report).toContain('- CLAUDE.md: Not loaded: it is the same file as AGENTS.md.');
  expect(report.match(/^- AGENTS\.md.*/gm)).toEqual(['- AGENTS.md: Loaded in every chat.']);
  expect(report).toContain('- ~/notes.md: Loaded in every chat. Imported by ~/.claude/CLAUDE.md.');
  expect(report).toContain('- .cursor/rules/hand.mdc: Loads when you type /hand.');
});

test('imports go four files deep', async () => {
  const chain = Object.fromEntries([1, 2, 3, 4, 5].map((at) => [`${at}.md`, `<<${at}>> @${at + 1}.md`]));
  const rig = await startWith({ 'CLAUDE.md': '@1.md @gone.md @types/node', ...chain });
  await rig.turn();
  expect(marks(rig.system())).toEqual(['1', '2', '3', '4']);
  expect(rig.notices()).toContain('@5.md, because imports go only 4 files deep');
  expect((await rig.report()).match(/Problem.*/g)).toEqual([
    'Problem: It imports @gone.md, and there is no such file.',
  ]);
});

test('a repository reaches no denied file and none outside the workspace, and the user is told once', async () => {
  const rig = await startWith({ '.env': '<<env>>', 'CLAUDE.local.md': Buffer.of(0, 1) }, { 'x/a.md': '<<outside>>' });
  rig.workspace.write('AGENTS.md', `<<own>> @.env @~/x/a.md @${rig.home.at('x/a.md')} @linked.md`);
  for (const name of ['linked.md', 'CLAUDE.md', '.claude/skills/s/SKILL.md']) rig.link(name, rig.home.at('x/a.md'));
  rig.link('.claude/rules', rig.home.at('x'));
  await rig.turn();
  await rig.turn();
  expect(marks(JSON.stringify(rig.last))).toEqual(['own']);
  expect(rig.items('notice')).toMatchObject([{ remedy: 'showInstructions', text: expect.stringContaining('@.env') }]);
  const report = await rig.report();
  expect(report.match(/it leads outside the workspace/g)).toHaveLength(6);
  expect(report).toContain('- CLAUDE.local.md: Not loaded: it is not a text file.');
});

test('a rule or a folder’s file arrives once with the first read or edit, and again after compaction', async () => {
  const rig = await startWith({
    '.cursor/rules/ts.mdc': withFields('globs: *.ts', '<<ts>>'),
    '.claude/rules/py.md': withFields('paths:\n  - "**/*.py"', '<<py>>'),
    '.gitignore': '*.local.md',
    'lib/AGENTS.md': '<<lib>>',
    'lib/deep/CLAUDE.local.md': '<<deep>>',
    'lib/deep/a.ts': 'a',
    'lib/b.ts': 'b',
    'node_modules/p/AGENTS.md': '<<theirs>>',
    'node_modules/p/a.py': 'a',
    '.venv/site-packages/p/AGENTS.md': '<<theirs>>',
    '.venv/site-packages/p/a': 'a',
  });
  expect(
    marks(
      await rig.turn(
        read('node_modules/p/a.py'),
        read('.venv/site-packages/p/a'),
        toolUse('search_files', { pattern: '^a$' }),
      ),
    ),
  ).toEqual([]);
  expect(await rig.report()).toContain('- lib/deep/CLAUDE.local.md: Loads when the model reads or edits a file in its');
  expect(marks(await rig.turn(read('lib/deep/a.ts'), read('lib/b.ts'))).sort()).toEqual(['deep', 'lib', 'ts']);
  await rig.crash();
  expect(marks(await rig.turn(read('lib/b.ts'), toolUse('write_file', { path: 'n.py', content: 'n' })))).toEqual([
    'py',
  ]);
  expect(await rig.report()).toContain(
    '- .cursor/rules/ts.mdc: Loaded in this chat, with a file that matches **/*.ts.',
  );
  rig.workspace.write('lib/AGENTS.md', '<<lib changed>>');
  expect(marks(await rig.turn(read('lib/b.ts')))).toEqual(['lib changed']);

  rig.api.play({ content: [text('Summary.')] });
  rig.chat.compact();
  await rig.chat.idle;
  expect(marks(await rig.turn(read('lib/b.ts')))).toEqual(['ts', 'lib changed']);
});

test('a change during the chat is appended without its URLs, and nothing sent is rewritten', async () => {
  const rig = await startWith({ 'AGENTS.md': '<<old>> https://a.com/old', 'CLAUDE.md': '<<leaving>>' });
  await rig.turn();
  const system = rig.system();
  rig.workspace.write('AGENTS.md', '<<newer>> https://a.com/new');
  rig.workspace.write('.claude/skills/s/SKILL.md', withFields('description: <<skill>>', 'Body'));
  fs.rmSync(rig.workspace.at('CLAUDE.md'));
  await rig.turn();
  await rig.crash();
  await rig.turn();
  expect(rig.system()).toBe(system);
  expect(marks(rig.messages())).toEqual(['newer', 'skill']);
  expect(rig.messages().match(/CLAUDE.md no longer hold|a\.com|"type":"thinking"/g)).toEqual([
    '"type":"thinking"',
    'CLAUDE.md no longer hold',
    '"type":"thinking"',
  ]);
});

test('files that become denied are no longer sent, however they came', async () => {
  const rig = await startWith({ 'AGENTS.md': '<<first>>', 'lib/AGENTS.md': '<<lib>>', 'lib/a': 'a' });
  await rig.turn(read('lib/a'));
  rig.workspace.write('CLAUDE.md', '<<later>>');
  await rig.turn();
  expect(marks(JSON.stringify(rig.last)).sort()).toEqual(['first', 'later', 'lib']);
  rig.configure({ 'permissions.denyPaths': ['*.md'] });
  await rig.turn();
  expect(marks(JSON.stringify(rig.last))).toEqual([]);
});

test('nothing loads in Restricted Mode', async () => {
  const rig = await startWith({
    'AGENTS.md': '<<a>>',
    'x/AGENTS.md': '<<b>>',
    'x/a': '',
    '.claude/commands/c.md': '<<c>>',
  });
  const scopes = [{ kind: 'user' as const, label: 'User', values: { baseUrl: rig.api.url } }];
  rig.services.policy = (chat) => resolvePolicy({ scopes, trusted: false, chat });
  rig.chat.refreshPolicy();
  await rig.turn(read('x/a'));
  await rig.type('/c');
  expect(marks(JSON.stringify(rig.last))).toEqual([]);
});

test('instructions that arrived cut short do not count as read', async () => {
  const rig = await startWith({ 'app/AGENTS.md': 'Use tabs.\n'.repeat(5000), 'app/a': '' });
  expect(await rig.turn(read('app/a'))).toContain('Cut short');
  expect(await rig.turn(toolUse('write_file', { path: 'app/AGENTS.md', content: '' }))).toContain(
    'Nothing was written',
  );
});

test('a long file is cut, and what always loads has a limit', async () => {
  const rules = [1, 2, 3, 4, 5].map((at) => [`.claude/rules/${at}.md`, `${at}`.repeat(50_000)]);
  const rig = await startWith(Object.fromEntries(rules));
  await rig.turn();
  expect(rig.system().match(/Cut short/g)).toHaveLength(4);
  expect(rig.notices()).toContain('.claude/rules/5.md was not loaded: what always loads is limited');
});

test('Show Data Sent names instructions, rules, skills and commands', async () => {
  const rig = await startWith({
    'AGENTS.md': 'Root',
    'x/CLAUDE.md': 'Folder',
    'x/a': 'a',
    '.claude/skills/s/SKILL.md': 'Skill',
    '.claude/commands/c.md': 'Command',
  });
  await rig.turn(read('x/a'), toolUse('use_skill', { name: 's' }));
  await rig.type('/c');
  expect((await dataSentBy(rig)).files.map(({ path, ways }) => `${path}: ${ways.join(', ')}`)).toEqual([
    '.claude/commands/c.md: Attachment',
    '.claude/skills/s/SKILL.md: Skill list, Result',
    'AGENTS.md: Instructions',
    'x/CLAUDE.md: Instructions',
    'x/a: Result',
  ]);
});
