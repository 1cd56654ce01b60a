import fs from 'node:fs';
import path from 'node:path';
import { text, toolUse } from '../fake-api';
import { SAMPLE } from '../rig/project';
import { expect, test } from './fixtures';

const edit = (file: string, old_text: string, new_text: string) => ({
  content: [toolUse('edit_file', { path: file, edits: [{ old_text, new_text }] })],
});
const runTests = () => ({ content: [toolUse('run_command', { command: 'node --test' })] });
const SOURCES = ['src/csv.js', 'src/legs.js', 'src/summary.js'];

test('a fix across three files, one CRLF and one unsaved, passes its tests and is undone after a reload @extended', async ({
  api,
  open,
}) => {
  const crlf = fs.readFileSync(path.join(SAMPLE, 'src/csv.js'), 'utf8').replace(/\r?\n/g, '\r\n');
  const editor = await open({
    sample: true,
    files: { 'src/csv.js': crlf },
    userSettings: { 'outrider.permissions.allowCommands': ['node'] },
  });
  const bytes = () => SOURCES.map((file) => fs.readFileSync(path.join(editor.workspace, file)));
  const original = bytes();
  const code = editor.page.locator('.editor-group-container.active .view-lines').first();
  await editor.openFile('src/summary.js');
  await code.click();
  await editor.page.keyboard.press('ControlOrMeta+End');
  await editor.page.keyboard.insertText('// mine');

  api.play(
    runTests(),
    edit('src/csv.js', '/** Turns', 'export const toNumber = (cell) => Number(cell);\n\n/** Turns'),
    {
      content: [
        ...edit('src/legs.js', '{ parseCsv }', '{ parseCsv, toNumber }').content,
        ...edit('src/legs.js', 'km: row.km', 'length: toNumber(row.km)').content,
      ],
    },
    edit('src/summary.js', 'leg.km', 'leg.length'),
    runTests(),
    { content: [toolUse('run_command', { command: 'node -e "setInterval(Date, 1000)"', background: true })] },
    { content: [text('Fixed.')] },
  );
  await editor.send('Fix the test.');
  await editor.button('Open diff').click();
  await expect(editor.page.locator('.monaco-diff-editor')).toContainText('toNumber');
  await editor.screenshot('open-diff');
  await editor.panel.getByRole('combobox', { name: 'Mode' }).selectOption('edit');
  // That mode would not ask, so it answers the question that waits.
  await editor.idle();

  const output = (request: number) => api.messages[request].messages.at(-1).content[0].content;
  expect([output(1), output(5)]).toEqual([expect.stringMatching(/fail 1/), expect.stringMatching(/fail 0/)]);
  expect(editor.readFile('src/csv.js')).not.toMatch(/[^\r]\n/);
  expect(editor.readFile('src/summary.js')).toMatch(/leg\.length[^]*\/\/ mine/);
  const background = editor.panel.getByRole('list', { name: 'Background commands' });
  await expect(background).toContainText('setInterval');
  await editor.screenshot('turn-changes');
  await background.getByRole('button').click();
  await expect(background).toBeHidden();

  await editor.reload();
  await expect(editor.panel.getByRole('group', { name: '3 files changed' })).toBeVisible();
  await editor.runCommand('Outrider: Review Changes');
  await expect(editor.page.locator('.multiDiffEditor')).toContainText('toNumber');
  await editor.screenshot('review-changes');

  fs.appendFileSync(path.join(editor.workspace, 'src/legs.js'), '// later\n');
  await editor.runCommand("Outrider: Undo Last Turn's Edits");
  await expect(editor.page.locator('.monaco-dialog-box')).toContainText('src/legs.js');
  await editor.page.getByRole('button', { name: 'Undo the Other Files' }).click();
  await expect(editor.transcript).toContainText('Undid the edits to 2 files');
  expect(editor.readFile('src/legs.js')).toContain('// later');
  await editor.button('Undo src/legs.js').click();
  await editor.page.getByRole('button', { name: 'Discard and Undo' }).click();
  await expect(editor.transcript).toContainText('Undid the edits to 1 file');
  expect(bytes()).toEqual(original);
  await editor.openFile('src/summary.js');
  await expect(code).toContainText(/leg\.km[^]*mine/);
  await editor.screenshot('undone');
});
