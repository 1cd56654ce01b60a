import fs from 'node:fs';
import path from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import { readXlsx } from 'hucre';
import { searchResult, serverCall, text, thinking } from '../fake-api';
import { workbook } from '../rig/workbook';
import { expect, test, type Editor } from './fixtures';

const THEMES = { light: 'Default Light Modern', 'high-contrast': 'Default High Contrast', dark: 'Default Dark Modern' };

const promptIn = (body): string => body.messages[0].content.at(-1).text;
const toasts = (editor: Editor) => editor.page.locator('.notifications-toasts');
const activeTab = (editor: Editor) => editor.page.locator('.editor-group-container.active .tab.active');
const choose = (editor: Editor, label: string) =>
  editor.page.locator('.quick-input-widget .label-name').getByText(label, { exact: true }).first().click();

/** Takes a picture in each theme, and checks it with axe. */
async function lookAt(editor: Editor, state: string) {
  const settings = path.join(editor.workspace, '.vscode', 'settings.json');
  for (const [theme, name] of Object.entries(THEMES)) {
    fs.writeFileSync(settings, JSON.stringify({ 'workbench.colorTheme': name }));
    await expect(editor.panel.locator('body')).toHaveAttribute('data-vscode-theme-kind', `vscode-${theme}`);
    await editor.screenshot(`batch/${state}-${theme}`);
    const { violations } = await new AxeBuilder({ page: editor.page })
      .include(['iframe.webview', '#active-frame', 'body'])
      .options({ resultTypes: ['violations'] })
      .analyze();
    const found = violations.flatMap(({ id, nodes }) =>
      nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
    );
    expect.soft(found, `${state} in ${theme}`).toEqual([]);
  }
}

