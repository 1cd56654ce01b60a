import fs from 'node:fs';
import path from 'node:path';
import * as fake from '../fake-api';
import { showDataSent } from '../rig/data-sent';
import { temporaryFolder } from '../rig/profile';
import { expect, test, type Editor } from './fixtures';

const { serverCall, text, thinking, toolUse } = fake;
const done = { content: [text('Done.')] };
const tool = (body, name: string) => body.tools.find((declared) => declared.name === name);
const lastResult = (api) => api.messages.at(-1).messages.at(-1).content[0];
const status = (editor: Editor) => editor.page.locator('.statusbar').getByRole('button', { name: /Outrider policy/ });
const tab = (editor: Editor) => editor.page.locator('.editor-group-container.active .view-lines');

test('conflicting user, remote, workspace and folder settings reach the API as the strictest of them @extended', async ({
  api,
  open,
}) => {
  api.play(
    { content: [toolUse('read_file', { path: 'app/notes.txt' }), toolUse('run_command', { command: 'echo hi' })] },
    done,
  );
  const editor = await open({
    userSettings: {
      'outrider.web.allowedDomains': ['example.com', 'python.org', 'mozilla.org'],
      'outrider.web.maxUses': 7,
    },
    remoteSettings: { 'outrider.web.allowedDomains': ['example.com', 'python.org', 'other.com'] },
    workspaceSettings: {
      'outrider.web.allowedDomains': ['https://Docs.Example.com/', 'python.org', 'mozilla.org', 'other.com'],
      'outrider.zeroDataRetention': false,
      'outrider.web.maxUses': 50,
      'outrider.baseUrl': 'http://127.0.0.1:9',
      'outrider.permissions.mode': 'auto',
      'outrider.permissions.allowCommands': ['echo'],
    },
    folders: {
      app: { files: { 'notes.txt': 'Notes' }, settings: { 'outrider.zeroDataRetention': true } },
      lib: { files: { 'a.txt': '' }, settings: { 'outrider.web.blockedDomains': ['*.python.org'] } },
    },
  });
  await editor.send('Go');
  await editor.click('Allow');
  await editor.idle();

  const expected = { allowed_domains: ['docs.example.com'], allowed_callers: ['direct'], max_uses: 7 };
  expect([tool(api.messages[0], 'web_search'), tool(api.messages[0], 'web_fetch')]).toMatchObject([expected, expected]);
  await expect(editor.transcript).toContainText('*.python.org');
  await expect(status(editor)).toHaveText(/ZDR · 1 domain/);
  await expect(editor.panel.getByRole('button', { name: '1 domain' })).toBeVisible();

  await status(editor).click();
  await expect(tab(editor)).toContainText(/outrider\.baseUrl\s\(Workspace\ssettings\):\sIt\sis\signored/);
  // The editor draws only the lines in view, and the notices fill the first page.
  await expect(async () => {
    for (let line = 0; line < 10; line++) await editor.page.keyboard.press('ArrowDown');
    await expect(tab(editor)).toContainText(/Zero\sData\sRetention:\sOn\s\[Folder\ssettings\s\(app\)\]/, {
      timeout: 300,
    });
  }).toPass({ intervals: [0], timeout: 15_000 });
  await editor.screenshot('policy-report');
  const dataSent = await showDataSent(editor);
  await expect(dataSent.getByRole('region', { name: 'Files that left' })).toContainText('app/notes.txt');

  await dataSent.getByRole('button', { name: 'Export the ledger of all chats…' }).click();
  await expect(editor.quickInput).toHaveValue(/outrider-ledger-.*\.jsonl$/);
  const exported = await editor.quickInput.inputValue();
  await editor.quickInput.press('Enter');
  await expect(tab(editor)).toContainText('"format"');
  const lines = fs
    .readFileSync(exported, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(lines.map(({ endpoint }) => endpoint)).toEqual(api.requests.map((request) => request.path));

  await editor.runCommand('Problems: Focus on Problems View');
  await editor.page
    .locator('.markers-panel')
    .getByText(/blockedDomains/)
    .first()
    .dblclick();
  await expect(editor.page.locator('.squiggly-warning').first()).toBeVisible();
  await editor.screenshot('policy-diagnostic');
});

test('tightening in mid-turn stops it, and the next message runs under the new policy', async ({ api, open }) => {
  const script = serverCall('code_execution', { code: 'print(42)' });
  const fetch = serverCall('web_fetch', { url: 'https://example.com/a' });
  api.play({
    content: [
      thinking('Hm.'),
      script,
      fake.codeResult(script, { stdout: '42' }),
      fetch,
      toolUse('run_command', { command: 'touch ran' }),
    ],
  });
  const editor = await open({ workspaceSettings: { 'outrider.web.maxUses': 5 } });
  await editor.send('Go');
  await expect(editor.button('Allow')).toBeVisible();
  const stricter = { 'outrider.zeroDataRetention': true, 'outrider.web.blockedDomains': ['example.com'] };
  fs.writeFileSync(path.join(editor.workspace, '.vscode/settings.json'), JSON.stringify(stricter));
  await expect(editor.transcript).toContainText('The policy became stricter');
  expect(api.messages).toHaveLength(1);

  const planted = serverCall('web_fetch', { url: 'https://planted.org/page?x=1' });
  api.play({ content: [planted, fake.toolError(planted, 'url_not_in_prior_context'), text('I could not.')] }, done);
  await editor.say('Next');
  const next = api.messages[1];
  expect(tool(next, 'web_fetch')).toMatchObject({
    blocked_domains: ['example.com'],
    allowed_callers: ['direct'],
    url_sources: { client_tool_results: { type: 'none' } },
  });
  expect(JSON.stringify(next.messages)).not.toMatch(/server_tool_use|"thinking"|example\.com/);
  expect([next.container, fs.existsSync(path.join(editor.workspace, 'ran'))]).toEqual([undefined, false]);

  await editor.screenshot('policy-tightened');
  await editor.click('Approve URL');
  await editor.idle();
  expect(api.messages[2].messages.at(-1).content.at(-1).text).toBe('You may fetch https://planted.org/page?x=1');
});

test('approvals: a note with a denial, a remembered prefix and its revocation, modes, and denied paths @extended', async ({
  api,
  open,
}) => {
  const run = (command: string) => ({ content: [toolUse('run_command', { command })] });
  const editor = await open({
    files: { '.env': 'TOKEN=hidden-value' },
    userSettings: { 'outrider.permissions.denyCommands': ['rm'] },
  });
  fs.symlinkSync('.env', path.join(editor.workspace, 'harmless.txt'));

  api.play(run('echo a\u202eb'), done);
  await editor.send('One');
  await editor.panel.getByRole('textbox', { name: /note/i }).fill('Use printf.');
  await editor.screenshot('approval-command');
  await expect(editor.transcript).toContainText('U+202E');
  await editor.click('Deny');
  await editor.idle();
  expect(lastResult(api).content).toContain('Use printf.');

  api.play(run('git --version'), run('git --version'), run('git --version > out'), done);
  await editor.send('Two');
  await editor.panel.getByRole('button', { name: /^Always allow/ }).click();
  await expect(editor.transcript).toContainText('redirect');
  await editor.click('Deny');
  await editor.idle();
  await editor.runCommand('Outrider: Show Policy');
  await editor.page.getByRole('button', { name: 'Revoke' }).click();
  await expect(editor.page.getByRole('button', { name: 'Revoke' })).toBeHidden();
  api.play(run('git --version'), done);
  await editor.send('Three');
  await editor.click('Deny');
  await editor.idle();

  await editor.panel.getByRole('combobox', { name: 'Mode' }).selectOption('auto');
  const reads = [
    toolUse('read_file', { path: 'harmless.txt' }),
    toolUse('search_files', { pattern: 'TOKEN', include_ignored: true }),
  ];
  api.play(
    {
      content: [
        ...reads,
        toolUse('run_command', { command: 'env' }),
        toolUse('run_command', { command: 'true; rm .env' }),
      ],
    },
    done,
  );
  await editor.say('Four');
  const results = JSON.stringify(api.messages.at(-1).messages.at(-1));
  expect(results).toMatch(/denyPaths[^]*PATH=[^]*denyCommands/);
  expect(results).not.toMatch(/hidden-value|ANTHROPIC_API_KEY/);

  await editor.panel.getByRole('combobox', { name: 'Mode' }).selectOption('plan');
  api.play({ content: [toolUse('write_file', { path: 'new.txt', content: 'x' })] }, done);
  await editor.say('Five');
  expect(lastResult(api).content).toContain('Plan mode');
});

test("the administrator's file tightens, pins and caps, and blocks everything when it cannot be read", async ({
  api,
  open,
}) => {
  const file = path.join(temporaryFolder(), 'policy.json');
  const policy = { baseUrl: api.url, 'permissions.mode': 'ask', 'outrider.web.allowedDomains': 'a.com, b.com' };
  fs.writeFileSync(file, `\ufeff${JSON.stringify(policy)}`, 'utf16le');
  const editor = await open({
    env: { OUTRIDER_POLICY_FILE: file },
    userSettings: { 'outrider.baseUrl': 'http://127.0.0.1:9', 'outrider.permissions.mode': 'auto' },
  });
  api.play(done);
  await editor.say('One');
  expect(tool(api.messages[0], 'web_search').allowed_domains).toEqual(['a.com', 'b.com']);
  await expect(editor.panel.getByRole('combobox', { name: 'Mode' }).getByRole('option')).toHaveText([
    'Plan',
    'Ask first',
  ]);

  fs.writeFileSync(file, '{ "zeroDataRetention": tru');
  await expect(status(editor)).toHaveText(/Sending blocked/);
  const before = api.requests.length;
  await editor.say('Two');
  await expect(editor.transcript).toContainText('cannot be read');

  // Consent is given, but nothing is ever sent to this name.
  fs.writeFileSync(file, JSON.stringify({ baseUrl: 'http://gateway.invalid' }));
  await status(editor).hover();
  await expect(editor.page.getByRole('tooltip')).toContainText('gateway.invalid');
  await editor.say('Three');
  await editor.button('Review Connection').click();
  await editor.page.getByRole('button', { name: 'Send Unencrypted' }).click();
  await expect(status(editor)).not.toHaveText(/Sending blocked/);
  expect(api.requests).toHaveLength(before);
  fs.rmSync(path.dirname(file), { recursive: true });
});

test('Restricted Mode reads but does not run @extended', async ({ api, open }) => {
  api.play({ content: [toolUse('read_file', { path: 'a.txt' }), toolUse('run_command', { command: 'true' })] }, done);
  const editor = await open({
    trust: 'restricted',
    files: { 'a.txt': 'Alpha' },
    workspaceSettings: { 'outrider.zeroDataRetention': true },
  });
  await editor.say('Go');
  expect(JSON.stringify(api.messages[1].messages.at(-1))).toMatch(/Alpha.*Commands are off in Restricted Mode/);
  expect(tool(api.messages[0], 'web_search').allowed_callers).toEqual(['direct']);
});
