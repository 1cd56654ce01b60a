import fs from 'node:fs';
import path from 'node:path';
import { readXlsx, writeXlsx } from 'hucre';
import { describe, expect, test } from 'vitest';
import { Draft } from '../../../src/batch/draft/draft';
import { removeJob } from '../../../src/batch/job/decisions';
import { saveResultsAs } from '../../../src/batch/results/results-file';
import { readDraft } from '../../../src/store/batch-drafts';
import { text } from '../../fake-api';
import { workbook } from '../../rig/workbook';
import { batchWindow, libs, promptIn } from './harness';

function prompts(draft: Draft) {
  const { table } = draft.plan();
  return table!.sent.map((_, row) => table!.prompt(row));
}

describe('rows that are not data', () => {
  test.each([
    [
      'a survey export',
      'name,Q1\nYour name,How was it?\n"{""ImportId"":""a""}","{""ImportId"":""b""}"\na,fine\nb,bad\n',
      'Rows 2, 3',
    ],
    ['answer kinds', 'name,Why?\nResponse,Open-Ended Response\na,so\nb,thus\n', 'Row 2'],
    ['units', 'name,mass,area\ntext,kg,m2\na,1.5,3\nb,2,4\n', 'Row 2'],
    ['units in brackets', 'name,colour\n(text),[RAL]\na,red\nb,blue\n', 'Row 2'],
    ['totals without a label', 'name,n,price\na,1,"1,200.50"\nb,2,3.25\n,3,"1,203.75"\n', 'Row 4'],
    ['totals with decimal commas', 'name;price\na;1.200,50\nb;3,25\n;1.203,75\n', 'Row 4'],
    ['notes under the totals', 'name,n\na,1\nb,3\nTotal,4\nSource: ERP,\nAs of May,\n', 'Rows 4, 5, 6'],
    ['a mean under the totals', 'name,n\na,1\nb,3\nTotal,4\nAverage,2\n', 'Rows 4, 5'],
  ])('%s: pointed out, and sent only if the user says so', async (_, content, named) => {
    const window = await batchWindow({ 'libs.csv': content });
    const draft = await window.draft();
    expect((await window.view(draft)).oddRows).toEqual([{ text: expect.stringContaining(`${named}:`), sent: false }]);
    expect(prompts(draft)).toEqual(['a', 'b']);
    draft.include(draft.source.odd[0].rows, true);
    expect((await window.view(draft)).oddRows[0].sent).toBe(true);
    expect(draft.plan().spec.layout!.leftOut).toEqual([]);
  });

  test('totals are known by their sums under a label in any language', async () => {
    const window = await batchWindow({ 'libs.csv': 'name,n\na,1\nb,2\nc,4\nSumme,7\n' });
    expect(prompts(await window.draft())).toEqual(['a', 'b', 'c']);
  });

  test.each([
    'name,id\na,1\nb,2\nc,3\n',
    'name,n\na,n/a\nb,2\nc,5\n',
    'name,n\na,~5\nb,2\nc,\n',
    'name\n1\n2\n3\n',
    'name,note\na,b\nc,d\n',
    'name,note\na,b\nc,\n',
    'name,note\n* a,\n* b,\n',
  ])('%j has none', async (content) => {
    const window = await batchWindow({ 'libs.csv': content });
    expect((await window.draft()).source.odd).toEqual([]);
  });
});

test('a corrected header and the rows left out hold through a reload, the job and its results', async () => {
  const window = await batchWindow({ 'libs.csv': 'name,year\nlibrary,since\na,x\nb,y\n' });
  const first = await window.draft();
  await first.arrange({ header: 1 });
  expect((await window.view(first)).problem?.text).toContain('{{name}} matches no column');
  first.edit({ prompt: 'On {{library}}' });
  first.include([0], false);
  const draft = await Draft.restore(window.parts, readDraft(window.parts.root, first.stored.id)!);
  await window.run(await window.reopen(await draft.submit()));
  expect(window.workspace.read('libs.results.csv')).toMatch(
    /^\uFEFFname,year\nlibrary,since,answer.*\na,x,,,skipped.*\nb,y,About On b/,
  );
  expect(readDraft(window.parts.root, first.stored.id)).toBeUndefined();
});

test('without a prompt, a list with a comma in one value is one column', async () => {
  const window = await batchWindow({ 'libs.csv': 'name\nYou, E\nzod\n' });
  expect((await window.view(await window.draft({ prompt: 'p' }))).placeholders).toEqual(['name']);
});

test.each([
  ['Who,,,Size\nname,city,zip,KB\na,Oslo,0150,1\n', ['name', 'city', 'zip', 'KB']],
  [',name,city\nx,a,Oslo\ny,b,Lyon\n', ['name', 'city']],
  [',,name\n0,1,a\n1,2,b\n', ['name']],
])('without a prompt, the columns of %j are %j', async (content, names) => {
  const window = await batchWindow({ 'libs.csv': content });
  expect((await window.view(await window.draft({ prompt: 'p' }))).placeholders).toEqual(names);
});

