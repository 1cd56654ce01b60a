import assert from 'node:assert/strict';
import fs from 'node:fs';
import * as vscode from 'vscode';
import { createWorkspace } from '../../src/editor/workspace';
import { extension } from '../rig/host-context';
import { caller } from '../unit/tools/caller';
import { at, put, until } from './files';

const tabs = () => vscode.window.tabGroups.all.flatMap((group) => group.tabs.map(({ label }) => label));

describe('the language tools', () => {
  let workspace: ReturnType<typeof createWorkspace>;
  let tools: ReturnType<typeof caller>;
  let linter: vscode.DiagnosticCollection;
  const error = (message: string) => [new vscode.Diagnostic(new vscode.Range(0, 0, 0, 1), message)];

  before(async () => {
    await vscode.commands.executeCommand('workbench.action.closeAllEditors');
    workspace = createWorkspace(extension.extensionPath);
    tools = caller(workspace);
    linter = vscode.languages.createDiagnosticCollection();
    put('ts/tsconfig.json', JSON.stringify({ compilerOptions: { strict: true, lib: ['es5'], types: [] } }));
    put('ts/price.ts', 'export function netPrice(cents: number) {\n  return cents;\n}\n');
    put('ts/cart.ts', "import { netPrice } from './price';\nexport const total = netPrice('1');\n");
    put('ts/keys.env.ts', "import { netPrice } from './price';\nexport const netPriceKey = netPrice(1);\n");
    put('notes.txt', 'what the user is reading');
    await vscode.window.showTextDocument(vscode.Uri.file(at('notes.txt')));
  });
  afterEach(() => {
    linter.clear();
    assert.deepEqual(tabs(), ['notes.txt']);
    assert.equal(vscode.window.activeTextEditor?.document.fileName, at('notes.txt'));
  });
  after(async () => {
    vscode.Disposable.from(workspace, linter).dispose();
    await vscode.commands.executeCommand('workbench.action.closeAllEditors');
    fs.rmSync(at(''), { recursive: true, force: true });
  });

  it('finds a symbol before any source file is open, but not in a denied file', async () => {
    assert.match(await tools.text('find_symbol', { name: 'netPrice' }), /^tools\/ts\/price\.ts:1: function netPrice/m);
    assert.match(await tools.text('find_symbol', { name: 'netPriceKey' }), /^No symbol was found/);
  });

  it('finds references in closed files, but not in a denied one', async () => {
    const input = { path: 'tools/ts/price.ts', line: 1, name: 'netPrice' };
    assert.deepEqual((await tools.text('find_references', input)).split('\n'), [
      "tools/ts/cart.ts:1: import { netPrice } from './price';",
      "tools/ts/cart.ts:2: export const total = netPrice('1');",
      'tools/ts/price.ts:1: export function netPrice(cents: number) {',
    ]);
    await assert.rejects(tools.call('find_references', { ...input, name: 'net' }), /does not hold the name/);
  });

  it('looks through every project of a monorepo', async () => {
    const project = (name: string, source: string) => {
      put(`${name}/tsconfig.json`, JSON.stringify({ compilerOptions: { lib: ['es5'], types: [] } }));
      return put(`${name}/main.ts`, source);
    };
    const path = project('api', 'export function serve() {}\nexport const port = 1;\n');
    project('web', 'export function serve() {}\n');
    project('cli', "import { port } from '../api/main';\n");
    assert.match(await tools.text('find_symbol', { name: 'serve' }), /api\/main\.ts:1.*\n.*web\/main\.ts:1/);
    assert.match(await tools.text('find_references', { path, line: 2, name: 'port' }), /cli\/main\.ts:1/);
  });

  it('tells a broken file from a clean one, for scripts too', async () => {
    const path = 'tools/ts/cart.ts';
    assert.match(await tools.text('get_diagnostics', { path }), /^tools\/ts\/cart\.ts:2: error: .*\(ts 2345\)$/);
    assert.equal(await tools.text('get_diagnostics', { path: 'tools/ts/price.ts' }), 'No errors or warnings.');
    const { problems, analysed } = JSON.parse(
      await caller(workspace, { forScript: true }).text('get_diagnostics', { path }),
    );
    assert.deepEqual([analysed, problems.length, problems[0].path, problems[0].line], [true, 1, path, 2]);
  });

  it('sees what a command has just written', async () => {
    const path = put('ts/rewritten.ts', 'export const a = 1;\n');
    assert.equal((await tools.call('get_diagnostics', { path })).meta, '0 problems');
    put('ts/rewritten.ts', 'export const a = missing;\n');
    assert.match(await tools.text('get_diagnostics', { path }), /Cannot find name 'missing'/);
  });

  it('tells of the errors that a change adds, and not of older ones', async () => {
    const { text } = await tools.edit('tools/ts/cart.ts', 'export', 'unknownName();\nexport');
    assert.match(text, /\nNew errors:\ntools\/ts\/cart\.ts:2: error: Cannot find name 'unknownName'.*$/);
    assert.doesNotMatch((await tools.edit('tools/ts/cart.ts', 'unknownName();\n', '')).text, /error/i);
    const created = await tools.text('write_file', {
      path: 'tools/ts/new.ts',
      content: 'export const a: string = 1;\n',
    });
    assert.match(created, /New errors:\n.*new\.ts:1: .*2322/);
  });

  it('never calls a file clean that no server answered for', async () => {
    const output = await tools.call('get_diagnostics', { path: put('program.py', 'def broken(:\n') });
    assert.match(output.text, /not known to be clean/);
    assert.equal(output.meta, 'not analysed');
  });

  it('gets an answer from a server that analyses only files with a tab', async () => {
    const path = put('program.rb', 'broken');
    const uri = vscode.Uri.file(at('program.rb'));
    const server = vscode.window.tabGroups.onDidChangeTabs(() =>
      linter.set(uri, tabs().includes('program.rb') ? error('Bad') : []),
    );
    assert.equal(
      await tools.text('get_diagnostics', { path }).finally(() => server.dispose()),
      `${path}:1: error: Bad`,
    );
  });

  it('lists known problems, capped, without denied and outside files', async () => {
    linter.set(vscode.Uri.file(at('.env')), error('Secret'));
    linter.set(vscode.Uri.file(at('../../outside.txt')), error('Secret'));
    linter.set(vscode.Uri.file(at('many.txt')), Array.from({ length: 150 }, (_, i) => error(`Bad ${i}`)).flat());
    await until(() => vscode.languages.getDiagnostics(vscode.Uri.file(at('many.txt'))).length > 0);
    const text = await tools.text('get_diagnostics', {});
    assert.match(text, /many\.txt:1: error: Bad 0\n.*\[And \d+ more.*other files may have problems/s);
    assert.doesNotMatch(text, /Secret/);
  });
});
