/** A PNG of one pixel. */
export const PLOT = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

export const codeCell = (id: string, source: string[], outputs: object[] = []) => ({
  cell_type: 'code',
  execution_count: 1,
  id,
  metadata: {},
  outputs,
  source,
});

const CELLS = [
  { cell_type: 'markdown', id: 'a', metadata: {}, source: ['# Title'] },
  codeCell('b', ['x = 1\n', 'print("x")'], [{ name: 'stdout', output_type: 'stream', text: ['x\n'] }]),
  codeCell(
    'c',
    ['plot(x)'],
    [{ data: { 'image/png': PLOT, 'text/plain': ['<Figure>'] }, metadata: {}, output_type: 'display_data' }],
  ),
];

/** As Jupyter saves it, with a number that JavaScript would print in another way. */
export function sampleNotebook(cells: object[] = CELLS) {
  const notebook = { cells, metadata: { scale: 1.5 }, nbformat: 4, nbformat_minor: 5 };
  return `${JSON.stringify(notebook, null, 1).replace('"scale": 1.5', '"scale": 1.0')}\n`;
}