test('a table that changed under its draft is not sent unseen', async () => {
  const window = await batchWindow({ 'libs.csv': libs(2) });
  const draft = await window.draft();
  window.workspace.write('libs.csv', libs(5));
  await expect(draft.submit()).rejects.toThrow('libs.csv has changed');
  expect((await draft.submit()).rows).toHaveLength(5);
});

test('another prompt outdates a trial, whose answers and uploads do not reach the job, and a twin is refused', async () => {
  const window = await batchWindow({ 'a.dat': '1' });
  const draft = await window.draft({ prompt: 'One {{file}}', tools: 'sandbox' });
  await draft.tryRows();
  expect([(await window.view(draft)).trial, window.api.files.size]).toMatchObject([
    { outdated: false, rows: [{ markdown: 'About One a.dat' }] },
    1,
  ]);
  window.set({ zeroDataRetention: true });
  expect((await window.view(draft)).trial?.outdated).toBe(false);
  window.set({});
  draft.edit({ prompt: 'Two {{file}}' });
  expect((await window.view(draft)).trial?.outdated).toBe(true);
  const job = await draft.submit();
  expect([job.count('waiting'), window.api.files.size, window.warnings]).toEqual([1, 0, []]);
  await expect(window.start({ prompt: 'Two {{file}}' })).rejects.toThrow('running on a.dat already');
});

describe('a folder', () => {
  test('loses only what a job wrote, even one that was removed, and lists what it skips', async () => {
    const window = await batchWindow({ 'd/libs.csv': libs(1), 'd/lab.results.txt': 'Mine', 'd/.env': 'A=1' });
    const earlier = await window.start({ input: 'd/libs.csv' });
    await window.run(earlier);
    const check = async () => {
      const draft = await window.draft({ input: 'd', prompt: 'Check' });
      expect(draft.plan().spec.paths.map((each) => path.basename(each))).toEqual(['lab.results.txt', 'libs.csv']);
      expect(await window.view(draft)).toMatchObject({
        oddRows: [{ text: 'd/libs.results.csv: written by an earlier batch', sent: false }],
        skipped: { files: ['d/.env'] },
      });
    };
    await check();
    await removeJob(earlier);
    await check();
  });

  test('with a file that is too large says so before there is a prompt', async () => {
    const window = await batchWindow({ 'd/a.txt': 'a', 'd/big.txt': 'x'.repeat(2_000_001) });
    const draft = await window.draft({ input: 'd' });
    draft.edit({ prompt: '' });
    expect((await window.view(draft)).problem?.text).toContain(
      'd/big.txt is 2,000,001 bytes, and the limit is 2,000,000',
    );
    draft.include([1], false);
    expect((await window.view(draft)).problem?.level).toBe('hint');
    expect(window.api.requests).toEqual([]);
  });
});

