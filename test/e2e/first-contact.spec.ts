import fs from 'node:fs';
import os from 'node:os';
import * as fake from '../fake-api';
import { expect, test } from './fixtures';

const { serverCall, text, thinking, toolUse } = fake;

test('the main job with an unscoped key, in an organization without search @extended', async ({ api, open }) => {
  Object.assign(api.conditions, { workspace: 'wrkspc_01Team', disabledTools: ['web_search'] });
  const url = 'https://example.com/article';
  const quote = 'Tides are caused by the Moon.';
  const fetch = serverCall('web_fetch', { url });
  api.play(
    { content: [thinking('Two things to do.'), fetch, toolUse('run_command', { command: 'uname -a' })] },
    {
      content: [
        fake.fetchResult(fetch, { url, title: 'How tides work', text: quote }),
        text('The Moon causes tides', [fake.documentCitation({ document_index: 0, cited_text: quote })]),
        text(' '),
        text('and this is your system.'),
      ],
    },
  );
  const editor = await open({ sample: true });
  await editor.send(`Summarize ${url} and run uname -a.`);
  await expect(editor.page.getByText('Outrider: Set Workspace ID')).toBeVisible();
  await editor.quickInput.fill('https://console.example/settings/workspaces/wrkspc_01Team/keys');
  await editor.screenshot('workspace-id');
  await editor.quickInput.press('Enter');
  await editor.click('Allow');
  await editor.idle();

  await expect(editor.transcript).toContainText('This chat goes on without web search.');
  await expect(editor.transcript).toContainText('The Moon causes tides');
  expect(JSON.stringify(api.messages.at(-1))).toContain(os.release());
  expect(fs.readFileSync(editor.userSettingsFile, 'utf8')).toContain('"outrider.workspaceId": "wrkspc_01Team"');
  expect(api.rejections.splice(0)).toEqual([
    expect.stringContaining('not scoped to a workspace'),
    expect.stringContaining('Web search is not enabled'),
  ]);

  api.advanceClock(6 * 60_000);
  api.play({ content: [text('The Sun helps too.')] });
  await editor.say('Anything else?');
  await editor.transcript
    .getByRole('button', { name: /^This turn/ })
    .last()
    .click();
  await expect(editor.transcript.getByText('A request missed the cache')).toBeInViewport();
  await editor.screenshot('first-contact');
});
