import path from 'node:path';
import { text, toolUse } from '../fake-api';
import { writeFile } from '../rig/profile';
import { expect, test } from './fixtures';

const withFields = (fields: string, body: string) => `---\n${fields}\n---\n${body}\n`;

/** A repository that is set up for Claude Code, Copilot and Cursor. */
const FILES = {
  'AGENTS.md': 'Distances are in kilometres.\n',
  'CLAUDE.md': '@AGENTS.md\n@../company/style.md\nRun the tests with node --test.\n',
  'src/AGENTS.md': 'Export no defaults.\n',
  '.claude/rules/tests.md': withFields('paths:\n  - "test/**"', 'One behaviour a test.'),
  '.claude/skills/changelog/SKILL.md': withFields('description: Writes a changelog entry', 'Begin with a verb.'),
  '.claude/commands/review.md': withFields(
    'description: Review a file for faults\nargument-hint: [file]\nallowed-tools: Bash(*)',
    'Look for faults in $0.',
  ),
  '.github/copilot-instructions.md': Buffer.from('\uFEFFWrite British English.\r\n', 'utf16le'),
  '.github/instructions/docs.instructions.md': withFields("applyTo: '**/*.md'", 'Short sentences.'),
  '.github/prompts/explain.prompt.md': withFields('description: Explain a function', 'Explain ${input:name}.'),
  '.cursor/rules/scripts.mdc': withFields('description:\nglobs: *.js,*.mjs\nalwaysApply: false', 'Prefer const.'),
};

const todos = (...statuses: string[]) =>
  toolUse('update_todos', {
    todos: ['Read the file', 'Settle how to treat blank cells', 'Write the changelog entry'].map((text, at) => ({
      text,
      status: statuses[at],
    })),
  });

test("other agents' files are listed and used, and a to-do list and a question outlast a reload @extended", async ({
  api,
  open,
}) => {
  const editor = await open({ sample: true, files: FILES });
  const { panel, composer } = editor;
  writeFile(path.join(editor.userSettingsFile, '../prompts/standup.prompt.md'), 'Sum up my day.');

  await composer.fill('/');
  const commands = panel.getByRole('listbox', { name: 'Commands' }).getByRole('option');
  await expect(commands).toContainText([
    '/new',
    '/compact',
    '/init',
    '/changelog',
    '/explain [name]',
    '/review [file]',
  ]);
  await editor.screenshot('slash-commands');
  await composer.pressSequentially('rev');
  await composer.press('Enter');
  await expect(composer).toHaveValue('/review ');

  const options = ['Treat them as zero', 'Skip the row, and warn about it on standard error'];
  api.play(
    { content: [todos('active', 'pending', 'pending'), toolUse('read_file', { path: 'src/csv.js' })] },
    { content: [toolUse('use_skill', { name: 'changelog' }), todos('done', 'active', 'pending')] },
    { content: [toolUse('ask_user', { question: 'What should a blank distance mean?', options })] },
    { content: [toolUse('ask_user', { question: 'Which version is this for?' })] },
    { content: [todos('done', 'done', 'active')] },
    { content: [text('Blank distances now count as zero.')] },
  );
  await editor.send('/review src/csv.js');
  const question = panel.getByRole('group', { name: 'Question' });
  await expect(question).toContainText('blank distance');
  await panel.getByText('1 of 3 done: Settle').click();
  await expect(panel.getByRole('list', { name: 'To-do list' }).getByRole('listitem')).toHaveCount(3);
  await expect(editor.transcript).toContainText('ignored the field allowed-tools');
  await editor.screenshot('todos-and-question');
  await editor.button(options[0]).click();
  await expect(question).toContainText('Which version');

  await editor.reload();
  await expect(editor.panel.getByText('1 of 3 done: Settle')).toBeVisible();
  await question.getByRole('textbox', { name: 'Your answer' }).fill('2.1');
  await editor.screenshot('question-after-reload');
  await editor.click('Answer');
  await expect(editor.transcript).toContainText('now count as zero');

  const { system, messages } = api.messages.at(-1);
  expect(JSON.stringify(system)).toMatch(/kilometres.*node --test.*British English.*changelog: Writes/);
  expect(JSON.stringify(messages)).toMatch(
    /faults in src\/csv\.js.*Prefer const.*no defaults.*Begin with a verb.*answered: Treat them as zero.*"2\.1"/,
  );
  expect(JSON.stringify(messages)).not.toContain('Short sentences');

  await editor.page.setViewportSize({ width: 1280, height: 1000 });
  await editor.runCommand('Outrider: Show Instructions and Skills');
  const report = editor.page.locator('.editor-group-container.active .view-lines').first();
  for (const name of [...Object.keys(FILES), 'standup.prompt.md']) await expect(report).toContainText(name);
  await editor.screenshot('instructions-report');
});
