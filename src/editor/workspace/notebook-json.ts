import * as vscode from 'vscode';
import { parseJson } from '../../base/json-file';
import { withLf } from '../../workspace/files/text-file';
import { toStoredLines } from '../../workspace/notebook/ipynb';

const STREAM = /^application\/(?:vnd\.code\.notebook|x\.notebook)\.(stdout|stderr)$/;
const ERROR = 'application/vnd.code.notebook.error';

/** A Jupyter notebook as the editor has it, in the form of its file. The editor's own serializer cannot answer at once. */
export function notebookJson(notebook: vscode.NotebookDocument): string {
  const { metadata = {}, nbformat = 4, nbformat_minor = 2 } = notebook.metadata as Record<string, unknown>;
  const cells = notebook.getCells().map(cellJson);
  return `${JSON.stringify({ cells, metadata, nbformat, nbformat_minor }, null, 1)}\n`;
}

function cellJson(cell: vscode.NotebookCell) {
  const { id, attachments, metadata = {} } = cell.metadata as Record<string, unknown>;
  const shared = { id, metadata, source: toStoredLines(withLf(cell.document.getText())) };
  if (cell.kind === vscode.NotebookCellKind.Markup) return { cell_type: 'markdown', attachments, ...shared };
  if (cell.document.languageId === 'raw') return { cell_type: 'raw', ...shared };
  const execution_count = cell.executionSummary?.executionOrder ?? null;
  return { cell_type: 'code', execution_count, ...shared, outputs: cell.outputs.map(outputJson) };
}

const textOf = ({ data }: vscode.NotebookCellOutputItem) => Buffer.from(data).toString();

function outputJson({ items, metadata: about = {} }: vscode.NotebookCellOutput) {
  const name = STREAM.exec(items[0]?.mime ?? '')?.[1];
  if (name) return { output_type: 'stream', name, text: toStoredLines(items.map(textOf).join('')) };
  if (items[0]?.mime === ERROR) {
    const error = (parseJson(textOf(items[0])) ?? {}) as Partial<Error>;
    const traceback = error.stack?.split('\n') ?? [];
    return { output_type: 'error', ename: error.name ?? '', evalue: error.message ?? '', traceback };
  }
  const { outputType, executionCount = null, metadata = {} } = about as Record<string, unknown>;
  const data = Object.fromEntries(items.map((item) => [item.mime, dataJson(item)]));
  return outputType === 'execute_result'
    ? { output_type: outputType, execution_count: executionCount, data, metadata }
    : { output_type: 'display_data', data, metadata };
}

function dataJson(item: vscode.NotebookCellOutputItem): unknown {
  if (/^image\/(?!svg)/.test(item.mime)) return Buffer.from(item.data).toString('base64');
  return item.mime.endsWith('json') ? parseJson(textOf(item)) : toStoredLines(textOf(item));
}
