import fs from 'node:fs';
import path from 'node:path';
import { text, toolUse } from '../fake-api';
import { expect, test } from './fixtures';

const run = (command: string) => toolUse('run_command', { command });
const edit = (file: string, old_text: string, new_text: string) =>
  toolUse('edit_file', { path: file, edits: [{ old_text, new_text }] });

test('a job is approved by rule, key and mode, and its commands are reviewed and undone after a reload @extended', async ({
  api,
  open,
}) => {
  const files = {
    'lib/fail.js': 'console.log("1 failed"); process.exit(3);\n',
    'a.txt': 'original line\n',
    'old.txt': 'moved text\n',
    'notes.txt': 'notes\n',
    '.gitignore': 'gate\n',
  };
  const editor = await open({ files });
  const { page, panel } = editor;
  const at = (name: string) => path.join(editor.workspace, name);
  const note = panel.getByRole('textbox', { name: /note/i });
  const rules = panel.getByRole('textbox', { name: 'Commands to allow' });
  const slow =
    'sed -i.bak s/line/row/ a.txt && mv old.txt new.txt && touch gate; while [ -e gate ]; do sleep 0.1; done';
  api.play(
    { content: [run(`cd ${at('lib')} && node fail.js 2>&1 | tail -30`)] },
    { content: [run('node lib/fail.js again 2>/dev/null | head -1')] },
    { content: [run('rm -rf lib'), edit('a.txt', 'original', 'never')] },
    { content: [edit('a.txt', 'original', 'first'), edit('a.txt', 'first', 'second')] },
    { content: [run(slow)] },
    { content: [text('Done.')] },
  );
  await editor.send('Go');

  await expect(rules).toHaveValue('node fail.js');
  await editor.screenshot('approval-rule');
  await rules.fill('node *');
  await panel.getByRole('button', { name: /^Always allow/ }).click();

  await expect(rules).toHaveValue('rm -rf lib');
  await expect(panel.getByRole('group', { name: /^Ran .*tail -30/ })).toHaveAttribute('data-state', 'failed');
  await note.fill('Keep lib.');
  await note.press('Escape');

  await editor.button('Open diff').click();
  const proposal = page.getByRole('tab', { name: /proposed edit/ });
  await expect(proposal).toBeVisible();
  await note.fill('Be brief.');
  await editor.screenshot('approval-edit');
  await editor.button('Allow all edits in this chat').click();
  await expect(proposal).toBeHidden();

  await expect(editor.transcript).toContainText('It has control flow');
  await editor.composer.press('Shift+Alt+Y');
  await expect.poll(() => fs.existsSync(at('gate'))).toBe(true);
  await editor.openFile('notes.txt');
  await page.locator('.editor-group-container.active .view-lines').first().click();
  await page.keyboard.insertText('mine');
  await page.keyboard.press('ControlOrMeta+S');
  await expect.poll(() => editor.readFile('notes.txt')).toContain('mine');
  await expect(page.locator('.tab.active.dirty')).toBeHidden();
  fs.rmSync(at('gate'));
  await expect(panel.getByRole('group', { name: '4 files changed' })).toBeVisible();
  expect(JSON.stringify(api.messages.at(-1).messages)).toMatch(/Exit code 3.*Keep lib.*Skipped, because.*Be brief/);

  await editor.click('Review');
  const review = page.locator('.multiDiffEditor');
  await expect(review).toContainText(/original\sline/);
  await editor.reloadWindow();
  await expect(review).toContainText(/original\sline/, { timeout: 45_000 });
  await editor.screenshot('review-commands');

  await editor.click('Undo new.txt');
  await expect(editor.transcript).toContainText('Undid the edits to 2 files');
  await editor.click('Undo all');
  await expect(editor.button('Undo all')).toBeHidden();
  expect(['a.txt', 'old.txt'].map((name) => editor.readFile(name))).toEqual([files['a.txt'], files['old.txt']]);
  expect(['new.txt', 'a.txt.bak'].filter((name) => fs.existsSync(at(name)))).toEqual([]);
  expect(editor.readFile('notes.txt')).toContain('mine');
  await editor.screenshot('undone-commands');
});
