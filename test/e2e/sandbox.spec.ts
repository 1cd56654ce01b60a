import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import * as fake from '../fake-api';
import { expect, test } from './fixtures';

const { codeResult, serverCall, text, toolUse } = fake;
const lastContent = (body) => body.messages.at(-1).content;
const CHART = `<svg xmlns="http://www.w3.org/2000/svg" width="240" height="100">${[30, 80, 55].map((height, n) => `<rect x="${20 + 70 * n}" y="${95 - height}" width="60" height="${height}" fill="teal"/>`).join('')}</svg>`;

test('a script reads 500 files, a CSV comes back as a chart, and both decline under ZDR @extended', async ({
  api,
  open,
}) => {
  const numbers = Object.fromEntries(Array.from({ length: 500 }, (_, n) => [`n/${n}.txt`, `${n}\n`]));
  const editor = await open({
    files: { ...numbers, 'sales.csv': 'month,sold\nMay,3\n' },
    workspaceSettings: { 'outrider.web.maxUses': 5 },
  });
  const script = serverCall('code_execution', {
    code: 'files = json.loads(await list_files({"glob": "n/*"}))["files"]\nprint(await total(files))',
  });
  api.play(
    { content: [script, toolUse('list_files', { glob: 'n/*' }, { script })] },
    (body) => ({
      whole: true,
      content: JSON.parse(lastContent(body)[0].content).files.map((file) =>
        toolUse('read_file', { path: file }, { script }),
      ),
    }),
    (body) => {
      const total = lastContent(body).reduce((sum, result) => sum + Number(result.content), 0);
      return { content: [codeResult(script, { stdout: `${total}\n` }), text(`The total is ${total}.`)] };
    },
  );
  await editor.send('Add up the numbers.');
  await editor.idle();
  await expect(editor.transcript).toContainText('The total is 124750.');
  await expect(editor.panel.getByRole('group', { name: 'Read files × 500' })).toHaveAttribute('data-state', 'done');
  await expect(editor.transcript).toContainText(/Read n\/\d+\.txt, n\/\d+\.txt, .* and 497 more/);
  await expect(editor.transcript).toContainText(/KB stayed out of the model's context/);

  const analyze = async () => {
    await editor.page
      .locator('.activitybar')
      .getByRole('tab', { name: /Explorer/ })
      .click();
    await editor.page.getByRole('treeitem', { name: 'sales.csv' }).click({ button: 'right' });
    await editor.page.getByRole('menuitem', { name: 'Analyze in Sandbox' }).click({ delay: 200 });
  };
  await analyze();
  await expect(editor.page.locator('.monaco-dialog-box')).toContainText('stored at Anthropic');
  expect(api.files.size).toBe(0);
  await editor.page.getByRole('button', { name: 'Upload' }).click();
  await expect(editor.panel.getByRole('list', { name: 'Attached' })).toContainText('sales.csv');
  const [[uploadId, upload]] = api.files;
  expect(String(upload.content)).toBe('month,sold\nMay,3\n');

  const plot = serverCall('bash_code_execution', { command: 'python plot.py sales.csv' });
  api.files.set('file_chart', {
    name: 'chart.svg',
    type: 'image/svg+xml',
    content: Buffer.from(CHART),
    generated: true,
  });
  api.play({
    content: [plot, codeResult(plot, { stdout: 'saved\n', files: ['file_chart'] }), text('Here is the chart.')],
  });
  api.conditions.filesDown = true;
  await editor.send('Plot it.');
  await editor.idle();
  await expect(editor.transcript).toContainText(/It was not fetched\. .* answered 503: .*Service unavailable/);
  await editor.screenshot('sandbox-unfetched');
  api.conditions.filesDown = false;
  await editor.button('Retry').click();
  expect(lastContent(api.messages.at(-1))[0]).toEqual({ type: 'container_upload', file_id: uploadId });
  expect(api.messages.at(-1).container).toBe(api.messages[1].container);
  await expect(editor.panel.getByRole('img', { name: 'chart.svg' })).toHaveJSProperty('naturalWidth', 240);
  await editor.button('Open').click();
  await expect(editor.page.locator('.tab.active')).toContainText('chart.svg');
  await editor.button('Save…').click();
  await expect(editor.quickInput).toHaveValue(/chart\.svg$/);
  await editor.quickInput.press('Enter');
  await expect
    .poll(() => fs.existsSync(path.join(editor.workspace, 'chart.svg')) && editor.readFile('chart.svg'))
    .toBe(CHART);
  await editor.screenshot('sandbox');

  await editor.reloadWindow();
  const preview = editor.page.frameLocator('iframe.webview.ready[src*="media-preview"]').frameLocator('#active-frame');
  await expect(preview.locator('img')).toHaveJSProperty('naturalWidth', 240, { timeout: 45_000 });
  await editor.reopenPanel();

  const settings = path.join(editor.workspace, '.vscode/settings.json');
  fs.writeFileSync(
    settings,
    '{"outrider.permissions.denyPaths": ["sales.csv"], "outrider.web.allowedDomains": ["a.com"]}',
  );
  await expect(editor.button('1 domain')).toBeVisible();
  api.play({ content: [text('It is gone.')] });
  await editor.say('Once more.');
  expect(JSON.stringify(api.messages.at(-1))).not.toContain(uploadId);

  fs.writeFileSync(settings, '{"outrider.zeroDataRetention": true}');
  await expect(editor.button('ZDR')).toBeVisible();
  api.play({ content: [text('I will read them directly.')] });
  await editor.send('Add them up again with a script.');
  await editor.idle();
  expect(JSON.stringify(api.messages.at(-1))).not.toMatch(/code_execution_20|container/);
  await expect(editor.transcript).toContainText(/sandbox is off under Zero Data Retention/);
  await editor.button('Analyze in Sandbox').click();
  await expect(editor.page.locator('.notification-list-item-message')).toContainText([
    'File upload is off under Zero Data Retention',
  ]);
  await editor.screenshot('sandbox-zdr');

  await editor.runCommand('Outrider: Delete Chat');
  await editor.page.getByRole('button', { name: 'Delete', exact: true }).click();
  await expect.poll(() => [api.files.size, fs.readdirSync(path.join(editor.globalStorage, 'chats'))]).toEqual([0, []]);
});

test('an unsaved chat leaves nothing on disk, and nothing at Anthropic once it is closed @extended', async ({
  api,
  open,
}) => {
  const editor = await open({ workspaceSettings: { 'outrider.history.save': false } });
  const plot = serverCall('bash_code_execution', { command: 'python plot.py' });
  api.files.set('file_chart', { name: 'c.svg', type: 'image/svg+xml', content: Buffer.from(CHART), generated: true });
  api.play({ content: [plot, codeResult(plot, { files: ['file_chart'] }), text('Here is the chart.')] });
  await editor.say('Plot it.');
  await expect(editor.panel.getByRole('img', { name: 'c.svg' })).toHaveJSProperty('naturalWidth', 240);
  await editor.runCommand('Outrider: New Chat');
  await editor.panel.getByRole('tab', { name: 'Plot it.' }).click({ button: 'middle' });
  await expect.poll(() => api.files.size).toBe(0);
  expect(fs.readdirSync(editor.globalStorage)).toEqual(['ledger']);
});

test("a workspace's MCP server starts once accepted, and its tool is found by search and then called @extended", async ({
  api,
  open,
}) => {
  const entry = createRequire(import.meta.url).resolve('@modelcontextprotocol/server-everything/dist/index.js');
  const servers = { everything: { command: process.execPath, args: [entry, 'stdio'] } };
  const editor = await open({ files: { '.vscode/mcp.json': `// ours\n${JSON.stringify({ servers })}` } });
  await editor.button('Review everything').click();
  await expect(editor.page.locator('.monaco-dialog-box')).toContainText('server-everything');
  await editor.screenshot('mcp-accept');
  await editor.page.getByRole('button', { name: 'Start Server' }).click();
  await editor.panel.getByText('MCP servers: 1 of 1 running').click();

  const search = serverCall('tool_search_tool_bm25', { query: 'echo a message' });
  const name = 'mcp__everything__echo';
  api.play(
    { content: [search, fake.toolSearchResult(search, [name]), toolUse(name, { message: 'ahoy' })] },
    { content: [text('It echoed.')] },
  );
  await editor.send('Echo ahoy.');
  await editor.panel.getByRole('button', { name: /Searched tools/ }).click();
  await expect(editor.button('Allow')).toBeVisible();
  await editor.screenshot('mcp-asking');
  await editor.click('Allow');
  await editor.idle();
  expect(api.messages[0].tools.find((tool) => tool.name === name).defer_loading).toBe(true);
  expect(JSON.stringify(lastContent(api.messages[1]))).toContain('Echo: ahoy');
});
