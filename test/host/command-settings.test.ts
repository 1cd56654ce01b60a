import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { createWorkspace } from '../../src/editor/workspace';
import { extension, workspace as root } from '../rig/host-context';
import { caller } from '../unit/tools/caller';

const VARIABLES = `terminal.integrated.env.${process.platform === 'darwin' ? 'osx' : 'linux'}`;
const configure = (key: string, value: unknown) =>
  vscode.workspace.getConfiguration().update(key, value, vscode.ConfigurationTarget.Workspace);

(process.platform === 'win32' ? describe.skip : describe)("a command under the user's settings", () => {
  let workspace: ReturnType<typeof createWorkspace>;
  const run = (command: string) => caller(workspace).text('run_command', { command });
  before(() => void (workspace = createWorkspace(extension.extensionPath)));
  after(async () => {
    workspace.dispose();
    for (const key of [VARIABLES, 'files.encoding']) await configure(key, undefined);
  });

  it("gets the terminal's variables, and still no key", async () => {
    assert.ok(process.env.HOME && process.env.ANTHROPIC_API_KEY);
    await configure(VARIABLES, {
      PATH: '${workspaceFolder}/bin:${env:PATH}',
      TABS: '${config:editor.tabSize}',
      HOME: null,
      COPY: '${env:ANTHROPIC_API_KEY}',
    });
    const output = await run('echo "${PATH%%:*} $TABS ${HOME-gone} ${COPY-gone}"');
    assert.equal(output, `${root}/bin 4 gone gone\n[Exit code 0]`);
  });

  for (const [encoding, bytes, word] of [
    ['gbk', String.raw`\326\320\316\304`, '中文'],
    ['shiftjis', String.raw`\223\372\226\173`, '日本'],
    ['windows1252', String.raw`\200\351`, '€é'],
  ]) {
    it(`is read as ${encoding} once files.encoding names it`, async () => {
      await configure('files.encoding', encoding);
      assert.equal(await run(`printf '${bytes}'`), `${word}\n[Exit code 0]`);
    });
  }
});
