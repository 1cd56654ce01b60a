import assert from 'node:assert/strict';
import fs from 'node:fs';
import * as vscode from 'vscode';
import { createWorkspace } from '../../src/editor/workspace';
import { restoreSnapshot, takeSnapshot } from '../../src/undo/snapshot';
import { resolvePath } from '../../src/workspace/paths';
import { extension } from '../rig/host-context';
import { caller } from '../unit/tools/caller';
import { PLOT, sampleNotebook } from '../unit/tools/notebook';
import { at, put, stored, until } from './files';

describe('a notebook', () => {
  let workspace: ReturnType<typeof createWorkspace>;
  let tools: ReturnType<typeof caller>;
  before(() => void (workspace = createWorkspace(extension.extensionPath)));
  beforeEach(() => void (tools = caller(workspace)));
  after(async () => {
    workspace.dispose();
    await vscode.workspace.saveAll();
    await vscode.commands.executeCommand('workbench.action.closeAllEditors');
    fs.rmSync(at(''), { recursive: true, force: true });
  });

  const sources = (notebook: vscode.NotebookDocument) => notebook.getCells().map((cell) => cell.document.getText());
  const storedCells = (name: string) => JSON.parse(stored(name)).cells;

  async function openAndType(name: string) {
    const path = put(name, sampleNotebook());
    const notebook = await vscode.workspace.openNotebookDocument(vscode.Uri.file(at(name)));
    await vscode.window.showNotebookDocument(notebook, { preview: false });
    const edit = new vscode.WorkspaceEdit();
    edit.insert(notebook.cellAt(1).document.uri, new vscode.Position(0, 0), 'typed = 0\n');
    assert.ok(await vscode.workspace.applyEdit(edit));
    await until(() => notebook.isDirty);
    return { path, notebook };
  }

  it('with unsaved changes is read, searched and edited as the editor has it', async () => {
    const { path, notebook } = await openAndType('open.ipynb');
    const read = await tools.call('read_file', { path });
    assert.match(read.text, /4\ttyped = 0\n5\tx = 1\n6\tprint\("x"\)\n\[Output\]\nx\n/);
    assert.ok(JSON.stringify(read.content).includes(`"data":"${PLOT}"`));
    assert.equal(await tools.text('search_files', { pattern: '^typed' }), `${path}:4:typed = 0`);
    await assert.rejects(tools.call('delete_file', { path }), /unsaved changes/);

    const edits = [
      { old_text: '#%% cell: markdown\n# Title\n', new_text: '' },
      { old_text: 'x = 1', new_text: 'x = 2' },
      { old_text: 'plot(x)', new_text: 'plot(x)\n#%% cell: markdown\nThe end' },
    ];
    const { text } = await tools.call('edit_file', { path, edits });
    assert.match(text, /unsaved changes in it were saved too/);
    assert.doesNotMatch(text, /changed it further/);
    const wanted = ['typed = 0\nx = 2\nprint("x")', 'plot(x)', 'The end'];
    assert.deepEqual(sources(notebook), wanted);
    assert.equal(notebook.isDirty, false);
    const cells = storedCells('open.ipynb');
    assert.deepEqual(
      cells.map(({ source }) => source.join('')),
      wanted,
    );
    assert.deepEqual([cells[0].id, cells[1].outputs[0].data['image/png'], cells[2].cell_type], ['b', PLOT, 'markdown']);

    await tools.edit(path, 'x = 2', 'x = 3');
    assert.match(sources(notebook)[0]!, /x = 3/);
    assert.match(stored('open.ipynb'), /x = 3/);
  });

  it('gets its unsaved typing and its deleted cells back on undo', async () => {
    const { path, notebook } = await openAndType('undone.ipynb');
    const file = await resolvePath(workspace.roots(), path);
    const [snapshot, typed] = [await takeSnapshot(workspace, file), sources(notebook)];
    await tools.edit(path, '#%% cell: code\nplot(x)\n', '');
    assert.equal(notebook.cellCount, 2);
    await restoreSnapshot(workspace, file, snapshot);
    assert.equal(stored('undone.ipynb'), sampleNotebook());
    assert.deepEqual(sources(notebook), typed);
    assert.equal(notebook.cellAt(2).outputs.length, 1);
    await until(() => notebook.isDirty);
    assert.ok(await notebook.save());
    assert.match(stored('undone.ipynb'), /typed = 0/);
  });

  it('that is closed changes in the edited line alone', async () => {
    await tools.edit(put('closed.ipynb', sampleNotebook()), 'x = 1', 'x = 2');
    assert.equal(stored('closed.ipynb'), sampleNotebook().replace('x = 1', 'x = 2'));
  });
});
