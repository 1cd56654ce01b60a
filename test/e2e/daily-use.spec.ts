import fs from 'node:fs';
import path from 'node:path';
import * as fake from '../fake-api';
import { PROJECT } from '../rig/project';
import { expect, test, type Editor } from './fixtures';

const { serverCall, text, toolUse } = fake;
const done = () => ({ content: [text('Done.')] });
const lastSent = (api) => JSON.stringify(api.messages.at(-1).messages.at(-1));
const code = (editor: Editor) => editor.page.locator('.editor-group-container.active .view-lines').first();
const activeTab = (editor: Editor) => editor.page.locator('.editor-group-container.active .tab.active');
const attached = (editor: Editor) => editor.panel.getByRole('list', { name: 'Attached' });
const pickRow = (editor: Editor, label: string | RegExp) =>
  editor.page.locator('.quick-input-list .monaco-list-row').filter({ hasText: label }).first();

test('context goes in from mentions, the editor, the terminal and the clipboard, and answers lead back out @extended', async ({
  api,
  open,
}) => {
  api.respondWith(done);
  const editor = await open({
    files: { 'src/user-card.txt': 'Card text\n', 'notes.txt': 'first\nsecond\n', 'bad.json': '{"a" 1}' },
  });
  const { page } = editor;
  await editor.openFile('notes.txt');
  await code(editor).getByText('second').dblclick();
  await expect(editor.button('Remove notes.txt:2')).toBeVisible();
  await editor.composer.fill('See ');
  await editor.composer.pressSequentially('@usrcard');
  await expect(editor.panel.getByRole('option', { name: /user-card/ })).toBeVisible();
  await editor.screenshot('mention');
  await editor.composer.press('Tab');
  const png = [...fs.readFileSync(path.join(PROJECT, 'media/icon.png'))];
  await editor.composer.evaluate((box, bytes) => {
    const clipboardData = new DataTransfer();
    clipboardData.items.add(new File([Uint8Array.from(bytes)], 'shot.png', { type: 'image/png' }));
    box.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
  }, png);
  await expect(attached(editor)).toContainText('shot.png');

  const fetch = serverCall('web_fetch', { url: 'https://a.com/x' });
  const long = `${'Filler.\n'.repeat(300)}The quoted passage.\n`;
  const cited = text('It says so.', [fake.documentCitation({ document_index: 0, cited_text: 'The quoted passage.' })]);
  const paper = serverCall('web_fetch', { url: 'https://a.com/paper' });
  const pdf = [paper, fake.fetchResult(paper, { url: 'https://a.com/paper', title: 'Paper', pdf: btoa('%PDF-1.4\0') })];
  const onPage = { type: 'page_location', document_index: 1, document_title: 'Paper', cited_text: 'In print.' };
  const citedPdf = text(' So does the paper.', [{ ...onPage, start_page_number: 7, end_page_number: 8 }]);
  const rest = text('\n\nSee `src/user-card.txt:1`.\n\n```js\nlet $1;\n```');
  api.play({
    content: [
      fetch,
      fake.fetchResult(fetch, { url: 'https://a.com/x', title: 'Page', text: long }),
      ...pdf,
      cited,
      citedPdf,
      rest,
    ],
  });
  await editor.say('See @src/user-card.txt please');
  expect(lastSent(api)).toMatch(/Card text.*"image\/png".*notes\.txt:2:\\nsecond/);
  await editor.transcript
    .getByRole('link', { name: /^Source 1/ })
    .first()
    .click();
  await expect(code(editor)).toContainText(/quoted\spassage/);
  await editor.screenshot('citation-opened');
  await editor.transcript.getByRole('link', { name: 'Source 2: Paper' }).click();
  await expect(activeTab(editor)).toContainText('Paper.pdf');
  await expect(code(editor)).toContainText(/paper#page=7.*In\sprint/);
  await editor.button('Open page').first().click();
  await expect(activeTab(editor)).toContainText('Page.txt');
  await editor.transcript.getByText('let').hover();
  await editor.button('Insert').click();
  await expect(page.locator('.notification-toast')).toContainText('a file that can be edited');
  await editor.runCommand('Notifications: Clear All Notifications');
  await editor.transcript.getByText('src/user-card.txt:1').click();
  await expect(activeTab(editor)).toContainText('user-card.txt');
  await editor.transcript.getByText('let').hover();
  await editor.panel.getByRole('button', { name: /^Insert/ }).click();
  await expect(code(editor)).toContainText(/let\s\$1;/);

  await code(editor).click();
  await page.keyboard.press(process.platform === 'win32' ? 'Shift+Alt+K' : 'Control+Alt+K');
  await expect(attached(editor)).toContainText('user-card.txt');
  await editor.runCommand('Terminal: Create New Terminal');
  const terminal = page.locator('.terminal-wrapper.active');
  await terminal.click();
  await page.keyboard.type('echo from-the-terminal; touch typed\n');
  await expect.poll(() => fs.existsSync(path.join(editor.workspace, 'typed'))).toBe(true);
  await editor.runCommand('Terminal: Select All');
  await terminal.click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Add Terminal Selection to Chat' }).click({ delay: 200 });
  await expect(attached(editor)).toContainText('Terminal:');
  await editor.say('What is this?');
  expect(lastSent(api)).toMatch(/let \$1;.*from-the-terminal/);

  await editor.openFile('bad.json');
  await page.locator('.squiggly-error').waitFor();
  await page.keyboard.press('F8');
  await page.keyboard.press('ControlOrMeta+.');
  await page.locator('.action-widget').getByText('Look Up on the Web').waitFor();
  await page.keyboard.press('Enter');
  await expect.poll(() => lastSent(api)).toMatch(/Colon expected.*Look this up on the web/);
});

test('steering, models, compaction, export and history @extended', async ({ api, open }) => {
  api.respondWith(done);
  const editor = await open({ files: { 'a.txt': 'old\n' }, userSettings: { 'outrider.permissions.mode': 'plan' } });
  const { page } = editor;
  await editor.say('Plan the rename');
  api.play({ content: [toolUse('edit_file', { path: 'a.txt', edits: [{ old_text: 'old', new_text: 'new' }] })] });
  await editor.click('Carry out plan');
  await expect(editor.button('Allow')).toBeVisible();
  await editor.send('Queued thought');
  await editor.panel.getByRole('button', { name: /^Take back/ }).click();
  await expect(editor.composer).toHaveValue('Queued thought');

  await page
    .locator('.activitybar')
    .getByRole('tab', { name: /Explorer/ })
    .click();
  await expect(
    page
      .locator('.activitybar')
      .getByRole('tab', { name: /Outrider/ })
      .locator('.badge-content'),
  ).toHaveText('1');
  await editor.screenshot('hidden-approval');
  await page.getByRole('button', { name: 'Show', exact: true }).click();
  await expect(editor.composer).toHaveValue('Queued thought');
  await editor.click('Allow');
  await editor.idle();
  expect(editor.readFile('a.txt')).toBe('new\n');

  await editor.runCommand('Outrider: Select Model');
  await expect(pickRow(editor, 'claude-sonnet-5-5')).toBeVisible();
  await editor.screenshot('select-model');
  await pickRow(editor, 'claude-sonnet-5-5').click();
  await pickRow(editor, /^low/).click();
  await expect(editor.panel.getByRole('button', { name: /Sonnet 5\.5/ })).toBeVisible();
  await editor.button('Edit message').last().click();
  await editor.panel.getByRole('textbox', { name: 'Edit message' }).fill('Leave it be');
  await editor.button('Run again').click();
  await page.getByRole('button', { name: 'Undo Edits' }).click();
  await expect.poll(() => lastSent(api)).toContain('Leave it be');
  expect([editor.readFile('a.txt'), api.messages.at(-1).model, api.messages.at(-1).messages.length]).toEqual([
    'old\n',
    'claude-sonnet-5-5',
    3,
  ]);
  await expect(editor.button('Stop')).toBeHidden();

  await editor.runCommand('Outrider: Compact Chat');
  await expect(editor.transcript).toContainText('Chat compacted');
  await editor.runCommand('Outrider: Export Chat');
  await expect(editor.quickInput).toHaveValue(/Plan the rename\.md$/);
  await editor.quickInput.press('Enter');
  await expect(code(editor)).toContainText(/Leave\sit\sbe/);
  await editor.screenshot('steering');

  await editor.openFile('a.txt');
  await editor.runCommand('Outrider: Add to Chat');
  await expect(attached(editor)).toContainText('a.txt');
  await editor.composer.fill('Half a thought');
  const chats = path.join(editor.globalStorage, 'chats');
  await expect
    .poll(() => fs.readFileSync(path.join(chats, fs.readdirSync(chats)[0], 'meta.json'), 'utf8'))
    .toContain('Half a');
  await editor.reload();
  await expect(editor.composer).toHaveValue('Half a thought');
  await expect(attached(editor)).toContainText('a.txt');
  await editor.runCommand('Outrider: New Chat');
  await expect(editor.composer).toHaveValue('');
  await editor.say('Another chat');
  await editor.runCommand('Outrider: Show History');
  await pickRow(editor, 'Another chat').hover();
  await pickRow(editor, 'Another chat').getByLabel('Rename').click();
  await expect(editor.quickInput).toHaveValue('Another chat');
  await editor.quickInput.fill('Renamed');
  await editor.quickInput.press('Enter');
  await expect(pickRow(editor, 'Renamed')).toBeVisible();
  await editor.quickInput.fill('leave it');
  await expect(page.locator('.quick-input-list .monaco-list-row')).toHaveCount(1);
  await editor.screenshot('history');
  await pickRow(editor, 'Plan the rename').click();
  await expect(editor.transcript).toContainText('Chat compacted');

  await editor.runCommand('Welcome: Open Walkthrough...');
  await editor.quickInput.fill('Outrider');
  await pickRow(editor, 'Get Started with Outrider').click();
  await expect(page.locator('.gettingStartedContainer')).toContainText('Set your API key');
  await editor.screenshot('walkthrough');
});
