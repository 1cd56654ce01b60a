import os from 'node:os';
import * as fake from '../fake-api';
import { expect, test } from './fixtures';

const { serverCall, text, toolUse } = fake;

test('the main job runs beside a second chat, and tabs of both kinds come back after a reload', async ({
  api,
  open,
}) => {
  test.setTimeout(180_000);
  const url = 'https://example.com/article';
  const quote = 'Tides are caused by the Moon.';
  const fetch = serverCall('web_fetch', { url });
  const [asks, answers] = [0, 1].map(() => {
    let release;
    return { until: new Promise((resolve) => (release = resolve)), release };
  });
  api.play(
    {
      content: [text('Fetching the article.'), fetch, toolUse('run_command', { command: 'uname -a' })],
      holdAt: { block: 1, until: asks.until },
    },
    {
      content: [text('Drizzle is close to SQL, and Prisma has a schema of its own. '.repeat(400))],
      chunk: 4,
      delayMs: 100,
    },
    {
      content: [
        fake.fetchResult(fetch, { url, title: 'How tides work', text: quote }),
        text('The Moon causes tides.', [fake.documentCitation({ document_index: 0, cited_text: quote })]),
      ],
      holdAt: { block: 1, until: answers.until },
    },
  );
  const editor = await open({ sample: true });
  const { page } = editor;
  const tabs = editor.panel.getByRole('tablist', { name: 'Chats' });
  const tab = (name) => tabs.getByRole('tab', { name });
  const badge = page
    .locator('.activitybar')
    .getByRole('tab', { name: /Outrider/ })
    .locator('.badge-content');

  await editor.send(`Tides: read ${url} and run uname -a.`);
  await expect(editor.transcript).toContainText('Fetching the article.');
  await expect(tabs).toBeHidden();
  await editor.composer.fill('A draft');
  await editor.runCommand('Outrider: New Chat');
  await expect(editor.composer).toHaveValue('');
  await editor.send('Compare ORMs');
  await expect(editor.transcript).toContainText('Drizzle is close to SQL');

  asks.release();
  await expect(tab(/Tides/)).toHaveAttribute('data-state', 'waiting');
  await expect(badge).toHaveText('1');
  await editor.screenshot('chats-waiting');
  await page.getByRole('button', { name: 'Show', exact: true }).click();
  await expect(editor.composer).toHaveValue('A draft');
  await editor.click('Allow');
  await tab('Compare ORMs').click();
  await expect(editor.transcript).toContainText('Drizzle');
  answers.release();
  await expect(tab(/Tides/)).toHaveAttribute('data-state', 'unseen');
  await expect(page.locator('.notifications-toasts')).toContainText('Outrider has finished "Tides');
  expect(JSON.stringify(api.messages[2].messages.at(-1))).toContain(os.release());

  await tab('Compare ORMs').press('Delete');
  await expect(page.getByRole('dialog').filter({ hasText: 'Stop and close "Compare ORMs"?' })).toBeVisible();
  await page.getByRole('button', { name: 'Cancel' }).click();

  await editor.runCommand('Notifications: Clear All Notifications');
  await editor.runCommand('Outrider: Open Chat in Editor');
  const pages = () =>
    page.frames().filter((frame) => frame.name() === 'pending-frame' || frame.url().includes('fake.html'));
  const showing = async (words) => {
    const has = (frame) =>
      frame
        .getByRole('log')
        .getByText(words)
        .first()
        .isVisible()
        .catch(() => false);
    let found;
    await expect(async () => {
      const frames = pages();
      found = frames[(await Promise.all(frames.map(has))).indexOf(true)];
      expect(found, `a chat should show ${words}`).toBeDefined();
    }).toPass({ timeout: 45_000 });
    return found;
  };
  const inSidebar = await showing('The Moon causes tides.');
  const inEditor = await showing('Drizzle is close');
  await expect(inSidebar.getByRole('link', { name: /How tides work/ }).last()).toBeVisible();
  await expect(inSidebar.getByRole('button', { name: 'Stop', exact: true })).toBeHidden();
  await editor.screenshot('chats-side-by-side');
  await inEditor.getByRole('button', { name: 'Stop', exact: true }).click();
  await expect(inEditor.getByRole('log')).toContainText(/Drizzle is close.*Stopped before the end/);

  await editor.runCommand('Outrider: New Chat');
  await expect(inSidebar.getByRole('tab')).toHaveCount(2);
  await inSidebar.getByRole('tab', { name: /Tides/ }).click();
  await expect(inSidebar.getByRole('tablist')).toBeHidden();
  await inSidebar.getByRole('textbox', { name: 'Message' }).click();
  await editor.runCommand('Outrider: New Chat');
  await expect(inSidebar.getByRole('textbox', { name: 'Message' })).toHaveValue('');
  api.play({ content: [text('A third answer.')] });
  await inSidebar.getByRole('textbox', { name: 'Message' }).fill('Third');
  await inSidebar.getByRole('textbox', { name: 'Message' }).press('Enter');
  await showing('A third answer.');

  await editor.runCommand('View: Move View');
  await editor.quickInput.fill('Chat');
  await page.locator('.quick-input-list').getByText('Chat', { exact: true }).click();
  await page.locator('.quick-input-list').getByText('New Secondary Side Bar Entry').click();
  await expect(page.locator('.part.auxiliarybar')).toBeVisible();
  await showing('A third answer.');

  await editor.reloadWindow();
  await expect((await showing('Drizzle is close')).getByRole('log')).toContainText('Stopped before the end');
  await expect((await showing('A third answer.')).getByRole('tab')).toHaveText([/Tides/, 'Third']);
  await editor.screenshot('chats-restored');
});
