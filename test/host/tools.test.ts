import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { createWorkspace } from '../../src/editor/workspace';
import { extension, workspace as root } from '../rig/host-context';
import { caller } from '../unit/tools/caller';
import { at, bytes, put, stored, type, until } from './files';

describe('the client tools', () => {
  let workspace: ReturnType<typeof createWorkspace>;
  let tools: ReturnType<typeof caller>;
  const changed = new Set<string>();
  const configure = (key: string, value: unknown) => {
    changed.add(key);
    return vscode.workspace.getConfiguration().update(key, value, vscode.ConfigurationTarget.Workspace);
  };

  before(() => void (workspace = createWorkspace(extension.extensionPath)));
  beforeEach(() => void (tools = caller(workspace)));
  afterEach(async () => {
    for (const document of vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty)) {
      await vscode.window.showTextDocument(document);
      await vscode.commands.executeCommand('workbench.action.revertAndCloseActiveEditor');
    }
    for (const key of [...changed]) await configure(key, undefined);
    changed.clear();
  });
  after(async () => {
    workspace.dispose();
    await vscode.commands.executeCommand('workbench.action.closeAllEditors');
    fs.rmSync(at(''), { recursive: true, force: true });
  });

  describe('line endings and encodings', () => {
    it('matches an LF edit in a CRLF file, which stays CRLF', async () => {
      await tools.edit(put('crlf.txt', 'a\r\nb\r\nc\r\nd'), 'b\nc\nd', 'x\ny\nz\n$& $1 $$');
      assert.equal(stored('crlf.txt'), 'a\r\nx\r\ny\r\nz\r\n$& $1 $$');
    });

    it('says so when saving evens out mixed line endings', async () => {
      assert.match((await tools.edit(put('mixed.txt', 'a\r\nb\nc\r\n'), 'c', 'd')).text, /line endings were mixed/);
      assert.equal(stored('mixed.txt'), 'a\r\nb\r\nd\r\n');
    });

    for (const encoding of ['utf8', 'utf16le'] as const) {
      it(`keeps ${encoding} and one byte order mark`, async () => {
        const file = put(`${encoding}.txt`, Buffer.from('\uFEFFgrüß\n', encoding));
        assert.equal(await tools.text('read_file', { path: file }), '1\tgrüß');
        await tools.edit(file, 'grüß', 'café 😀');
        assert.deepEqual(bytes(`${encoding}.txt`), Buffer.from('\uFEFFcafé 😀\n', encoding));
        await tools.call('write_file', { path: file, content: 'new\n' });
        assert.deepEqual(bytes(`${encoding}.txt`), Buffer.from('\uFEFFnew\n', encoding));
        await tools.call('write_file', { path: file, content: '\uFEFFmarked\n' });
        assert.deepEqual(bytes(`${encoding}.txt`), Buffer.from('\uFEFFmarked\n', encoding));
      });
    }

    for (const [encoding, word, hex] of [
      ['shiftjis', '日本', '93fa967b'],
      ['iso88591', 'café', '636166e9'],
    ] as const) {
      it(`edits ${encoding} only once files.encoding names it`, async () => {
        const content = (end: string) => Buffer.concat([Buffer.from(hex, 'hex'), Buffer.from(end)]);
        const file = put(`${encoding}.txt`, content('\nold\n'));
        await assert.rejects(tools.edit(file, 'old', 'new'), /files\.encoding/);
        assert.deepEqual(bytes(`${encoding}.txt`), content('\nold\n'));

        await configure('files.encoding', encoding);
        assert.equal(await tools.text('read_file', { path: file }), `1\t${word}\n2\told`);
        assert.equal(await tools.text('search_files', { pattern: word, glob: file }), `${file}:1:${word}`);
        await tools.edit(file, 'old', 'new');
        await assert.rejects(tools.edit(file, 'new', '😀'), /lacks some characters/);
        assert.deepEqual(bytes(`${encoding}.txt`), content('\nnew\n'));
      });
    }

    it('edits a file that really holds a replacement character', async () => {
      await tools.edit(put('fffd.txt', '\uFEFF\uFFFD old'), 'old', 'new');
      assert.equal(stored('fffd.txt'), '\uFEFF\uFFFD new');
    });
  });

  describe('the editor', () => {
    it('reads, searches and edits unsaved text, and keeps the typing', async () => {
      const file = put('typed.txt', 'saved\n');
      const document = await type('typed.txt', 'typing\n');
      assert.equal(await tools.text('read_file', { path: file }), '1\ttyping\n2\tsaved');
      const found = await tools.text('search_files', { pattern: 'typing|saved', glob: file });
      assert.equal(found, `${file}:1:typing\n${file}:2:saved`);
      await tools.edit(file, 'saved', 'edited');
      assert.equal(stored('typed.txt'), 'typing\nedited\n');
      assert.equal(document.isDirty, false);
    });

    it('changes nothing when text matches twice or nowhere, counting unsaved text', async () => {
      const file = put('twice.txt', 'let total = 1;\n');
      const document = await type('twice.txt', 'let total = 0;\n');
      await assert.rejects(tools.edit(file, 'total', 'sum'), /lines 1, 2/);
      await assert.rejects(tools.edit(file, 'let  total = 1;', 'sum'), /let total = 1;/);
      assert.deepEqual([document.isDirty, stored('twice.txt')], [true, 'let total = 1;\n']);
      await tools.call('edit_file', { path: file, edits: [{ old_text: 'total', new_text: 'sum', replace_all: true }] });
      assert.equal(stored('twice.txt'), 'let sum = 0;\nlet sum = 1;\n');
    });

    it('makes a call one step of undo', async () => {
      const file = put('undo.txt', 'a\nb\nc\n');
      const { document } = await vscode.window.showTextDocument(vscode.Uri.file(at('undo.txt')));
      const edits = ['a', 'c'].map((old_text) => ({ old_text, new_text: 'x' }));
      await tools.call('edit_file', { path: file, edits });
      assert.equal(document.getText(), 'x\nb\nx\n');
      await vscode.commands.executeCommand('undo');
      await until(() => document.getText() === 'a\nb\nc\n');
    });

    it('creates a file with its folders, and again after a command has deleted it', async () => {
      const input = { path: 'tools/new/deep/file.txt', content: 'é\r\n' };
      await tools.call('write_file', input);
      await tools.edit(input.path, 'é', 'e');
      assert.equal(stored('new/deep/file.txt'), 'e\r\n');
      fs.rmSync(at('new'), { recursive: true });
      await tools.call('write_file', input);
      await tools.edit(input.path, 'é', 'again');
      assert.equal(stored('new/deep/file.txt'), 'again\r\n');
    });

    it('reports what format on save changed', async () => {
      await configure('editor.formatOnSave', true);
      const formatter = vscode.languages.registerDocumentFormattingEditProvider(
        { pattern: '**/format.txt' },
        { provideDocumentFormattingEdits: () => [vscode.TextEdit.insert(new vscode.Position(0, 0), '// tidy\n')] },
      );
      try {
        const file = put('format.txt', 'old\n');
        await vscode.window.showTextDocument(vscode.Uri.file(at('format.txt')));
        assert.match((await tools.edit(file, 'old', 'new')).text, /On saving.*\n@@.*\n\+\/\/ tidy\n new/);
        assert.equal(stored('format.txt'), '// tidy\nnew\n');
      } finally {
        formatter.dispose();
      }
    });

    it('leaves out what the exclude settings name, unless asked', async () => {
      for (const name of ['kept', 'hidden', 'unsearched']) put(`scope/${name}.txt`, 'needle');
      await configure('files.exclude', { '**/hidden.txt': true, '**/kept.txt': false });
      await configure('search.exclude', { 'tools/scope/unsearched.txt': true });
      assert.equal(await tools.text('list_files', { glob: 'tools/scope' }), 'tools/scope/kept.txt');
      const all = await tools.call('search_files', { pattern: 'needle', glob: 'tools/scope', include_ignored: true });
      assert.equal(all.meta, '3 matches');
    });

    it('refuses a binary file, and reads the start of a 2 GB log', async () => {
      const binary = put('program.bin', Buffer.from([0x7f, 0x45, 0, 0, 0, 1, 2, 0, 0, 3]));
      await assert.rejects(tools.call('read_file', { path: binary }), /is a binary file/);
      const log = put('huge.log', 'entry\n'.repeat(100_000));
      fs.truncateSync(at('huge.log'), 2 ** 31);
      assert.match(await tools.text('read_file', { path: log }), /2000\tentry\n.*start_line=2001/);
      fs.rmSync(at('huge.log'));
    });
  });

  describe('a file that changes under a call', () => {
    for (const watched of [true, false]) {
      it(`is edited as it now stands, ${watched ? 'with' : 'without'} a file watcher`, async () => {
        const file = watched ? at('rewritten.txt') : path.join(root, '..', 'unwatched.txt');
        put(path.relative(at(''), file), 'one\ntwo\n');
        await vscode.workspace.openTextDocument(file);
        const prepared = await tools.prepare('edit_file', { path: file, edits: [{ old_text: 'two', new_text: '2' }] });
        fs.writeFileSync(file, 'zero\none\ntwo\n');
        await tools.run(prepared);
        assert.equal(fs.readFileSync(file, 'utf8'), 'zero\none\n2\n');
      });
    }

    it('is edited when only its line endings have changed', async () => {
      const file = path.join(root, '..', 'converted.txt');
      fs.writeFileSync(file, 'one\ntwo\n');
      await vscode.workspace.openTextDocument(file);
      fs.writeFileSync(file, 'one\r\ntwo\r\n');
      await tools.edit(file, 'two', '2');
      assert.equal(fs.readFileSync(file, 'utf8'), 'one\r\n2\r\n');
    });

    it('fails when the save fails, and loses neither the typing nor the disk', async () => {
      const file = put('conflict.txt', 'old\n');
      const document = await type('conflict.txt', 'typing\n');
      put('conflict.txt', 'written by a command\n');
      await assert.rejects(tools.edit(file, 'old', 'new'), /could not save.*taken back/);
      assert.equal(document.getText(), 'typing\nold\n');
      assert.equal(stored('conflict.txt'), 'written by a command\n');
    });

    it('is not overwritten once the user has typed in it', async () => {
      const file = put('seen.txt', 'old\n');
      await tools.call('read_file', { path: file });
      const prepared = await tools.prepare('write_file', { path: file, content: 'new\n' });
      const document = await type('seen.txt', 'typing\n');
      await assert.rejects(tools.run(prepared), /has changed since you read it/);
      assert.equal(document.getText(), 'typing\nold\n');
    });

    it('is refused when the editor holds it read-only', async () => {
      await configure('files.readonlyInclude', { '**/locked.txt': true });
      await assert.rejects(tools.edit(put('locked.txt', 'old'), 'old', 'new'), /read-only/);
      assert.equal(stored('locked.txt'), 'old');
      assert.equal((await vscode.workspace.openTextDocument(at('locked.txt'))).getText(), 'old');
    });
  });

  describe('moving and deleting', () => {
    it('moves a file into a new folder with its typing, and never onto another', async () => {
      const from = put('from.txt', 'saved\r\n');
      await type('from.txt', 'typing ');
      await assert.rejects(tools.call('move_file', { from, to: put('taken.txt', 'mine') }), /exists already/);
      assert.equal(stored('taken.txt'), 'mine');
      await tools.call('move_file', { from, to: 'tools/moved/to.txt' });
      assert.equal(stored('moved/to.txt'), 'typing saved\r\n');
      assert.equal(fs.existsSync(at('from.txt')), false);
    });

    it('deletes a file, but not one with typing, a folder or a denied one', async () => {
      await tools.call('delete_file', { path: put('gone.txt', 'a') });
      assert.equal(fs.existsSync(at('gone.txt')), false);
      const busy = put('busy.txt', 'a');
      await type('busy.txt', 'typing');
      await assert.rejects(tools.call('delete_file', { path: busy }), /unsaved changes/);
      await assert.rejects(tools.call('delete_file', { path: 'tools' }), /is a folder/);
      await assert.rejects(tools.call('delete_file', { path: put('.env', 'a') }), /denyPaths/);
      assert.deepEqual([stored('busy.txt'), stored('.env')], ['a', 'a']);
    });
  });
});
