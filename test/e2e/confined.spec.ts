import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { text, toolUse } from '../fake-api';
import { startRegistry } from '../rig/registry';
import { expect, test } from './fixtures';

const edit = (file: string, old_text: string, new_text: string) =>
  toolUse('edit_file', { path: file, edits: [{ old_text, new_text }] });
const run = (...commands: string[]) => commands.map((command) => toolUse('run_command', { command }));

/** Every file that git does not ignore, with its bytes. */
function contents(cwd: string) {
  const names = execFileSync('git', ['ls-files', '-zco', '--exclude-standard'], { cwd, encoding: 'utf8' }).split('\0');
  const present = names.filter((name) => name && fs.existsSync(path.join(cwd, name)));
  return Object.fromEntries(present.map((name) => [name, fs.readFileSync(path.join(cwd, name), 'latin1')]));
}

test('a job of 6 edits and 17 commands takes 2 approvals, shows its connection, and is undone', async ({
  api,
  open,
}) => {
  test.skip(process.platform !== 'linux', 'Its registry is at 127.0.0.2.');
  test.slow();
  const registry = await startRegistry();
  const files = { '.gitignore': 'node_modules\n', '.env': 'TOKEN=hidden-value\n', 'old.txt': 'old\r\n' };
  const editor = await open({ sample: true, files });
  const { workspace } = editor;
  const commit = 'git init -q && git add src test && git -c user.name=T -c user.email=t@example.test commit -qm First';
  execFileSync('sh', ['-c', commit], { cwd: workspace, env: { PATH: process.env.PATH } });
  const original = contents(workspace);

  const steps = [
    run(
      'git status --short && git log --oneline | head -5',
      `cd ${workspace} && node --test 2>&1 | tail -30`,
      'grep -rn km src | wc -l',
      'ls -la src 2>/dev/null | sort',
      'cat .env',
    ),
    [
      edit('src/csv.js', '/** Turns', 'export const toNumber = (cell) => Number(cell);\n\n/** Turns'),
      edit('src/legs.js', '{ parseCsv }', '{ parseCsv, toNumber }'),
      edit('src/legs.js', 'km: row.km', 'length: toNumber(row.km)'),
      edit('src/summary.js', 'leg.km', 'leg.length'),
      toolUse('write_file', {
        path: 'src/label.js',
        content: "import pad from 'pad-left';\nconsole.log(pad(7, 2));\n",
      }),
      edit('src/label.js', '7, 2', '7, 3'),
    ],
    run(`cd ${workspace} && npm install --no-audit --registry ${registry.url} pad-left 2>&1 | tail -5`),
    run(
      'node src/label.js 2>&1',
      'node --check src/legs.js 2>&1',
      "sed -i 's/toNumber/asNumber/g' src/csv.js src/legs.js",
      'rm old.txt',
      'mkdir -p notes && date > notes/fixed.txt',
      'cd src && grep -c asNumber csv.js',
      'git diff --stat 2>/dev/null | tail -3',
      'git diff src/legs.js | head -20',
      'for f in src/*.js; do wc -l "$f"; done',
      'git status --short | wc -l',
      `cd ${workspace} && node --test 2>&1 | tail -12`,
    ),
  ];
  expect(steps.flat().filter(({ name }) => name === 'run_command')).toHaveLength(17);
  api.play(...steps.map((content) => ({ content })), { content: [text('Fixed.')] });

  try {
    await editor.send('Fix the test, and add a label.');
    await editor.button('Work confined').waitFor();
    await editor.screenshot('confined-offer');
    await editor.click('Work confined');
    const question = editor.panel.getByRole('group', { name: `wants to reach ${registry.host}` });
    await expect(question).toContainText('npm install', { timeout: 40_000 });
    expect(registry.requests).toEqual([]);
    await editor.screenshot('confined-host');
    await editor.click('Always in this workspace');
    await editor.idle();
  } finally {
    registry.close();
  }

  const results = api.messages.at(-1).messages.flatMap(({ content }) => content);
  const output = (call) => results.find((block) => block.tool_use_id === call.id).content;
  expect(output(steps[0][1])).toContain('fail 1');
  expect(output(steps[0][4])).toContain('.env is hidden');
  expect(output(steps[3][0])).toContain('007');
  expect(output(steps[3].at(-1))).toContain('fail 0');
  expect(results.filter((block) => block.is_error).map((block) => block.tool_use_id)).toEqual([
    steps[0][1].id,
    steps[0][4].id,
  ]);
  expect(JSON.stringify(api.messages)).not.toContain('hidden-value');
  expect(editor.readFile('package.json')).toContain('pad-left');

  await editor.click('Undo all');
  await expect(editor.transcript).toContainText('Undid');
  expect(contents(workspace)).toEqual(original);

  await editor.runCommand('Outrider: Show Data Sent');
  const dataSent = editor.page
    .frameLocator('iframe.webview.ready:not([src*="purpose=webviewView"])')
    .frameLocator('#active-frame');
  await expect(dataSent.getByRole('row').filter({ hasText: registry.host })).toContainText('npm install');
  await editor.screenshot('confined-data-sent');

  const report = editor.page.locator('.editor-group-container.active .view-lines').first();
  await editor.runCommand('Outrider: Show Policy');
  await expect(report).toContainText(registry.host);
  await editor.page.getByRole('button', { name: 'Revoke' }).click();
  await expect(report).not.toContainText(registry.host);
});