test('a workbook goes from draft through trial to results, across reloads and a retry @extended', async ({
  api,
  open,
}) => {
  test.slow();
  const names = Array.from({ length: 200 }, (_, i) => `lib${i}`);
  const rowOf = (body) => Number(/\d+/.exec(promptIn(body))![0]);
  // Every tenth row pauses twice.
  api.respondWith((body) => {
    const row = rowOf(body);
    const pending = body.messages.length > 1 && body.messages.at(-1).content.at(-1);
    const found = pending
      ? [searchResult(pending, [{ url: `https://example.com/${row}`, title: `About lib${row}` }])]
      : [];
    if (row % 10 === 0 && body.messages.length < 3) {
      const search = serverCall('web_search', { query: `lib${row} licence ${body.messages.length}` });
      return { content: [...found, thinking('Hm.'), search], stop_reason: 'pause_turn' };
    }
    return { content: [...found, text(JSON.stringify({ licence: `Licence é${row}`, 'latest version': `${row}.10` }))] };
  });
  api.batches.holds = (_, index) => index === 1;
  api.batches.responder = (body) => {
    if (rowOf(body) % 25 === 3) return { status: 500, error: { type: 'api_error', message: 'Internal error' } };
    return rowOf(body) % 40 === 7 ? 'expired' : undefined;
  };
  const input = await workbook({
    Notes: [['Kept by the platform team'], ['Counted in May']],
    Libraries: [
      ['Inventory 2026'],
      ['Library', 'Owner', 'Code', 'Size'],
      ['name', null, null, 'KB'],
      ...names.map((name, row) => [name, 'Zoë', [row, '00000'], 10]),
    ],
  });
  const editor = await open({
    files: { 'libs.xlsx': input },
    userSettings: { 'outrider.web.allowedDomains': ['example.com'] },
    workspaceSettings: {},
    panel: false,
  });
  const tab = editor.panel;
  const button = (name: string) => tab.getByRole('button', { name, exact: true });
  const [prompt, grid] = [tab.getByRole('textbox', { name: 'Prompt' }), tab.getByRole('grid')];
  const progress = tab.getByRole('region', { name: 'Progress' });
  const results = async () =>
    (await readXlsx(fs.readFileSync(path.join(editor.workspace, 'libs.results.xlsx')))).sheets[0].rows.slice(3);
  const having = async (status: string) => (await results()).filter((row) => row[7] === status).length;

  await editor.runCommand('Outrider: Run Batch');
  await choose(editor, 'libs.xlsx');
  await tab.getByLabel('Sheet').selectOption('Libraries');
  await expect(tab.getByLabel('Header row')).toHaveValue('1');
  await expect(tab.getByRole('checkbox', { name: /Row 3: more of the header/ })).not.toBeChecked();
  await expect(grid.getByRole('row', { name: /lib7 / })).toContainText('00007');
  await prompt.fill('Look up {{package}}');
  await expect(tab.locator('footer')).toContainText('{{package}} matches no column');
  await expect(button('Submit')).toBeDisabled();
  await prompt.fill('Look up {{li');
  await expect(tab.getByRole('listbox', { name: 'Columns' })).toHaveText('Library');
  await editor.screenshot('batch/completion');
  await prompt.press('Enter');
  await tab.getByLabel('Output columns').fill('licence, latest version');
  await tab.getByLabel('Budget in dollars').fill('50');
  await expect(tab.getByRole('main')).toContainText(
    /Look up lib0.*example\.com.*200 rows to send, 1 left out · roughly \$\d/s,
  );
  await lookAt(editor, 'draft');
  expect(api.requests.filter(({ method }) => method === 'POST')).toEqual([]);

  await button('Try 3 Rows').click();
  await expect(tab.locator('footer')).toContainText('going by the trial');
  await editor.reload({ panel: false });
  await expect(prompt).toHaveValue('Look up {{Library}}', { timeout: 45_000 });
  await expect(tab.getByRole('article', { name: 'Row 4' })).toContainText(/lib0.*Licence é0.*About lib0/s);
  await lookAt(editor, 'trial');
  await button('Submit').click();

  // The reload comes while the first follow-up is being polled.
  await expect(progress).toContainText(/168 done\s*19 running\s*8 errored\s*5 expired/);
  expect([await having('done'), await having('unfinished')]).toEqual([168, 19]);
  await lookAt(editor, 'running');
  await editor.reload({ panel: false });
  api.batches.holds = undefined;
  await expect(progress).toContainText(/187 done\s*8 errored\s*5 expired\s*\$\d.* of \$50\.00/, { timeout: 45_000 });

  await tab.getByRole('textbox', { name: 'Filter' }).fill('lib19');
  await button('Library').click();
  await button('Library').click();
  await expect(grid.getByRole('row')).toHaveCount(12);
  await expect(grid.getByRole('row').nth(1)).toContainText('lib199');
  await grid.getByRole('row', { name: /lib190/ }).click();
  await expect(tab.getByRole('list', { name: 'Searches' })).toContainText('lib190 licence 2');
  await expect(tab.getByRole('link', { name: 'About lib190' })).toBeVisible();
  await tab.getByRole('textbox', { name: 'Filter' }).fill('');
  await button('Library').click();
  await expect(grid.getByRole('row').nth(2)).toContainText('lib1');
  await expect(grid).toHaveAttribute('aria-rowcount', '201');
  for (const key of ['ArrowDown', 'ArrowDown', 'ArrowDown', 'Enter']) await grid.press(key);
  await expect(tab.getByRole('article', { name: 'Row 7' })).toContainText('Internal error');
  await lookAt(editor, 'results');

  api.batches.responder = undefined;
  await button('Retry').click();
  await expect(tab.getByRole('article', { name: 'Row 7' })).toContainText('Licence é3');
  await button('Retry Failed Rows').click();
  await expect.poll(() => having('done')).toBe(200);
  expect((await results()).map((row) => row.slice(0, 8))).toEqual(
    names.map((name, row) => {
      const source = row % 10 === 0 ? `https://example.com/${row}` : null;
      return [name, 'Zoë', row, 10, `Licence é${row}`, `${row}.10`, source, 'done'];
    }),
  );
  expect(api.batches.all.map(({ requests }) => requests.length)).toEqual([197, 19, 19, 1, 12]);
  expect(fs.readFileSync(path.join(editor.workspace, 'libs.xlsx')).equals(input)).toBe(true);
});

