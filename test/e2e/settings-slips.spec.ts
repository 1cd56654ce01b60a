import fs from 'node:fs';
import { expect, test } from './fixtures';

test("a slip in the user's settings holds the request, and a repository's stricter mode counts @extended", async ({
  api,
  open,
}) => {
  const editor = await open({
    userSettings: { 'outrider.zeroDataRetension': true, 'outrider.headers': { 'X-Token': '${secret:token}' } },
    workspaceSettings: { 'outrider.permissions.mode': 'plan' },
  });
  await expect(editor.panel.getByRole('combobox', { name: 'Mode' })).toHaveValue('plan');
  await editor.say('One');
  await expect(editor.transcript).toContainText('Did you mean outrider.zeroDataRetention?');

  // Once nothing holds requests, the report still does not ask for the header's secret.
  await editor.runCommand('Outrider: Show Policy');
  await editor.page.getByRole('button', { name: 'Send Anyway' }).click();
  await expect(editor.page.locator('.editor-group-container.active .view-lines')).toContainText(/go\sto:\shttp/);
  await expect(editor.quickInput).toBeHidden();

  const sound = fs.readFileSync(editor.userSettingsFile, 'utf8');
  fs.writeFileSync(editor.userSettingsFile, sound.replace('Retension": true', 'Retention" true'));
  await editor.say('Two');
  await expect(editor.transcript).toContainText('settings.json cannot be read: colon expected');
  expect(api.requests).toEqual([]);
});
