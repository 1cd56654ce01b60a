import fs from 'node:fs';
import path from 'node:path';
import { parse } from 'csv-parse/sync';
import { searchResult, serverCall, text, thinking } from '../fake-api';
import { expect, test, type Editor } from './fixtures';

const promptIn = (body): string => body.messages[0].content.at(-1).text;
const dialog = (editor: Editor) => editor.page.locator('.monaco-dialog-box');
const widget = (editor: Editor) => editor.page.locator('.quick-input-widget');
const choose = (editor: Editor, label: string) =>
  widget(editor).locator('.label-name').getByText(label, { exact: true }).click();
const activeTab = (editor: Editor) => editor.page.locator('.editor-group-container.active .tab.active');

async function answer(editor: Editor, question: string, value: string) {
  await expect(widget(editor)).toContainText(question);
  await editor.quickInput.fill(value);
  await editor.quickInput.press('Enter');
}

test('200 rows that pause, error and expire all get their answer, across a reload and a retry', async ({
  api,
  open,
}) => {
  const names = Array.from({ length: 200 }, (_, i) => `lib${i}`);
  let failing = true;
  api.batches.holds = (_, index) => index === 1;
  api.batches.responder = (body) => {
    const row = Number(/\d+/.exec(promptIn(body))![0]);
    if (failing && row % 25 === 3) return { status: 500, error: { type: 'api_error', message: 'Internal error' } };
    if (failing && row % 40 === 7) return 'expired';
    const pending = body.messages.length > 1 && body.messages.at(-1).content.at(-1);
    const found = pending ? [searchResult(pending, [{ url: `https://example.com/${row}`, title: 'Page' }])] : [];
    if (row % 10 === 0 && body.messages.length < 3)
      return {
        content: [...found, thinking('Hm.'), serverCall('web_search', { query: 'licence' })],
        stop_reason: 'pause_turn',
      };
    return {
      content: [...found, text(JSON.stringify({ licence: `Licence é${row}`, 'latest version': `${row}.0.1` }))],
    };
  };
  const csv = `Library;Owner\r\n${names.map((name) => `${name};Zoë\r\n`).join('')}`;
  const editor = await open({
    files: { 'libs.csv': csv },
    userSettings: { 'outrider.web.allowedDomains': ['example.com'] },
  });
  const results = () => parse(editor.readFile('libs.results.csv'), { bom: true, columns: true, delimiter: ';' });
  const having = (status: string) => results().filter((row) => row.status === status).length;

  await editor.runCommand('Outrider: Run Batch');
  await choose(editor, 'libs.csv');
  await answer(editor, '{{Library}}, {{Owner}}', 'Look up {{package}}');
  await answer(editor, '{{package}} matches no column', 'Look up {{library}}');
  await answer(editor, 'Output columns', 'licence, latest version');
  await widget(editor).getByText('per million tokens').first().click();
  await widget(editor).getByRole('button', { name: 'OK' }).click();
  await answer(editor, 'Searches per row', '3');
  await answer(editor, 'Budget in dollars', '50');
  await expect(dialog(editor)).toContainText(/200 rows.*Look up lib0.*example\.com.*Rough cost: \$\d/s);
  await editor.screenshot('batch-dialog');
  expect(api.requests.filter(({ method }) => method === 'POST')).toEqual([]);
  await dialog(editor).getByRole('button', { name: 'Submit' }).click();

  // The reload comes while the first follow-up is being polled.
  await expect
    .poll(() => api.requests.some((request) => request.path.endsWith(`/${api.batches.all[1]?.id}`)))
    .toBe(true);
  expect([having('done'), having('unfinished')]).toEqual([167, 20]);
  await editor.reload();
  api.batches.holds = undefined;
  await expect(activeTab(editor)).toContainText('libs.results.csv', { timeout: 30_000 });
  expect([having('done'), having('errored'), having('expired')]).toEqual([187, 8, 5]);

  failing = false;
  await editor.runCommand('Outrider: Show Batches');
  await expect(widget(editor)).toContainText(/187 of 200 done · 8 errored · 5 expired · \$\d.* of \$50\.00/);
  await editor.screenshot('batch-list');
  await choose(editor, 'libs.csv');
  await choose(editor, 'Retry Failed Rows');
  await expect.poll(() => having('done')).toBe(200);
  expect(results()).toEqual(
    names.map((Library, row) => ({
      Library,
      Owner: 'Zoë',
      licence: `Licence é${row}`,
      'latest version': `${row}.0.1`,
      sources: row % 10 === 0 ? `https://example.com/${row}` : '',
      status: 'done',
      error: '',
    })),
  );
  expect(api.batches.all.map(({ requests }) => requests.length)).toEqual([200, 20, 20, 13]);
  expect(editor.readFile('libs.csv')).toBe(csv);
});

