import fs from 'node:fs';
import path from 'node:path';
import { text, toolUse } from '../fake-api';
import { expect, test } from './fixtures';

test('what is sent is what the user meant, in the sidebar and in an editor tab @extended', async ({ api, open }) => {
  api.respondWith(() => ({ content: [text('Done.\n\n```\nInserted\n```')] }));
  const lastSent = () => JSON.stringify(api.messages.at(-1).messages.at(-1));
  const editor = await open({
    files: { 'src/a.txt': 'Old alpha', 'test/one.txt': '', 'notes.txt': 'first\nsecond\n' },
  });
  const { page, panel, composer } = editor;
  const write = (name: string, content: string) => fs.writeFileSync(path.join(editor.workspace, name), content);
  const chips = panel.locator('.dock .attachment');
  const select = (word: string) => page.locator('.view-lines').first().getByText(word).dblclick();

  await expect(panel.getByText('Any domain')).toHaveCount(1);
  await expect(page.getByRole('button', { name: /Outrider policy/ })).toHaveText('Outrider');
  await editor.openFile('notes.txt');
  await select('second');
  await composer.fill('Explain @src/a.txt, please');
  await expect(chips).toHaveText(['notes.txt:2', 'a.txt']);
  write('src/a.txt', 'New alpha');
  await editor.click('Send');
  await editor.idle();
  expect(lastSent()).toMatch(/New alpha.*notes\.txt:2:\\nsecond/);
  await expect(chips).toHaveText(['notes.txt']);

  await editor.button('Remove notes.txt').click();
  await editor.openFile('src/a.txt');
  await expect(chips).toHaveText(['a.txt']);
  await editor.openFile('notes.txt');
  await expect(chips).toHaveCount(0);
  api.play({ content: [toolUse('ask_user', { question: 'Which?' })] });
  await editor.button('Edit message').click();
  const rewrite = panel.getByRole('textbox', { name: 'Edit message' });
  await rewrite.fill('Half an edit');
  await composer.pressSequentially('Add @test');
  await expect(panel.getByRole('option', { name: 'test/', exact: true })).toBeVisible();
  await editor.screenshot('composer-word');
  await composer.press('Enter');
  const answer = panel.getByRole('textbox', { name: 'Your answer' });
  await answer.fill('Half an answer');
  expect(lastSent()).toContain('"Add @test"');
  expect(lastSent()).not.toMatch(/second|Active file|The folder/);
  await expect(rewrite).toHaveValue('Half an edit');
  await composer.fill('Typed');
  await editor.screenshot('composer-running');
  await editor.button('Stop').dblclick({ delay: 150 });
  await expect(composer).toHaveValue('Typed');

  await composer.fill('See @src/a.txt.');
  await expect(chips).toHaveText(['a.txt']);
  await editor.reload();
  await expect(answer).toHaveValue('Half an answer');
  await expect(rewrite).toHaveValue('Half an edit');
  await expect(panel.getByRole('list', { name: 'Attached' })).toHaveText('a.txt');
  expect(api.messages).toHaveLength(2);

  await composer.fill('@');
  await expect(panel.getByRole('option', { name: 'notes.txt' })).toBeVisible();
  write('fresh.txt', '');
  await expect(async () => {
    await composer.fill('');
    await composer.fill('@fresh');
    await expect(panel.getByRole('option', { name: 'fresh.txt' })).toBeVisible({ timeout: 1000 });
  }).toPass();
  await composer.fill('');

  await editor.openFile('notes.txt');
  await select('first');
  await expect(chips).toHaveText(['notes.txt:1']);
  await editor.runCommand('Outrider: Open Chat in Editor');
  await expect(page.locator('.tab.active')).toContainText('Explain');
  await editor.runCommand('View: Close Primary Side Bar');
  await expect(page.locator('iframe.webview.ready:visible')).toHaveCount(1);
  await expect(chips).toHaveText(['notes.txt:1']);
  await editor.screenshot('composer-in-tab');
  await editor.say('And this?');
  expect(lastSent()).toMatch(/notes\.txt:1:\\nfirst/);
  await editor.transcript.getByText('Inserted').last().hover();
  await editor.button('Insert').last().click();
  await expect(page.locator('.view-line').first()).toHaveText('Inserted');
});
