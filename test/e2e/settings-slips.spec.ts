import fs from 'node:fs';
import { text } from '../fake-api';
import { expect, test } from './fixtures';

test("a slip in the user's settings holds the request, and a repository's stricter mode counts", async ({
  api,
  open,
}) => {
  const editor = await open({
    userSettings: { 'outrider.zeroDataRetension': true },
    workspaceSettings: { 'outrider.permissions.mode': 'plan' },
  });
  await expect(editor.panel.getByRole('combobox', { name: 'Mode' })).toHaveValue('plan');
  await editor.say('One');
  await expect(editor.transcript).toContainText('Did you mean outrider.zeroDataRetention?');
  expect(api.requests).toEqual([]);
  api.play({ content: [text('Done.')] });
  await editor.click('Retry');
  await expect(editor.transcript).toContainText('Done.');
  await editor.idle();

  const sound = fs.readFileSync(editor.userSettingsFile, 'utf8');
  fs.writeFileSync(editor.userSettingsFile, sound.replace('Retension": true', 'Retention" true'));
  await editor.say('Two');
  await expect(editor.transcript).toContainText('settings.json cannot be read: colon expected');
  expect(api.messages).toHaveLength(1);
});