test('a keybinding repeats a job on a set of files, with a trial first, and ZDR refuses it', async ({ api, open }) => {
  api.respondWith((body) => ({ content: [text(`Checked: ${promptIn(body)}`)] }));
  const files = Object.fromEntries([1, 2, 3, 4].map((n) => [`docs/guide${n}.md`, `Guide ${n}`]));
  const editor = await open({ files, panel: false });
  const keybindings = path.join(path.dirname(editor.userSettingsFile), 'keybindings.json');
  const args = { input: 'docs', prompt: 'Is {{file}} up to date?' };
  fs.writeFileSync(keybindings, JSON.stringify([{ key: 'f6', command: 'outrider.runBatch', args }]));
  try {
    await editor.reload();
    await editor.openFile('docs/guide1.md');
    await editor.page.keyboard.press('F6');
    await expect(dialog(editor)).toContainText(/4 files.*Is docs\/guide1\.md up to date\?/s);
    await dialog(editor).getByRole('button', { name: 'Try 3 Files Now' }).click();
    await expect(dialog(editor)).toContainText(/Checked: Is docs\/guide3\.md.*going by the trial/s);
    await editor.screenshot('batch-trial');
    await dialog(editor).getByRole('button', { name: 'Submit' }).click();
    await expect(activeTab(editor)).toContainText('docs.results.md');
    expect(editor.readFile('docs.results.md').match(/> Checked/g)).toHaveLength(4);
    expect(api.batches.all.map(({ requests }) => requests.length)).toEqual([1]);
    await editor.screenshot('batch-report');

    api.batches.holds = () => true;
    await editor.page.keyboard.press('F6');
    await dialog(editor).getByRole('button', { name: 'Submit' }).click();
    await expect.poll(() => api.batches.all.length).toBe(2);
    await editor.page.keyboard.press('F6');
    await expect(editor.page.locator('.notifications-toasts')).toContainText('running on docs already');
    await editor.runCommand('Outrider: Show Batches');
    await widget(editor).getByText('4 running').click();
    await choose(editor, 'Cancel Job');
    await expect(activeTab(editor)).toContainText('docs.results-2.md');
    expect(editor.readFile('docs.results-2.md')).toContain('4 cancelled');

    await editor.page
      .locator('.activitybar')
      .getByRole('tab', { name: /Explorer/ })
      .click();
    await editor.page.getByRole('treeitem', { name: 'docs', exact: true }).click({ button: 'right' });
    await editor.page.getByRole('menuitem', { name: 'Run Batch' }).click({ delay: 200 });
    await expect(widget(editor)).toContainText('The prompt for each file');
    await editor.quickInput.press('Escape');

    fs.mkdirSync(path.join(editor.workspace, '.vscode'), { recursive: true });
    fs.writeFileSync(path.join(editor.workspace, '.vscode', 'settings.json'), '{"outrider.zeroDataRetention": true}');
    await expect(editor.page.locator('.statusbar')).toContainText('ZDR');
    const sent = api.requests.length;
    await editor.page.keyboard.press('F6');
    await expect(editor.page.locator('.notifications-toasts')).toContainText(
      'Batches are off under Zero Data Retention',
    );
    expect(api.requests).toHaveLength(sent);
  } finally {
    fs.rmSync(keybindings);
  }
});
