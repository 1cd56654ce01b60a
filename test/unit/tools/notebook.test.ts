import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cellsOfText, textOfCell } from '../../../src/workspace/notebook/cell-text';
import { diskWorkspace } from '../workspace/disk-workspace';
import { caller } from './caller';
import { codeCell, PLOT, sampleNotebook } from './notebook';

const path = 'n.ipynb';
function open(content = sampleNotebook()) {
  const workspace = diskWorkspace({ [path]: content });
  return { workspace, tools: caller(workspace), cells: (name = path) => JSON.parse(workspace.read(name)).cells };
}

test.each([
  ['as Jupyter saves it', sampleNotebook()],
  ['with CRLF and a byte order mark', `\uFEFF${sampleNotebook().replaceAll('\n', '\r\n')}`],
  [
    'on one line, with whole texts',
    JSON.stringify(JSON.parse(sampleNotebook(), (key, value) => (key === 'source' ? value.join('') : value))),
  ],
])('a notebook %s is read as cells and outputs, and searched by the same lines', async (_, content) => {
  const { tools } = open(content);
  expect((await tools.call('read_file', { path })).content).toEqual([
    {
      type: 'text',
      text: '1\t#%% cell: markdown\n2\t# Title\n3\t#%% cell: code\n4\tx = 1\n5\tprint("x")\n[Output]\nx\n6\t#%% cell: code\n7\tplot(x)\n[Output]',
    },
    { type: 'image', source: { type: 'base64', media_type: 'image/png', data: PLOT } },
    { type: 'text', text: expect.stringContaining('edit_file') },
  ]);
  expect(await tools.text('search_files', { pattern: 'x = 1|iVBOR' })).toBe('n.ipynb:4:x = 1');
  expect(await tools.text('search_files', { pattern: '^print."x', glob: '*.ipynb' })).toBe('n.ipynb:5:print("x")');
});

test('long outputs, errors and many plots are bounded, and a cell can be read alone', async () => {
  const outputs = [
    { output_type: 'stream', text: 'line\n'.repeat(2000) },
    { output_type: 'error', ename: 'KeyError', evalue: 'k', traceback: ['\x1b[31mTraceback\x1b[0m'] },
    { output_type: 'display_data', data: { 'application/vnd.plotly.v1+json': { data: [] } } },
    { output_type: 'display_data', data: { 'image/png': `${PLOT}\n` } },
  ];
  const { tools } = open(sampleNotebook(Array.from({ length: 10 }, (_, id) => codeCell(`${id}`, ['f()'], outputs))));
  const all = await tools.text('read_file', { path });
  expect([all.length < 35_000, all.match(/\[image\]/g)?.length]).toEqual([true, 8]);
  expect(all).toMatch(/KeyError: k\nTraceback\n\[An output of type application\/vnd.plotly[^]*no room.*start_line=20/);
  const id = /output-\w+/.exec(all)![0];
  expect(await tools.call('read_more', { id })).toMatchObject({
    text: expect.stringMatching(/^(line\n){2000}K/),
    files: [{ path }],
  });
  const alone = await tools.text('read_file', { path, start_line: 20, end_line: 20 });
  expect(alone).toMatch(/\[Output\]\n(line\n){2000}KeyError[^]*\[image\]/);
});

test('an edit keeps what it does not touch, and shows sources on its card', async () => {
  const { workspace, tools, cells } = open();
  const edited = await tools.edit(path, 'print("x")', 'print("y")');
  expect(workspace.read(path)).toBe(sampleNotebook().replace('print(\\"x', 'print(\\"y'));
  expect(edited.detail.files[0].patch).toContain('\n-print("x")\n+print("y")\n');
  await tools.edit(path, '#%% cell: code\nplot(x)', '#%% cell: code\nnew()\n#%% cell: code\nplot(x, 2)');
  expect(cells().map(({ id, outputs }) => [id, outputs?.length])).toEqual([
    ['a', undefined],
    ['b', 1],
    [expect.any(String), 0],
    ['c', 1],
  ]);
  await tools.edit(path, '#%% cell: markdown\n# Title\n', '');
  expect(cells()).toHaveLength(3);
  await expect(tools.edit(path, 'new()', '#%% cell: python')).rejects.toThrow('Each cell begins');
});

test('write_file takes cells or JSON, and a damaged notebook is plain text', async () => {
  const { workspace, tools, cells } = open('<<<<<<< ours\n{}');
  await tools.call('write_file', { path: 'new.ipynb', content: '#%% cell: code\na\nb\n' });
  expect(cells('new.ipynb')).toMatchObject([{ cell_type: 'code', source: ['a\n', 'b'], outputs: [] }]);
  const whole = await tools.prepare('write_file', { path: 'new.ipynb', content: sampleNotebook() });
  expect(whole.preview.after).toContain(PLOT);
  await tools.run(whole);
  expect(workspace.read('new.ipynb')).toBe(sampleNotebook());
  await tools.edit(path, '<<<<<<< ours\n', '');
  expect(workspace.read(path)).toBe('{}');
});

test.each([
  ['"nbformat_minor": 5', '"nbformat_minor": 5,', /JSON at position \d+/],
  ['"scale": 1.0', '"scale": NaN', /NaN/],
  ['"markdown"', '"Markdown"', /cells\.0\.cell_type/],
])('a read says why a notebook is shown as text: %s as %s', async (good, bad, cause) => {
  const text = await open(sampleNotebook().replace(good, bad)).tools.text('read_file', { path });
  expect(text.split('not a valid notebook.')[1]).toMatch(cause);
});

test('any sources come back from their text as they were', () => {
  const source = fc
    .array(fc.constantFrom('#%% cell: code', '\\', '\n', '\u2028', 'a', ' '))
    .map((parts) => parts.join(''));
  const cells = fc.array(fc.record({ cell_type: fc.constantFrom('code', 'markdown', 'raw'), source }));
  fc.assert(
    fc.property(cells, (given) => void expect(cellsOfText(given.map(textOfCell).join(''))).toEqual(given)),
    { seed: 1 },
  );
});
