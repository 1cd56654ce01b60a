import { parse } from 'csv-parse/sync';
import { describe, expect, test } from 'vitest';
import { parseChoices } from '../../../src/batch/input/choices';
import { readTable } from '../../../src/batch/input/table';
import { LIMITS } from '../../../src/batch/limits';
import { text } from '../../fake-api';
import { batchWindow, promptIn } from './harness';

async function prompts(content: string, name = 'libs.csv', prompt = '{{name}} by {{first author}}') {
  const table = await readTable(content, name, prompt);
  return table.sent.map((_, row) => table.prompt(row));
}

describe('a table as people save it', () => {
  test.each([
    ['commas', 'name,first author\nvite,"You, E"\nzod,Zoë\n'],
    ['semicolons', 'name;first author\r\nvite;You, E\r\nzod;Zoë'],
    ['tabs', 'name\tfirst author\rvite\tYou, E\rzod\tZoë\r'],
    ["Excel's hint", 'sep=;\nname;first author\nvite;You, E\nzod;Zoë\n'],
    ['empty rows', '\n,\nname,first author\n\nvite,"You, E"\n,\n \nzod,Zoë\n\n'],
    ['a title', 'Libraries, 2026, all\n\nname;first author\nvite;You, E\nzod;Zoë\n'],
    ['a padded title', 'Name,\nExported,today\nname,first author\nvite,"You, E"\nzod,Zoë\n'],
    ['a title with two cells', 'Name,First author,\n,,\nname,first author,n\nvite,"You, E",1\nzod,Zoë,2\n'],
    ['other spellings', ' NAME ,First_Author\u00a0\nvite,"You, E"\nzod,Zoë\n'],
    ['spaces after commas', 'name, first author\nvite, "You, E"\nzod, Zoë\n'],
    ['an unnamed column', ',name,first author\n0,vite,"You, E",\n1,zod,Zoë\n'],
    ['a row of totals', 'name,first author,n\nvite,"You, E",1\nzod,Zoë,2\nTotal,,3\n'],
    ['a code fence', '```csv\nname,first author\nvite,"You, E"\nzod,Zoë\n```\n'],
    ['a repeated header', 'name,first author\nvite,"You, E"\nname,first author\nzod,Zoë\n'],
  ])('%s', async (_, content) => expect(await prompts(content)).toEqual(['vite by You, E', 'zod by Zoë']));

  test('values stay as they are', async () => {
    expect(await prompts('name\tfirst author\n"Al" Y\t"\nc\t"\n', 'a.tsv')).toEqual(['"Al" Y by "', 'c by "']);
    expect(await prompts(',name\n0,vue\n1,name\n', 'a.csv', '{{name}}')).toEqual(['vue', 'name']);
    expect(await prompts('{"id":1,"_id":"x"}\n{"_id":"y","id":2}\n', 'a.jsonl', '{{id}}')).toEqual(['1', '2']);
    expect((await readTable('name,n\na,  007  \nb, "p, q"\n', 'a.csv', '{{name}}')).grid.records).toEqual([
      ['a', '  007  '],
      ['b', 'p, q'],
    ]);
    expect(await prompts('name,first author\ntotal,Zoë\n')).toEqual(['total by Zoë']);
    expect(await prompts('name,first author\r\n"a\r\nb",{{name}}\r\n5" disk,$&\r\n')).toEqual([
      'a\nb by {{name}}',
      '5" disk by $&',
    ]);
    expect(await prompts('name\nYou, E\nzod\n', 'a.csv', '{{name}}')).toEqual(['You, E', 'zod']);
    expect(await prompts('{"Name":12345678901234567890,"first author":[1]}\n\n{"name":1.10}\n', 'a.jsonl')).toEqual([
      '12345678901234567890 by [1]',
      '1.10 by ',
    ]);
  });

  test.each([
    ['name,author\nvite,You\n', '{{first author}} matches no column. libs.csv has {{name}}, {{author}}.'],
    ['name,first author,name\na,b,c\n', '{{name}} matches columns 1 and 3'],
    ['name,first author\nzod,Zoë\nvite,You, E\n', 'Row 3 of libs.csv has 3 values, but its header has 2'],
    ['name,first author\n"vite,You\n"zod",Zoë\n', 'Row 2 of libs.csv opens a quote'],
    ['name,first author\na,5" disk\nb,"open\nc,fine\nd,"ok"\n', 'Row 3 of libs.csv opens a quote'],
    ['name,first author,note\na,b,\nAcme, Inc,Paris,\n', 'Row 3 of libs.csv has 4 values'],
    ['name,first author\n', 'has no row'],
    [' \n', 'is empty'],
  ])('%j is refused with the cause', (content, message) => expect(prompts(content)).rejects.toThrow(message));

  test('a broken JSON line and too many rows are refused', async () => {
    await expect(prompts('{"name":"a"}\n[1]\n', 'a.jsonl')).rejects.toThrow('Line 2 of a.jsonl is not a JSON object');
    await expect(prompts(`name\n${'a\n'.repeat(LIMITS.rows + 1)}`)).rejects.toThrow('more than 250,000 rows');
  });
});