describe('a workbook', () => {
  const sheetOf = async (file: string) => (await readXlsx(fs.readFileSync(file), { readStyles: true })).sheets[0];

  test.each([
    [[2134, '00000'], '02134'],
    ['007', '007'],
    [[45_292, 'd mmm yyyy'], '1 Jan 2024'],
    [[45_293, 'm/d/yyyy'], '2024-01-02'],
    [[0.5625, 'h:mm'], '13:30'],
    [[1.5, '[h]:mm'], '36:00'],
    [[0.256, '0.0%'], '25.6%'],
    [[-1234.5, '#,##0.00 "€"'], '-1,234.50 €'],
    [4_006_381_333_931, '4006381333931'],
    [0.1 + 0.2, '0.3'],
    [true, 'TRUE'],
  ])('shows %j as %s', async (value, shown) => {
    const window = await batchWindow({ 'a.xlsx': await workbook({ One: [['name'], [value]] }) });
    expect(prompts(await window.draft())).toEqual([shown]);
  });

  test('counts its dates from 1904 if it says so', async () => {
    const rows = [['name'], [[0, 'yyyy-mm-dd']], [[1.5, '[h]:mm']]];
    const window = await batchWindow({ 'a.xlsx': await workbook({ One: rows }, { dateSystem: '1904' }) });
    expect(prompts(await window.draft())).toEqual(['1904-01-01', '36:00']);
  });

  test('from another program, with a chart sheet, a title, a hidden row, totals and a note, gives its rows', async () => {
    const window = await batchWindow({ 'a.xlsx': fs.readFileSync(path.join(import.meta.dirname, 'vendors.xlsx')) });
    const draft = await window.draft({ prompt: '{{Company name}}' });
    expect(prompts(draft)).toEqual(['Acme', 'Müller & Söhne', 'Total Wine', 'Globex', 'Hooli']);
    await draft.arrange({ sheet: 'Chart' });
    expect(() => draft.plan()).toThrow('no columns on the chosen sheet, "Chart"');
  });

  test('offers its sheets, starts at the first with values, and points out hidden rows', async () => {
    const sheets = { Blank: [], One: [['name'], ['a'], ['b']], Two: [['Title'], [], ['name', 'n'], ['c', 1]] };
    const window = await batchWindow({ 'a.xlsx': await workbook(sheets, { hidden: [1] }) });
    const draft = await window.draft();
    expect(prompts(draft)).toEqual(['b']);
    expect((await window.view(draft)).layout[0]).toMatchObject({ value: 'One', options: { length: 3 } });
    await draft.arrange({ sheet: 'Blank' });
    expect(() => draft.plan()).toThrow('on the chosen sheet, "Blank"');
    await draft.arrange({ sheet: 'Two' });
    expect(prompts(draft)).toEqual(['c']);
    await expect(window.start({ sheet: 'Three' })).rejects.toThrow('has no sheet "Three". It has Blank, One, Two.');
  });

  test.each([
    ['p', 'Notes'],
    ['{{name}}', 'Data'],
    ['{{nmae}}', 'Cover'],
  ])('with the prompt %s starts at the sheet %s', async (prompt, sheet) => {
    const sheets = { Cover: [['Stock']], Notes: [['Read me'], ['Counted in May']], Data: [['name'], ['a']] };
    const window = await batchWindow({ 'a.xlsx': await workbook(sheets) });
    expect((await window.draft({ prompt })).source.layout.sheet).toBe(sheet);
  });

  test('gives a merged cell to each row beside it, but makes no row of it', async () => {
    const rows = [['name', 'zip'], ['a', [150, '0000']], ['b'], [], ['c']];
    const merges = [{ startRow: 1, endRow: 3, startCol: 1, endCol: 1 }];
    const window = await batchWindow({ 'a.xlsx': await workbook({ One: rows }, { merges }) });
    expect(prompts(await window.draft({ prompt: '{{name}}:{{zip}}' }))).toEqual(['a:0150', 'b:0150', 'c:']);
  });

  test("gives a formula's saved value, and refuses one that has none if the prompt needs it", async () => {
    const cells = new Map([
      ['1,1', { formula: '1+1', formulaResult: 2 }],
      ['2,1', { formula: '2+2' }],
    ]);
    const rows = [
      ['name', 'n'],
      ['a', null],
      ['b', null],
    ];
    const window = await batchWindow({ 'a.xlsx': await writeXlsx({ sheets: [{ name: 'One', rows, cells }] }) });
    expect(prompts(await window.draft())).toEqual(['a', 'b']);
    const draft = await window.draft({ prompt: '{{n}}' });
    expect(() => draft.plan()).toThrow('Row 3 of a.xlsx has a formula for {{n}} whose value was never saved.');
    draft.include([1], false);
    expect(prompts(draft)).toEqual(['2']);
  });

  test('gets its results in a new workbook, with its own values as they were and answers as text', async () => {
    const rows = [
      ['name', 'zip', 'since'],
      ['a', [2134, '00000'], [45_292, 'yyyy-mm-dd']],
      ['b', [7, '00000'], [0.5, '0%']],
    ];
    const bytes = await workbook({ Libs: rows });
    const window = await batchWindow({ 'a.xlsx': bytes });
    window.api.respondWith((body) => ({ content: [text(promptIn(body) === 'a' ? '=1+1' : '1.10')] }));
    const job = await window.reopen(await window.start());
    await window.run(job);
    const sheet = await sheetOf(job.output!);
    expect([path.basename(job.output!), sheet.name]).toEqual(['a.results.xlsx', 'Libs']);
    expect(sheet.rows.map((row) => row.slice(0, 4))).toEqual([
      ['name', 'zip', 'since', 'answer'],
      ['a', 2134, new Date('2024-01-01'), '=1+1'],
      ['b', 7, '50%', '1.10'],
    ]);
    expect([sheet.cells!.get('1,1')!.style!.numFmt, sheet.cells!.get('1,3')!.formula]).toEqual(['00000', undefined]);
    await expect(saveResultsAs(job, job.spec.paths[0])).rejects.toThrow("is the job's input");
    expect(fs.readFileSync(job.spec.paths[0]).equals(bytes)).toBe(true);
  });

  test("can hold a CSV file's results, with leading zeros and control characters", async () => {
    const window = await batchWindow({ 'libs.csv': 'name\n007\n' });
    window.api.respondWith(() => ({ content: [text('a\u0001<b>&_x0041_\nc')] }));
    const job = await window.start();
    await window.run(job);
    await saveResultsAs(job, path.join(window.workspace.folder, 'out.xlsx'));
    expect((await sheetOf(job.output!)).rows[1].slice(0, 2)).toEqual(['007', 'a\u0001<b>&_x0041_\nc']);
  });
});
