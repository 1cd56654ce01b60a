import fs from 'node:fs';
import path from 'node:path';
import { text, toolUse } from '../fake-api';
import { showDataSent } from '../rig/data-sent';
import { expect, test } from './fixtures';

const ODD = '<img src=x>[a](b).txt';
const done = { content: [text('Done.')] };

test('Show Data Sent follows a turn, and lists an error, a note and what a subagent read', async ({ api, open }) => {
  const editor = await open({
    files: { 'plan.txt': 'The launch is on SECRETDAY in May.\n', [ODD]: 'Odd\n' },
    workspaceSettings: { 'outrider.web.maxUses': 5 },
  });
  const page = await showDataSent(editor);
  const files = page.getByRole('region', { name: 'Files that left' });
  const requests = page.getByRole('region', { name: 'Requests to the API' });
  await expect(files).toContainText('None.');

  const edits = [{ old_text: 'The launch is in May.', new_text: 'Soon.' }];
  api.play(
    {
      content: [toolUse('edit_file', { path: 'plan.txt', edits }), toolUse('delegate', { task: 'Read the odd file' })],
    },
    { content: [toolUse('read_file', { path: ODD })] },
    { content: [text('It is odd.')] },
    { content: [toolUse('run_command', { command: 'echo hi' })] },
    done,
  );
  await editor.send('Move the launch.');
  await editor.panel.getByRole('textbox', { name: /note/i }).fill('Not <b>now</b>.');
  await expect(page.getByRole('status')).toContainText('A turn is running');
  await expect(files.getByRole('row', { name: 'plan.txt' })).toContainText('Error');
  await expect(files.getByRole('row', { name: ODD })).toContainText("Subagent's answer");
  await expect(requests.getByRole('heading', { name: 'Subagent: Read the odd file' })).toBeVisible();
  expect(JSON.stringify(api.messages.at(-1))).toContain('SECRETDAY');
  await editor.screenshot('data-sent-running');
  await editor.click('Deny');
  await editor.idle();
  await expect(requests.getByRole('article').last()).toContainText('Your noteNot <b>now</b>.');
  await expect(page.locator('main').locator('img, a, b')).toHaveCount(0);

  fs.writeFileSync(
    path.join(editor.workspace, '.vscode/settings.json'),
    '{"outrider.permissions.denyPaths": ["plan.txt"]}',
  );
  await expect(files.getByRole('row', { name: 'plan.txt' })).toContainText('Now denied');
  api.play(done);
  await editor.say('Go on.');
  expect(JSON.stringify(api.messages.at(-1))).not.toContain('SECRETDAY');
  await expect(requests.getByRole('article')).toHaveCount(api.requests.length);
  await files.getByRole('row', { name: 'plan.txt' }).getByRole('button').first().click();
  await expect(requests.locator('article:focus')).toContainText('plan.txt');
  await editor.screenshot('data-sent');
});