test.each([
  ['libs.xlsx', 'PK', 'libs.xlsx cannot be read as a workbook'],
  ['libs.ods', 'PK', 'not an .xlsx file'],
  ['libs.csv', 'PK\x03\x04', 'is a workbook'],
  ['libs.csv', Buffer.from('name\ncafé\n', 'latin1'), 'Line 2 of libs.csv is not valid in the encoding'],
  ['.env', 'A=1', 'denyPaths'],
  ['notes.md', 'Notes', 'has only {{file}}'],
])('%s is refused before anything is sent', async (name, content, message) => {
  const window = await batchWindow({ [name]: content });
  await expect(window.start()).rejects.toThrow(message);
  expect(window.api.requests).toEqual([]);
});

test('the argument is read as people type it, and a mistake in it is named', () => {
  const base = { input: 'a.csv', prompt: 'p' };
  expect(parseChoices({ ...base, columns: 'licence, latest version,', budget: '$2,50' })).toMatchObject({
    columns: ['licence', 'latest version'],
    budget: 2.5,
    searches: 3,
  });
  expect(() => parseChoices({ ...base, budget: '1,000' })).toThrow('budget');
  expect(() => parseChoices({ ...base, budgt: 1 })).toThrow('budgt');
});

describe('the results', () => {
  test('keep the rows, values, separator and line endings, and hold formulas as text', async () => {
    const window = await batchWindow({
      'libs.csv': '\uFEFFMy list\r\nName;status\r\n=1+1;007\r\n\r\n;alone\r\n"Zo\në"\r\n',
    });
    const answer = (body) =>
      promptIn(body) === '=1+1'
        ? '{"Licence": "=HYPERLINK(1)", "version": 1.10}'
        : 'So {a}: ```json\n{"licence":"a;b","version":-5}\n```';
    window.api.respondWith((body) => ({ content: [text(answer(body))] }));
    await window.run(await window.start({ columns: ['licence', 'version'] }));
    expect(window.workspace.read('libs.results.csv').split('\r\n')).toEqual([
      '\uFEFFMy list',
      'Name;status;licence;version;sources;status 2;error',
      "=1+1;007;'=HYPERLINK(1);1.10;;done;",
      '',
      ';alone;;;;skipped;Not sent: left out, or no value for the prompt.',
      '"Zo\në";;"a;b";-5;;done;',
      '',
    ]);
  });

  test('hold no formula behind another separator, and take an object with words after it', async () => {
    const window = await batchWindow({ 'libs.csv': 'name;n\na;1\n' });
    window.api.respondWith(() => ({ content: [text('{"licence":"MIT,=1+1\nx"}\nNote: see {docs}.')] }));
    await window.run(await window.start({ columns: ['licence'] }));
    expect(window.workspace.read('libs.results.csv')).toContain(`a;1;"MIT,'=1+1\nx";;done;`);
  });

  test.each([',', ';', '\t'])('come back whole between %j, unless they begin as a formula', async (separator) => {
    const whole = [
      '51.5072,-0.1276',
      '-33.86, 151.2',
      'https://maps.example.com/@51.5072,-0.1276,15z?q=a,+b',
      'a;-1;@home',
      'Steps:\n- one\n-2 degrees\n=====',
      `a${separator}=1`,
    ];
    const formulas = ['=1+1', '+cmd|x!A1', '-2+3', '@SUM(A1)'];
    const answers = [...whole, ...formulas];
    const rows = answers.map((_, row) => `${row}${separator}x\n`).join('');
    const window = await batchWindow({ 'libs.csv': `name${separator}n\n${rows}` });
    window.api.respondWith((body) => ({ content: [text(answers[promptIn(body)])] }));
    await window.run(await window.start());
    const results = parse(window.workspace.read('libs.results.csv'), {
      bom: true,
      columns: true,
      delimiter: separator,
    });
    expect(results.map(({ answer }) => answer)).toEqual([...whole, ...formulas.map((each) => `'${each}`)]);
  });

  test('of JSON Lines keep each line as it was written', async () => {
    const window = await batchWindow({ 'a.jsonl': '{"name": 1.10}\r\n{}\r\n' });
    await window.run(await window.start());
    expect(window.workspace.read('a.results.jsonl')).toBe(
      '{"name": 1.10,"answer":"About 1.10","sources":"","status":"done","error":""}\r\n{}\r\n',
    );
  });

  test("never replace a file of the user's, or one that they changed", async () => {
    const window = await batchWindow({ 'libs.csv': 'name\na\n', 'libs.results.csv': 'mine' });
    const job = await window.start({ input: 'libs.csv' });
    await window.run(job);
    window.workspace.write('libs.results-2.csv', 'edited');
    await window.run(await window.reopen(job));
    expect(['libs.results.csv', 'libs.results-2.csv'].map(window.workspace.read)).toEqual(['mine', 'edited']);
    expect(window.results('libs.results-3.csv')).toMatchObject([{ answer: 'About a' }]);
  });
});
