import { tour } from '../../scripts/tour';
import { expect, test } from './fixtures';

test("research runs three subagents, one is stopped, and a citation opens another's page", async ({ api, open }) => {
  const reply = tour();
  api.respondWith((body) => {
    const stalls = JSON.stringify(body.messages[0]).includes('Does rowreader');
    return { ...reply(body), ...(stalls && { holdAt: { block: 3, until: new Promise(() => {}) } }) };
  });
  const editor = await open({ sample: true });
  await editor.setSidebarWidth(300);
  const sidebar = editor.page.locator('.part.sidebar');
  const card = (name: string) => editor.panel.getByRole('group', { name: `${name}: numbers` });

  await editor.send('/research Which CSV library gives us numbers?');
  await expect(card('tidycsv')).toContainText('1 search, 1 page');
  await expect(card('gridparse')).toHaveAttribute('data-state', 'done');
  await expect(card('rowreader')).toContainText('Fetch docs.example.com/rowreader');
  await editor.screenshot('research-running', sidebar);
  await card('rowreader').getByRole('button', { name: 'End this subagent' }).click();
  await editor.idle();
  await expect(editor.transcript).toContainText('The subagent for rowreader did not finish.');

  await editor.reload();
  await expect(card('rowreader')).toHaveAttribute('data-state', 'stopped');
  const citation = editor.transcript.getByRole('link', { name: /^Source 2: gridparse/ });
  await citation.hover();
  await expect(editor.panel.getByRole('tooltip')).toContainText('takes a type for each column');
  await citation.click();
  await expect(editor.page.locator('.editor-instance .view-lines')).toContainText(/gridparse.takes.a.type/);
  await expect(editor.page.locator('.statusbar')).toContainText('77 selected');
  await card('tidycsv').getByRole('button').first().click();
  await expect(card('tidycsv').getByRole('group', { name: /^Searched/ })).toBeVisible();
  await editor.screenshot('research-answer');
});
