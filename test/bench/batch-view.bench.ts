import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { BatchFolder } from '../../src/store/batch-folder';
import { BATCH_VERSION } from '../../src/store/batch-format';
import { startFakeApi } from '../fake-api';
import type { Editor } from '../rig/editor';
import { workbook } from '../rig/workbook';
import { withEditor } from './in-editor';
import { median, ratio, type Row } from './measure';

const [FEW, MANY] = [1000, 100_000];
const ROUNDS = 3;

const table = (rows: number) =>
  `name,owner,note\n${Array.from({ length: rows }, (_, i) => `lib${i},Zoë,"a note, with a comma"\n`).join('')}`;

const sheet = (rows: number) =>
  workbook({ Libs: [['name', 'owner', 'size'], ...Array.from({ length: rows }, (_, i) => [`lib${i}`, 'Zoë', i])] });

/** A job whose rows have all been answered, as an earlier window would have left it. */
async function storeJob(editor: Editor, rows: number) {
  const file = path.join(editor.workspace, `${rows}.csv`);
  const spec = {
    ...{ version: BATCH_VERSION, id: `job${rows}`, created: Date.now(), title: `Job of ${rows}`, kind: 'table', rows },
    ...{ folders: [editor.workspace], baseUrl: '', paths: [file], output: `${file}.results.csv`, prompt: '{{name}}' },
    ...{
      columns: [],
      model: 'claude-opus-5-5',
      tools: [],
      searches: 0,
      layout: { separator: ',', header: 0, leftOut: [] },
    },
  } satisfies BatchFolder['spec'];
  const folder = await BatchFolder.create(
    path.join(editor.globalStorage, 'batches'),
    spec,
    fs.readFileSync(file, 'utf8'),
  );
  folder.append({ type: 'start', dollarsPerRow: 0.01 });
  for (let row = 0; row < rows; row++) {
    const sources = [{ title: 'A page', url: `https://example.com/${row}` }];
    folder.append({
      type: 'ended',
      row,
      dollars: 0.01,
      status: 'done',
      values: [`The answer about lib${row}.`],
      sources,
    });
  }
  folder.close();
}

/** From the click in a command's list until the tab's first row is on screen. */
async function open(editor: Editor, command: string, label: string) {
  await editor.runCommand(command);
  const item = editor.page.locator('.quick-input-list .label-name').getByText(label, { exact: true });
  await item.waitFor();
  const began = performance.now();
  await item.click();
  const cell = editor.panel.getByRole('gridcell', { name: 'lib0', exact: true });
  // Playwright's own waiting backs off to half a second, which is too coarse to time by.
  while (!(await cell.isVisible().catch(() => false)))
    assert.ok(performance.now() - began < 60_000, `${label} should open`);
  const ms = performance.now() - began;
  const grid = editor.panel.getByRole('grid');
  await grid.press('End');
  await grid.getByRole('gridcell', { name: /^lib9{3,}$/ }).waitFor();
  const elements = await editor.panel.locator('body *').count();
  await editor.page.locator('.tab.active .codicon-close').click();
  return { ms, elements };
}

export default async function (): Promise<Row[]> {
  const api = await startFakeApi();
  const files: Record<string, string | Uint8Array> = {};
  for (const rows of [FEW, MANY]) {
    files[`${rows}.csv`] = table(rows);
    files[`${rows}.xlsx`] = await sheet(rows);
  }
  try {
    return await withEditor({ files, apiUrl: api.url }, async (editor) => {
      await editor.runCommand('View: Show Explorer');
      for (const rows of [FEW, MANY]) await storeJob(editor, rows);
      const ways = {
        'a draft': (rows: number) => open(editor, 'Outrider: Run Batch', `${rows}.csv`),
        "a workbook's draft": (rows: number) => open(editor, 'Outrider: Run Batch', `${rows}.xlsx`),
        results: (rows: number) => open(editor, 'Outrider: Show Batches', `Job of ${rows}`),
      };
      await ways['a draft'](FEW);
      const figures: Row[] = [];
      for (const [name, way] of Object.entries(ways)) {
        const runs = [];
        for (let round = 0; round < ROUNDS; round++) runs.push({ few: await way(FEW), many: await way(MANY) });
        const [few, many] = [median(runs.map((run) => run.few.ms)), median(runs.map((run) => run.many.ms))];
        figures.push(ratio(`Batch view: first paint of ${name}, 100,000 rows / 1,000`, many, few, 3), {
          measure: `Batch view: elements in ${name} of 100,000 rows`,
          value: Math.max(...runs.map((run) => run.many.elements)),
          target: 2000,
        });
      }
      return figures;
    });
  } finally {
    await api.close();
  }
}