test('a keybinding repeats a job on a folder, whose end takes no focus, and ZDR refuses it @extended', async ({
  api,
  open,
}) => {
  api.respondWith((body) => ({
    content: [text(`**Checked:** ${promptIn(body)}\n\n- It names \`v1\`\n- The rest holds`)],
  }));
  const files = Object.fromEntries([1, 2, 3, 4].map((n) => [`docs/guide${n}.md`, `Guide ${n}`]));
  const editor = await open({ files, panel: false });
  const tab = editor.panel;
  const button = (name: string) => tab.getByRole('button', { name, exact: true });
  const keybindings = path.join(path.dirname(editor.userSettingsFile), 'keybindings.json');
  const args = { input: 'docs', prompt: 'Is {{file}} up to date?' };
  fs.writeFileSync(keybindings, JSON.stringify([{ key: 'f6', command: 'outrider.runBatch', args }]));
  const folder = editor.page.getByRole('treeitem', { name: 'docs', exact: true });
  const openGuide = async (number: number) => {
    await editor.page.getByRole('treeitem', { name: `guide${number}.md` }).dblclick();
    await expect(activeTab(editor)).toContainText(`guide${number}.md`);
  };
  const pressKey = async () => {
    await openGuide(1);
    await editor.page.keyboard.press('F6');
  };
  try {
    await editor.runCommand('Outrider: Show Batches');
    await expect(toasts(editor)).toContainText('no batch jobs yet');
    await editor.reload({ panel: false });
    await folder.click();
    await pressKey();
    await expect(button('Submit')).toBeFocused({ timeout: 45_000 });
    await expect(tab.getByRole('main')).toContainText(/4 files.*Is docs\/guide1\.md up to date\?/s);
    await button('Try 3 Files').click();
    await expect(tab.getByRole('main')).toContainText(/Checked: Is docs\/guide3\.md.*going by the trial/s);
    api.batches.holds = () => true;
    await button('Submit').click();
    await expect(tab.getByRole('main')).toContainText('1 running');
    await openGuide(2);
    api.batches.holds = undefined;
    await expect(toasts(editor)).toContainText('docs: 4 of 4 done');
    await expect(activeTab(editor)).toContainText('guide2.md');
    await toasts(editor).getByRole('button', { name: 'Show Results' }).click();
    await expect(tab.getByRole('tabpanel', { name: 'Report' }).locator('strong')).toHaveText(Array(4).fill('Checked:'));
    expect(editor.readFile('docs.results.md').match(/> \*\*Checked/g)).toHaveLength(4);
    expect(api.batches.all.map(({ requests }) => requests.length)).toEqual([1]);
    await editor.screenshot('batch/report');
    await button('Remove…').click();
    await editor.page.locator('.monaco-dialog-box').getByRole('button', { name: 'Remove' }).click();
    await expect(activeTab(editor)).toContainText('guide2.md');

    api.batches.holds = () => true;
    await pressKey();
    await button('Submit').click();
    await expect.poll(() => api.batches.all.length).toBe(2);
    await pressKey();
    await button('Submit').click();
    await expect(toasts(editor)).toContainText('running on docs already');
    await editor.runCommand('Outrider: Show Batches');
    await editor.page.locator('.quick-input-widget').getByText('4 running').click();
    await button('Cancel').click();
    await expect(tab.getByRole('main')).toContainText('4 cancelled');
    await expect.poll(() => editor.readFile('docs.results-2.md')).toContain('4 cancelled');

    await folder.click({ button: 'right' });
    await editor.page.getByRole('menuitem', { name: 'Run Batch' }).click({ delay: 200 });
    await expect(tab.getByRole('main')).toContainText('Asked for each file');

    fs.mkdirSync(path.join(editor.workspace, '.vscode'), { recursive: true });
    fs.writeFileSync(path.join(editor.workspace, '.vscode', 'settings.json'), '{"outrider.zeroDataRetention": true}');
    await expect(tab.locator('footer')).toContainText('Batches are off under Zero Data Retention');
    const sent = api.requests.length;
    await pressKey();
    await expect(toasts(editor)).toContainText('Batches are off under Zero Data Retention');
    expect(api.requests).toHaveLength(sent);
  } finally {
    fs.rmSync(keybindings);
  }
});
