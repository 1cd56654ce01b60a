import fs from 'node:fs';
import path from 'node:path';
import { text } from '../fake-api';
import { expect, test, type Editor } from './fixtures';

async function saveAs(editor: Editor, name: string) {
  await expect(editor.quickInput).toHaveValue(/\.(txt|md)$/);
  await editor.quickInput.fill(path.join(editor.workspace, name));
  await editor.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
}

test('a message that is too large goes as a file, and a chat on a full disk is not left unasked @extended', async ({
  api,
  open,
}) => {
  api.respondWith(() => ({ content: [text('Done.')] }));
  const editor = await open({ userSettings: { 'outrider.model': 'claude-haiku-4-5' } });
  const warning = editor.panel.getByRole('alert');
  const log = `${`ERROR ${'0x1f '.repeat(40)}\n`.repeat(4000)}Why does it fail?`;
  await editor.composer.evaluate((box: HTMLTextAreaElement, value) => {
    box.value = value;
    box.dispatchEvent(new Event('input', { bubbles: true }));
  }, log);
  await editor.composer.press('Enter');
  await expect(warning).toContainText('This message was not sent');
  await editor.screenshot('too-large');
  await editor.button('Save as File…').click();
  await saveAs(editor, 'build.log');
  await expect(warning).toBeHidden();
  await expect(editor.composer).toHaveValue(/in the file build\.log.*Why does it fail\?$/s);
  expect([editor.readFile('build.log') === log, api.messages.length]).toEqual([true, 0]);

  // Linux has a device that is always full.
  if (process.platform !== 'linux') return;
  const chats = path.join(editor.globalStorage, 'chats');
  const chat = fs.readdirSync(chats).find((id) => !fs.existsSync(path.join(chats, id, 'log.jsonl')))!;
  fs.symlinkSync('/dev/full', path.join(chats, chat, 'log.jsonl'));
  await editor.say('What is in build.log?');
  await expect(warning).toContainText('This chat is not saved: the disk is full');
  await editor.runCommand('Outrider: New Chat');
  await expect(warning).toBeHidden();
  await editor.composer.fill('A second chat, so that there are tabs');
  const tab = editor.panel.getByRole('tab', { name: /What is in/ });
  await tab.click();
  await expect(warning).toBeVisible();
  await editor.screenshot('unsaved');
  await tab.press('Delete');
  const dialog = editor.page.locator('.monaco-dialog-box');
  await expect(dialog).toContainText('is not saved');
  await editor.screenshot('unsaved-leaving');
  await dialog.getByRole('button', { name: 'Export and Close…' }).click();
  await saveAs(editor, 'chat.md');
  await expect(editor.transcript).not.toContainText('Done.');
  expect(editor.readFile('chat.md')).toMatch(/What is in build\.log\?.*Done\./s);
  fs.rmSync(path.join(chats, chat), { recursive: true });
});
